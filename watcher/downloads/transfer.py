"""One download, on disk."""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BufferedRandom
from typing import BinaryIO, cast

from msgspec.structs import replace

from watcher.archive.layout import About
from watcher.check.values import Tools
from watcher.config.model import Watch
from watcher.extract.kinds import Content
from watcher.extract.values import Source
from watcher.fetch.replies import Failure, Fetched, NotModified, Validators

MAX_BYTES = 2_000_000_000
_LONGEST_REMARK = 1000
_TEXT_TYPE = re.compile(r"text/|json|[/+]xml", re.IGNORECASE)
_PAGE_NAME = re.compile(r"[^.]*|.*\.(\w?html?|php|aspx?|jsp|cgi|cfm|\d+)", re.IGNORECASE | re.DOTALL)


class Transfer:
    def __init__(self, reply: Fetched, file: BinaryIO) -> None:
        self.reply, self.file = reply, file
        self.size = file.tell()
        file.seek(0)
        self._start = file.read(4096)
        self.content = Content(Source(self._start, "", reply.content_type))

    @cached_property
    def sha256(self) -> str:
        self.file.seek(0)
        return hashlib.file_digest(cast(BufferedRandom, self.file), "sha256").hexdigest()

    @property
    def has_text(self) -> bool:
        """Whether its words are what matters. An SVG file can change without any."""
        return self.content.kind != "file" and b"<svg" not in self._start[:1024].partition(b"<html")[0]

    def is_message_in_place_of(self, name: str, stored: About | None) -> bool:
        """Whether a login form or an error came instead of the file, with the status 200."""
        if self.content.kind == "html" and Content(Source(self._start, "")).kind == "html":
            return "html" not in stored.media_type if stored else not _PAGE_NAME.fullmatch(name)
        is_remark = self.has_text and self.size <= _LONGEST_REMARK and _TEXT_TYPE.search(self.reply.content_type)
        return bool(is_remark and stored and not _TEXT_TYPE.search(f"{stored.media_type} {stored.source_type}"))

    def in_memory(self) -> Fetched:
        self.file.seek(0)
        return replace(self.reply, body=self.file.read())


@contextmanager
def download(
    tools: Tools, watch: Watch, url: str, validators: Validators | None
) -> Iterator[Transfer | NotModified | Failure]:
    # The system's temporary folder is often in memory. A file without a name is gone however the process ends.
    with tempfile.TemporaryFile(dir=tools.scratch) as file:
        reply = tools.fetcher.linked(watch, url, sink=file, validators=validators, max_bytes=MAX_BYTES)
        if not isinstance(reply, Fetched):
            yield reply
        else:
            yield Transfer(reply, file) if file.tell() else Failure("unreadable", "the file is empty")
