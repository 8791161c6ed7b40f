"""Checks one linked file against what its folder holds: by its text where it has any, and otherwise by its hash."""

import hashlib
from collections.abc import Generator, Mapping
from contextlib import closing
from itertools import chain

from msgspec.structs import replace

from watcher.archive.layout import ABOUT, CONTENT, FORMAT, About, Blob, encode_about
from watcher.archive.state import Seen
from watcher.check.binary import Copy, is_borne_out
from watcher.check.document import Document, after_not_modified, after_same_reply, trusted_validators
from watcher.check.reading import reading_turn
from watcher.check.secrets import holds_secret
from watcher.check.snapshot import Snapshot
from watcher.check.values import Examined, Tools, Version
from watcher.config.model import Watch
from watcher.downloads.links import Link
from watcher.downloads.names import safe_name
from watcher.downloads.store import Store
from watcher.downloads.transfer import Transfer, download
from watcher.extract.markdown import escape
from watcher.extract.values import Source
from watcher.fetch.replies import Failure, Fetched, NotModified, Reply
from watcher.fetch.secrets import redactor_for
from watcher.text import one_line

# Well under the size at which code hosts warn, let alone refuse.
LARGEST_IN_GIT = 25_000_000
# In place of a fingerprint of reading rules, so that neither new rules nor an upgrade fetch such a file again.
_BY_HASH = "hash"
_A_MESSAGE = Failure("unreadable", "a web page or a message came instead of the file")


class LinkedFile:
    def __init__(self, watch: Watch, folder: str, link: Link, pattern: str, tools: Tools, store: Store | None) -> None:
        self.watch, self.folder, self.link, self.pattern = watch, folder, link, pattern
        self.tools, self.store = tools, store
        self.bytes_recorded = 0

    def examine(self, files: Mapping[str, Blob], seen: Seen | None) -> Examined:
        self.snapshot = Snapshot(files, self.tools.blobs)
        seen = seen if seen and seen.about == files.get(ABOUT) else None
        if restated := self._restated():
            self.snapshot = self.snapshot.after(restated[0].files)
            seen = seen and replace(seen, about=self.snapshot.files[ABOUT])
        # Rules that pick a part of the page were not written for its files.
        rules = replace(self.watch, content="auto", select=(), remove=(), keep_lines=(), sort=False)
        # The folder names the document, since its URL may carry a signature that is never the same.
        self.document = Document(rules, self.snapshot.files, seen, self.tools, self.folder)
        examined = self._examine(seen)
        return replace(examined, versions=restated + examined.versions)

    def _restated(self) -> tuple[Version, ...]:
        about = self.snapshot.about
        now = about and replace(about, pattern=self.pattern, private=self.watch.is_private)
        if not now or now == about:
            return ()
        files = {ABOUT: self.tools.blobs.write(encode_about(now))}
        return (Version("rebaselined", "", files, announced=now.announced),)

    def _examine(self, seen: Seen | None) -> Examined:
        known = seen if seen and seen.fingerprint in (_BY_HASH, self.document.fingerprint) else None
        with download(self.tools, self.watch, self.link.url, trusted_validators(known)) as transfer:
            if isinstance(transfer, Failure):
                return Examined(reply=transfer, seen=seen)
            if isinstance(transfer, NotModified):
                return Examined(reply=transfer, seen=after_not_modified(known))
            if known and known.sha256 == transfer.sha256:
                seen = after_same_reply(known, transfer.sha256, transfer.reply.validators)
                return Examined(reply=transfer.reply, seen=seen)
            if transfer.is_message_in_place_of(self.link.name, self.snapshot.about):
                return Examined(reply=_A_MESSAGE, seen=seen)
            by_text = self._by_text(transfer) if transfer.has_text and transfer.size <= LARGEST_IN_GIT else None
            return by_text or self._confirmed_by_hash(transfer)

    def _by_text(self, transfer: Transfer) -> Examined | None:
        first, seen, old = self._hidden(transfer), self.document.seen, self.snapshot.about
        replies = [first]
        examined = self.document.examine(lambda _: replies.pop() if replies else self._again())
        if isinstance(examined.reply, Failure):
            # A PDF that cannot be read may be cut off. If the next check agrees, it is rather encrypted.
            kind, had_text = transfer.content.kind, old is not None and old.fingerprint != _BY_HASH
            if (kind != "html" and not had_text) or (kind == "pdf" and seen and seen.held):
                return None
            seen = seen or Seen(about=self.snapshot.files.get(ABOUT, ""), fingerprint="")
            return replace(examined, seen=replace(seen, held=True))
        versions = [self._with_original(version, transfer, first) for version in examined.versions]
        assert examined.seen
        if not versions and old and self._is_other_copy(transfer, examined.seen, old):
            about = replace(old, sha256=examined.seen.sha256, size=len(first.body), fetched=self.tools.now)
            same_text = {ABOUT: self.tools.blobs.write(encode_about(about))}
            versions = [self._with_original(Version("minor", "", same_text, announced=old.announced), transfer, first)]
        newest = versions[-1].files[ABOUT] if versions else None
        seen = replace(examined.seen, about=newest or examined.seen.about)
        return Examined(reply=transfer.reply, seen=seen, versions=tuple(versions))

    def _is_other_copy(self, transfer: Transfer, seen: Seen, old: About) -> bool:
        """Whether the stored copy must follow although the text is the same. Pages and PDFs often differ each time."""
        is_steady = transfer.content.kind not in ("html", "pdf") and not seen.variation.doubts and not self.watch.ignore
        return is_steady and seen.sha256 != old.sha256

    def _again(self) -> Reply:
        with download(self.tools, self.watch, self.link.url, None) as transfer:
            if not isinstance(transfer, Transfer):
                return transfer
            return self._hidden(transfer) if transfer.size <= LARGEST_IN_GIT else NotModified()

    def _hidden(self, transfer: Transfer) -> Fetched:
        reply = transfer.in_memory()
        return replace(reply, body=redactor_for(self.watch).data(reply.body))

    def _with_original(self, version: Version, transfer: Transfer, reply: Fetched) -> Version:
        """A page's snapshot keeps a trimmed source. A download keeps the file itself, under its own name."""
        snapshot, old = self.snapshot.after(version.files), self.snapshot.about
        about = snapshot.about
        assert about
        source = None
        if about.sha256 == hashlib.sha256(reply.body).hexdigest():
            about = replace(about, url=self.link.url, source=self._name(reply), source_type=reply.content_type)
            if not self._holds_secret(transfer.in_memory() if transfer.content.kind == "pdf" else reply):
                source = self.tools.blobs.write(reply.body)
                self.bytes_recorded += len(reply.body)
            else:
                about = replace(about, source=None)
                if self.store:
                    self.store.put(self.folder, self._name(reply), transfer.file)
        else:
            assert old
            about = replace(about, source=old.source, source_type=old.source_type)
            source = self.snapshot.files.get(old.source or "")
        about = replace(about, pattern=self.pattern, title=self._title(reply))
        return replace(version, files=self._files(about, snapshot.files[CONTENT], source))

    def _holds_secret(self, reply: Fetched) -> bool:
        """Hiding it would damage the file, which therefore stays out of git."""
        with reading_turn:
            return holds_secret(Source(reply.body, reply.final_url, reply.content_type), redactor_for(self.watch))

    def _confirmed_by_hash(self, transfer: Transfer) -> Examined:
        about = self.snapshot.about
        if not about or about.sha256 == transfer.sha256:
            return self._by_hash(transfer)
        old, first = Copy.stored(about, self.snapshot.source()), _copy(transfer)
        if first.holds_the_same_as(old):
            return Examined(reply=transfer.reply, seen=_seen(self.snapshot.files[ABOUT], transfer))
        with closing(self._repeats()) as repeats:
            second = next(repeats, None)
            if second and first.is_start_of(_copy(second)):
                return self._by_hash(second)
            if is_borne_out(old, first, map(_copy, chain([second] if second else [], repeats))):
                return self._by_hash(transfer)
        # It may be a real change that has not reached every mirror yet, so this reply must not count as known.
        return Examined(reply=transfer.reply, seen=None)

    def _repeats(self) -> Generator[Transfer, None, None]:
        """One download after another, until one fails. Each is on disk until the next is asked for."""
        while True:
            with download(self.tools, self.watch, self.link.url, None) as each:
                if not isinstance(each, Transfer) or each.is_message_in_place_of(self.link.name, self.snapshot.about):
                    return
                yield each

    def _by_hash(self, transfer: Transfer) -> Examined:
        reply, old = transfer.reply, self.snapshot.about
        versions: tuple[Version, ...] = ()
        if not old or old.sha256 != transfer.sha256:
            in_git = transfer.size <= LARGEST_IN_GIT and not self._holds_secret(transfer.in_memory())
            event = "changed" if old else "rebaselined" if self.snapshot.files else "new"
            versions = (Version(event, "", self._stored_by_hash(transfer, in_git)),)  # type: ignore[arg-type]
        about = versions[0].files[ABOUT] if versions else self.snapshot.files[ABOUT]
        return Examined(reply=reply, seen=_seen(about or "", transfer), versions=versions)

    def _stored_by_hash(self, transfer: Transfer, in_git: bool) -> dict[str, Blob | None]:
        reply, name, source = transfer.reply, self._name(transfer.reply), None
        about = About(
            format=FORMAT,
            url=self.link.url,
            final_url=reply.final_url,
            title=self._title(reply),
            media_type=transfer.content.media_type,
            fetched=self.tools.now,
            sha256=transfer.sha256,
            size=transfer.size,
            source=name if in_git else None,
            source_type=reply.content_type,
            fingerprint=_BY_HASH,
            request=self.document.request,
            private=self.watch.is_private,
            pattern=self.pattern,
            unpacked=None if in_git else _copy(transfer).unpacked,
        )
        text = f"{escape(about.title)}\n\n- Size: {about.size:,} bytes\n- SHA-256: {about.sha256}\n"
        content = self.tools.blobs.write(text.encode())
        if in_git:
            transfer.file.seek(0)
            source = self.tools.blobs.write_stream(transfer.file, transfer.size)
            self.bytes_recorded += transfer.size
        elif self.store:
            self.store.put(self.folder, name, transfer.file)
        return self._files(about, content, source)

    def _files(self, about: About, content: Blob, source: Blob | None) -> dict[str, Blob | None]:
        if about.source and self.store:
            self.store.drop(self.folder)
        files: dict[str, Blob | None] = dict.fromkeys(self.snapshot.files)
        files |= {about.source: source} if about.source else {}
        return files | {CONTENT: content, ABOUT: self.tools.blobs.write(encode_about(about))}

    def _title(self, reply: Fetched) -> str:
        return one_line(reply.file_name or self.link.name, 200) or "file"

    def _name(self, reply: Fetched) -> str:
        return safe_name(self._title(reply))


def _seen(about: Blob, transfer: Transfer) -> Seen:
    return Seen(about=about, fingerprint=_BY_HASH, validators=transfer.reply.validators, sha256=transfer.sha256)


def _copy(transfer: Transfer) -> Copy:
    return Copy(transfer.sha256, transfer.size, transfer.in_memory().body if transfer.size <= LARGEST_IN_GIT else None)
