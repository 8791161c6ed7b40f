"""Checks one document of a watch against its snapshot, doing the cheapest sufficient test first."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from msgspec.structs import replace

from watcher.archive.layout import ABOUT, CONTENT, FORMAT, About, Blob
from watcher.archive.state import Seen, Variation
from watcher.check.binary import Copy, is_borne_out
from watcher.check.confirm import DOUBTS, confirm
from watcher.check.fingerprints import request_fingerprint
from watcher.check.losses import Loss
from watcher.check.noise import is_noise
from watcher.check.reading import failure_of, reader_of, reading_turn
from watcher.check.significance import is_significant
from watcher.check.snapshot import Snapshot
from watcher.check.values import Examined, Tools, Version
from watcher.compare.diff import Diff
from watcher.config.model import Watch
from watcher.extract.patterns import PatternTooSlow
from watcher.extract.read import Reader, rules_fingerprint
from watcher.extract.values import Reading, Unreadable
from watcher.fetch.replies import Failure, Fetched, NotModified, Reply, Validators
from watcher.text import short_hash

Fetch = Callable[[Validators | None], Reply]
Repeat = Callable[[], Reply]
# Some servers say "not modified" of a page that has changed, so after this many times in a row we look for ourselves.
_MOST_TRUSTED = 30
_NEW_RULES = "read anew under changed rules"


def trusted_validators(known: Seen | None) -> Validators | None:
    return known.validators if known and known.not_modified < _MOST_TRUSTED else None


def after_not_modified(known: Seen | None) -> Seen | None:
    return known and replace(known, held=False, not_modified=known.not_modified + 1)


def after_same_reply(known: Seen, sha256: str, validators: Validators) -> Seen:
    return replace(known, sha256=sha256, validators=validators, held=False, not_modified=0)


class Document:
    """The watch's own page or, given a `url`, a page or file that belongs to it."""

    def __init__(
        self, watch: Watch, files: Mapping[str, Blob], seen: Seen | None, tools: Tools, url: str | None = None
    ) -> None:
        self.watch, self.files, self.tools = watch, files, tools
        self.snapshot = Snapshot(files, tools.blobs)
        self.url = url or watch.shown_url
        self.request = short_hash(url) if url else request_fingerprint(watch)
        self.rules = rules_fingerprint(watch)
        self.fingerprint = short_hash(self.request, self.rules, str(watch.is_private), repr(watch.headers))
        self.seen = seen if seen and seen.about == files.get(ABOUT) else None

    @property
    def about(self) -> About | None:
        return self.snapshot.about

    def examine(self, fetch: Fetch, again: Repeat | None = None) -> Examined:
        """A change is confirmed with `again`, or else with `fetch`."""
        known = self.seen if self.seen and self.seen.fingerprint == self.fingerprint else None
        reply = fetch(trusted_validators(known))
        if isinstance(reply, Failure):
            return Examined(reply=reply, seen=self.seen)
        if isinstance(reply, NotModified):
            return Examined(reply=reply, seen=after_not_modified(known))
        sha256 = hashlib.sha256(reply.body).hexdigest()
        if known and known.sha256 == sha256:
            return Examined(reply=reply, seen=after_same_reply(known, sha256, reply.validators))
        reader = reader_of(reply, self.watch)
        if known and known.around_scripts and known.around_scripts == reader.digest_around_scripts:
            return Examined(reply=reply, seen=after_same_reply(known, sha256, reply.validators))
        with reading_turn:
            seen = Seen(
                about=self.files.get(ABOUT, ""),
                fingerprint=self.fingerprint,
                validators=reply.validators,
                sha256=sha256,
                digest=reader.digest(),
                around_scripts=reader.trusted_around_scripts(),
                variation=known.variation if known else Variation(self.seen.variation.doubts if self.seen else 0),
                closed=b"</html>" in reply.body[-4096:].lower(),
            )
            if known and known.digest == seen.digest:
                return Examined(reply=reply, seen=seen)
            reading = reader.read()
        if isinstance(reading, Unreadable):
            return Examined(reply=failure_of(reading), seen=self.seen)
        try:
            return self._compare(again or partial(fetch, None), reply, reader, reading, seen)
        except PatternTooSlow as error:
            return Examined(reply=Failure("limit", str(error)), seen=self.seen)

    def _compare(self, again: Repeat, reply: Fetched, reader: Reader, reading: Reading, seen: Seen) -> Examined:
        watch, snapshot, about = self.watch, self.snapshot, self._about(reading, reply, seen.sha256)

        def recorded(*versions: Version) -> Examined:
            newest = versions[-1].files[ABOUT] if versions else None
            return Examined(reply=reply, seen=replace(seen, about=newest or seen.about), versions=versions)

        if CONTENT not in self.files:
            return recorded(Version("new", "first snapshot", snapshot.files_for(reading, about)))
        if self.about is None or self.about.request != self.request:
            return recorded(
                Version("rebaselined", "new baseline for another request", snapshot.files_for(reading, about))
            )
        new_rules = (self.about.fingerprint, self.about.private) != (about.fingerprint, about.private)
        if new_rules and self.seen and (self.seen.digest == seen.digest or self.seen.sha256 == seen.sha256):
            return recorded(self._rebaselined(reading, about))

        fetches = self.about.fetched, about.fetched
        with reading_turn:
            before = self._stored_source_read_again(self.about, about) if new_rules else ()
            snapshot = snapshot.after(before[0].files) if before else snapshot
            loss = Loss(watch, snapshot, reply, reading)
            if notice := loss.notice():
                return Examined(reply=notice, seen=self.seen)
            old_reader = cache(partial(snapshot.reader, watch))
            noise_alone = partial(is_noise, watch, snapshot.text, old=old_reader, new=reader, fetches=fetches)
            if noise_alone(reading.text):
                return recorded(self._rebaselined(reading, about)) if new_rules else recorded()

        if seen.sha256 in reading.text and self.about.sha256 in snapshot.text:  # Both are known by their hash alone.
            old, first = Copy.stored(self.about, snapshot.source()), Copy.of(reply.body)
            if first.holds_the_same_as(old):
                return recorded(*before)
            is_changed = is_borne_out(old, first, map(Copy.of, _bodies(again, reply.content_type)))
            steady, variation = (reading.text, seen.variation) if is_changed else (None, Variation(DOUBTS))
        else:
            steady, variation = confirm(watch, reply, again, (snapshot.text, reading.text), noise_alone, seen.variation)
        seen = replace(seen, variation=variation)
        if steady is None:
            # It may be a real change that has not reached every server yet, so this reply must not count as known.
            closed = bool(self.seen and self.seen.closed)
            seen = Seen(about=seen.about, fingerprint=self.fingerprint, variation=variation, closed=closed)
            return recorded(*before)
        last = self.seen or Seen(about=seen.about, fingerprint="")
        with reading_turn:
            if not last.held and (held := loss.reason_to_hold(lost_its_end=last.closed and not seen.closed)):
                return Examined(reply=held, seen=replace(last, held=True))
            announced = snapshot.announced_text() if watch.threshold else ""
            is_news = is_significant(announced, snapshot.text, steady, reader, fetches)
            return recorded(*before, self._change(snapshot, steady, reading, about, is_news=is_news))

    def _change(self, snapshot: Snapshot, steady: str, reading: Reading, about: About, *, is_news: bool) -> Version:
        summary = Diff(snapshot.text, steady).gist()
        if is_news:
            return Version("changed", summary, snapshot.files_for(reading, about))
        about = replace(about, announced=snapshot.announced)
        return Version("minor", summary, snapshot.files_for(reading, about), announced=snapshot.announced)

    def _rebaselined(self, reading: Reading, about: About) -> Version:
        """Small edits go on adding up, unless the new rules read the page differently."""
        announced = self.about.announced if self.about and reading.text == self.snapshot.text else None
        files = self.snapshot.files_for(reading, replace(about, announced=announced))
        return Version("rebaselined", _NEW_RULES, files, announced=announced)

    def _stored_source_read_again(self, old: About, new: About) -> tuple[Version, ...]:
        """Nothing if the new rules cannot read it, as when a selector was mended after a redesign."""
        reader = self.snapshot.reader(self.watch)
        reading = reader and reader.read()
        if not isinstance(reading, Reading):
            return ()
        about = replace(old, fingerprint=new.fingerprint, private=new.private, gone=None)
        return (self._rebaselined(reading, about),)

    def _about(self, reading: Reading, reply: Fetched, sha256: str) -> About:
        return About(
            format=FORMAT,
            url=self.url,
            final_url=reply.final_url,
            title=reading.title,
            media_type=reading.media_type,
            fetched=self.tools.now,
            sha256=sha256,
            size=len(reply.body),
            source=None,
            source_type="",
            fingerprint=self.rules,
            request=self.request,
            private=self.watch.is_private,
            unpacked=Copy.of(reply.body).unpacked if not reading.source and sha256 in reading.text else None,
        )


def _bodies(again: Repeat, content_type: str) -> Iterator[bytes]:
    """Of one fetch after another, until one fails or gives something else, such as an error page."""
    while isinstance(reply := again(), Fetched) and reply.body and reply.content_type == content_type:
        yield reply.body
