"""Fetches one URL within the crawl's scope, and compares it with its snapshot if it is a page."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from watcher.archive.layout import Blob
from watcher.check.document import Document
from watcher.check.reading import reading_turn
from watcher.check.values import Examined, Tools
from watcher.config.model import Watch
from watcher.crawl.client import Answer, Client
from watcher.crawl.memo import Link, Memo, Page, Survey, Target
from watcher.crawl.probe import is_html, probe, target_of
from watcher.crawl.scope import Scope
from watcher.crawl.survey import survey, survey_rules
from watcher.crawl.urls import stem
from watcher.fetch.replies import Failure, Fetched, NotModified, Reply, Validators
from watcher.fetch.secrets import redactor_for

_ELSEWHERE = Failure("other", "it leads to another page")


class Visit(NamedTuple):
    target: Target
    # Only for a page.
    examined: Examined | None = None
    # Only if its bytes are new.
    surveyed: tuple[Survey, list[Link]] | None = None


class Visitor:
    """Its methods run in many threads, and change nothing in the memo."""

    def __init__(
        self,
        watch: Watch,
        tools: Tools,
        client: Client,
        scope: Scope,
        memo: Memo,
        stored: Mapping[str, Mapping[str, Blob]],
    ) -> None:
        self.watch, self.tools, self.client, self.scope = watch, tools, client, scope
        self.memo, self.stored = memo, stored
        self.require = watch.crawl.require if watch.crawl else ()
        self.rules = survey_rules(self.require)

    def visit(self, url: str, written: str = "") -> Visit:
        page = self.memo.pages.get(url)
        files, seen = (self.stored.get(page.folder, {}), page.seen) if page else ({}, None)
        document = Document(self.watch, files, seen, self.tools, url)
        earlier = None if page else self._reusable(url)
        answers: list[Answer] = []
        replies: list[Reply] = []

        def fetch(validators: Validators | None) -> Reply:
            if earlier:
                validators = earlier.validators
            elif self.watch.uses_browser or not self._has_surveyed(page, seen.sha256 if seen else None):
                validators = None
            answers.append(answer := self._ask(url, validators))
            if not self._is_page(url, answer):
                return _ELSEWHERE
            assert answer.reply
            is_scripted = self.watch.uses_browser and isinstance(answer.reply, Fetched)
            replies.append(self.tools.fetcher.rendered(self.watch, answer.url) if is_scripted else answer.reply)
            return replies[-1]

        examined = document.examine(fetch)
        answer = answers[0]
        if earlier and isinstance(answer.reply, NotModified):
            return Visit(earlier)
        if not self._is_page(url, answer):
            is_refused = isinstance(answer.reply, Failure) and answer.reply.status
            return Visit(probe(self.client, written) if written and is_refused else self._other(url, answer))
        reply = replies[0]
        validators = reply.validators if isinstance(reply, Fetched) else None
        target = Target(moved_to=answer.moved_to, is_html=True, validators=validators)
        # A challenge or a half-loaded page must not replace the links of one that was read well.
        is_doubtful = isinstance(examined.reply, Failure) and bool(files)
        return Visit(target, examined, self.surveyed(page, reply) if not is_doubtful else None)

    def surveyed(self, page: Page | None, reply: Reply) -> tuple[Survey, list[Link]] | None:
        if not isinstance(reply, Fetched) or self._has_surveyed(page, hashlib.sha256(reply.body).hexdigest()):
            return None
        with reading_turn:
            found = survey(reply, self.require)
        if found and (redactor := redactor_for(self.watch)):
            return found[0], [replace(link, text=redactor.prose(link.text)) for link in found[1]]
        return found

    def start(self, page: Page, examined: Examined) -> tuple[Survey, list[Link]] | None:
        """The watch's own page has been fetched already, but a 304 is of no use if its links are not known."""
        sha256 = examined.seen.sha256 if examined.seen else None
        if isinstance(examined.reply, NotModified) and not self._has_surveyed(page, sha256):
            return self.surveyed(page, self.tools.fetcher.page(self.watch))
        return self.surveyed(page, examined.reply)

    def _has_surveyed(self, page: Page | None, sha256: str | None) -> bool:
        return bool(page and page.survey and (page.survey.sha256, page.survey.rules) == (sha256, self.rules))

    def _ask(self, url: str, validators: Validators | None) -> Answer:
        pages = self.memo.pages

        def stops(target: str, is_permanent: bool) -> bool:
            if url in pages and stem(target) == stem(url):
                return False  # Gaining HTTPS or a slash does not make it another page.
            return target in pages or (is_permanent and self.scope.contains(target))

        answer = self.client.ask(url, stops, validators=validators, wants_body=is_html)
        if url in pages and isinstance(answer.reply, Failure) and answer.reply.kind == "gone":
            return self.client.ask(url, stops, validators=validators, wants_body=is_html)
        return answer

    def _is_page(self, url: str, answer: Answer) -> bool:
        reply = answer.reply
        is_readable = isinstance(reply, NotModified) or (isinstance(reply, Fetched) and is_html(reply.content_type))
        return is_readable and stem(answer.url) == stem(url)

    def _other(self, url: str, answer: Answer) -> Target:
        target = target_of(self.client, answer)
        if not isinstance(answer.reply, Fetched):
            return target
        if target.is_html and self.scope.contains(answer.url):
            return Target(moved_to=answer.moved_to, leads_to=answer.url)
        return replace(target, validators=answer.reply.validators) if answer.url == url else target

    def _reusable(self, url: str) -> Target | None:
        """The last crawl's result for a file or a page's twin, which a 304 confirms."""
        target = self.memo.targets.get(url)
        return (
            target
            if target and target.validators and (not target.is_html or target.leads_to in self.memo.pages)
            else None
        )
