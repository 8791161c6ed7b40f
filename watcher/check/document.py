"""Checks one document of a watch against its snapshot, doing the cheapest sufficient test first."""

import hashlib
import threading
from collections.abc import Callable, Mapping
from functools import cached_property

from msgspec.structs import replace

from watcher.archive.layout import ABOUT, CONTENT, FORMAT, About, Blob, decode_about, encode_about
from watcher.archive.state import Seen
from watcher.check.fingerprints import request_fingerprint
from watcher.check.values import Examined, Tools, Version
from watcher.compare.diff import Diff
from watcher.compare.verdict import same_content
from watcher.config.model import Watch
from watcher.extract.read import Reader, rules_fingerprint
from watcher.extract.values import Reading, Source, Unreadable
from watcher.fetch.replies import Failure, Fetched, NotModified, Reply, Validators
from watcher.text import short_hash

# Threads that read at the same time only slow each other, and starve those that are fetching against a deadline.
_reading_turn = threading.Lock()


class Document:
    """The watch's own page or, given a `url`, a page or file that belongs to it."""

    def __init__(
        self, watch: Watch, files: Mapping[str, Blob], seen: Seen | None, tools: Tools, url: str | None = None
    ) -> None:
        self.watch, self.files, self.tools = watch, files, tools
        self.url = url or watch.shown_url
        self.request = short_hash(url) if url else request_fingerprint(watch)
        self.rules = rules_fingerprint(watch)
        self.fingerprint = short_hash(self.request, self.rules, str(watch.is_private))
        self.seen = seen if seen and seen.about == files.get(ABOUT) else None

    @cached_property
    def about(self) -> About | None:
        return decode_about(self.tools.blobs.read(self.files[ABOUT])) if ABOUT in self.files else None

    def examine(self, fetch: Callable[[Validators | None], Reply]) -> Examined:
        known = self.seen if self.seen and self.seen.fingerprint == self.fingerprint else None
        reply = fetch(known.validators if known else None)
        if isinstance(reply, Failure | NotModified):
            return Examined(reply=reply, seen=self.seen)
        sha256 = hashlib.sha256(reply.body).hexdigest()
        if known and known.sha256 == sha256:
            return Examined(reply=reply, seen=replace(known, validators=reply.validators))
        with _reading_turn:
            reader = Reader(Source(reply.body, reply.final_url, reply.content_type), self.watch)
            digest = reader.digest()
            versions: tuple[Version, ...] = ()
            if not (known and known.digest == digest):
                reading = reader.read()
                if isinstance(reading, Unreadable):
                    return Examined(
                        reply=Failure(
                            "script_shell" if reading.needs_browser else "unreadable", reading.cause, reading.advice
                        ),
                        seen=self.seen,
                    )
                as_last_seen = self.seen is not None and (self.seen.digest == digest or self.seen.sha256 == sha256)
                versions = self._versions(reading, self._about(reading, reply, sha256), as_last_seen)
        about = versions[-1].files[ABOUT] if versions else self.files[ABOUT]
        assert about
        seen = Seen(
            about=about, fingerprint=self.fingerprint, validators=reply.validators, sha256=sha256, digest=digest
        )
        return Examined(reply=reply, seen=seen, versions=versions)

    def _versions(self, reading: Reading, about: About, as_last_seen: bool) -> tuple[Version, ...]:
        if CONTENT not in self.files:
            return (Version("new", "first snapshot", self._stored(reading, about)),)
        if self.about is None or self.about.request != self.request:
            return (Version("rebaselined", "new baseline for another request", self._stored(reading, about)),)
        old_text = self.tools.blobs.read(self.files[CONTENT]).decode(errors="replace")
        versions: tuple[Version, ...] = ()
        if (self.about.fingerprint, self.about.private) != (about.fingerprint, about.private):
            again = None if as_last_seen else self._stored_source_read_again(self.about)
            if as_last_seen or same_content(again.text if again else old_text, reading.text):
                return (Version("rebaselined", "read anew under changed rules", self._stored(reading, about)),)
            if again:
                restated = replace(self.about, fingerprint=about.fingerprint, private=about.private, announced=None)
                versions = (Version("rebaselined", "read anew under changed rules", self._stored(again, restated)),)
                old_text = again.text
        elif same_content(old_text, reading.text):
            return ()
        return (*versions, Version("changed", Diff(old_text, reading.text).gist(), self._stored(reading, about)))

    def _stored_source_read_again(self, about: About) -> Reading | None:
        if about.source is None or about.source not in self.files:
            return None
        source = Source(self.tools.blobs.read(self.files[about.source]), about.final_url, about.source_type)
        reading = Reader(source, self.watch).read()
        return reading if isinstance(reading, Reading) else None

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
        )

    def _stored(self, reading: Reading, about: About) -> dict[str, Blob | None]:
        write, name = self.tools.blobs.write, f"source.{reading.extension}"
        about = replace(about, source=name, source_type=reading.source_type)
        outdated: dict[str, Blob | None] = {old: None for old in self.files if old.startswith("source.")}
        return outdated | {
            CONTENT: write(reading.text.encode()),
            name: write(reading.source),
            ABOUT: write(encode_about(about)),
        }
