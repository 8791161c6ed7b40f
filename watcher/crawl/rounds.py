"""The two kinds of round: a full crawl, and a recheck of the pages with problems."""

from collections import ChainMap
from contextlib import closing
from typing import NamedTuple

from watcher.archive.layout import documents
from watcher.check.fingerprints import settings_fingerprint
from watcher.check.snapshot import Snapshot
from watcher.check.values import Examined, Job, Tools
from watcher.crawl.audit import Auditor, restated
from watcher.crawl.client import Client
from watcher.crawl.crawler import Crawler
from watcher.crawl.findings import Audit, tidy
from watcher.crawl.frontier import Lead
from watcher.crawl.lanes import Interrupted, Lanes
from watcher.crawl.ledger import Ledger
from watcher.crawl.memo import Page, Round, Target
from watcher.crawl.progress import Checkpoints
from watcher.crawl.scope import Scope, folder_of
from watcher.crawl.sections import reported, section_of
from watcher.crawl.urls import fold, resolve
from watcher.crawl.visit import Visitor
from watcher.fetch.replies import Fetched
from watcher.text import plural, short_hash


class Ending(NamedTuple):
    audit: Audit
    # The audit as our own rules have changed it, before what the site did.
    restated: Audit
    warnings: tuple[str, ...] = ()
    unfinished: bool = False


class Session:
    """What one run does for one crawl."""

    def __init__(self, job: Job, page: Examined, tools: Tools, last: Audit) -> None:
        assert job.watch.crawl
        self._job, self._page, self._tools, self._last, self._crawl = job, page, tools, last, job.watch.crawl
        self._checkpoints = Checkpoints(job, tools)
        self.progress = self._checkpoints.resume()
        self.stored = documents(job.files)
        self._memo = self.progress.memo
        self._start = _folded(job.watch.shown_url)
        self._reach = short_hash(self._crawl.reach, self._start)
        self._reach_changed = self._memo.reach not in ("", self._reach)

    def work(self) -> Ending:
        is_recheck = self._job.recheck is not None
        with closing(Lanes(self._crawl.budget)) as lanes:
            crawler, ledger = self._begin(lanes, is_recheck)
            try:
                crawler.require_access()
                return self._recheck(crawler, ledger) if is_recheck else self._full_crawl(crawler, ledger)
            except Interrupted as interruption:
                return self._interrupted(ledger.round, str(interruption))

    def _begin(self, lanes: Lanes, is_recheck: bool) -> tuple[Crawler, Ledger]:
        watch, memo = self._job.watch, self._memo
        purpose = short_hash(settings_fingerprint(watch), repr(self._job.recheck))
        round = memo.recheck if is_recheck else memo.round
        if round is None or round.purpose != purpose:
            round = Round(purpose=purpose)
        memo.round, memo.recheck = (memo.round, round) if is_recheck else (round, None)
        memo.pages = {url: page for url, page in memo.pages.items() if page.folder or url == self._start}
        start = memo.pages.setdefault(self._start, Page(""))
        start.folder = ""  # It was a page like any other if `url` has been edited.

        reply = self._page.reply
        final = _folded(reply.final_url) if isinstance(reply, Fetched) else self._last_final_url(start)
        # A passing redirect, to a login or a notice, must not send the crawl elsewhere.
        if not memo.folder or self._reach_changed or getattr(reply, "moved_to", None):
            memo.folder = folder_of(self._start, final)
        scope = Scope(self._crawl, memo.folder)
        visitor = Visitor(watch, self._tools, Client(watch, self._tools.fetcher, scope), scope, memo, self.stored)
        ledger = Ledger(self.progress, round, self.stored, self._tools.blobs)
        ledger.note_survey(self._start, visitor.start(start, self._page))
        if any(version.event != "rebaselined" for version in self._page.versions):
            memo.edited.add(self._start)
        round.targets[self._start] = Target(is_html=True)
        if final not in memo.pages:
            round.targets[final] = Target(leads_to=self._start)
        if not is_recheck:
            ledger.drop_outside(scope, self._crawl, reach_changed=self._reach_changed)
        return Crawler(visitor, ledger, lanes, self._checkpoints), ledger

    def _last_final_url(self, start: Page) -> str:
        if start.survey:
            return start.survey.final_url
        about = Snapshot(self.stored.get("", {}), self._tools.blobs).about
        return _folded(about.final_url) if about else self._start

    def _full_crawl(self, crawler: Crawler, ledger: Ledger) -> Ending:
        memo, targets = self._memo, ledger.round.targets
        crawler.revisit(memo.pages)
        crawler.read_sitemaps()
        crawler.explore(self._start, self._is_news)
        crawler.check_links(memo.links_in(page for url, page in memo.pages.items() if not ledger.has_left(url)))
        self._checkpoints.close(self.progress)

        warnings = _doubts(ledger.remove_gone(memo.pages))
        findings = Auditor(self._crawl, memo, targets, self._last).findings(memo.pages)
        audit = Audit(tuple(findings), complete=True, notes=crawler.notes())
        required = tuple(map(tidy, self._crawl.require))
        subjects = set(required) ^ set(required if memo.required is None else memo.required)
        subjects |= {url for each in (targets, memo.targets) for url in each if each[url].state == "skipped"}
        before = restated(self._last, audit, memo.rescoped, subjects) if self._last.complete else self._last
        memo.round, memo.targets, memo.reach, memo.required = None, targets, self._reach, required
        memo.edited, memo.rescoped = set(), set()
        return Ending(audit, before, (*audit.notes, *warnings))

    def _is_news(self, url: str, lead: Lead) -> bool:
        """A page that was there all along, but out of the crawl's reach, is no news."""
        earlier = self._memo.targets.get(url)
        was_there = earlier and (earlier.state == "skipped" or (earlier.is_html and not earlier.leads_to))
        if self._last.complete and not was_there and (not self._reach_changed or lead.parent in self._memo.edited):
            return True
        self._memo.rescoped.add(url)
        return False

    def _recheck(self, crawler: Crawler, ledger: Ledger) -> Ending:
        memo, last, name = self._memo, self._last, self._job.recheck
        urls = {each.page for each in reported(self._crawl, last.findings) if each.kind != "listed"} & memo.pages.keys()
        if name:
            urls = {url for url in urls if (section := section_of(self._crawl, url)) and section.name == name}
        crawler.revisit(urls)
        links = memo.links_in(memo.pages[url] for url in urls if not ledger.has_left(url))
        crawler.check_links(filter(Auditor(self._crawl, memo, memo.targets, last).is_in_doubt, links))
        self._checkpoints.close(self.progress)

        warnings = _doubts(ledger.remove_gone(urls))
        auditor = Auditor(self._crawl, memo, ChainMap(ledger.round.targets, memo.targets), last)
        renewed = auditor.findings({url: memo.pages[url] for url in urls if url in memo.pages})
        audit = last._replace(findings=(*(each for each in last.findings if each.page not in urls), *renewed))
        if memo.round:  # What an unfinished crawl saw earlier must not undo this.
            memo.round.targets = {
                url: each for url, each in memo.round.targets.items() if url not in ledger.round.targets
            }
        memo.recheck = None
        return Ending(audit, last, warnings)

    def _interrupted(self, round: Round, reason: str) -> Ending:
        """The audit stays as of the last full crawl. Before the first has ended, it shows what is known so far."""
        memo, audit = self._memo, self._last
        self._checkpoints.close(self.progress)
        if not audit.complete:
            audit = Audit(tuple(Auditor(self._crawl, memo, round.targets, audit).findings(memo.pages)))
        pages = sum(url in round.targets for url in memo.pages)
        done = f"{plural(pages, 'page')} and {plural(len(round.targets) - pages, 'other link')}"
        what, then = ("crawl", "run") if self._job.recheck is None else ("recheck", "recheck")
        return Ending(
            audit, self._last, (f"The {what} paused after {done}: {reason}. The next {then} carries on.",), True
        )


def _doubts(urls: list[str]) -> tuple[str, ...]:
    warning = f"{plural(len(urls), 'page')} seem gone at once. They are removed if the next crawl agrees."
    return (warning,) if urls else ()


def _folded(url: str) -> str:
    return fold(resolve(url, "") or url)
