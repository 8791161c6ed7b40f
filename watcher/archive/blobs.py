"""File contents by git object id. Checks pass ids around, so their results stay small."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Protocol

import git
from gitdb import IStream, LooseObjectDB

from watcher.archive.layout import Blob
from watcher.errors import WatcherError


class MissingBlob(WatcherError):
    def __init__(self, blob: Blob) -> None:
        super().__init__(f"The repository lacks the object {blob}. Run `git fetch --unshallow`, or `git fsck`.")


class Blobs(Protocol):
    def read(self, blob: Blob) -> bytes: ...

    def write(self, data: bytes) -> Blob: ...

    def write_stream(self, stream: BinaryIO, size: int) -> Blob: ...


class GitBlobs:
    """Safe to use from many threads, and after a fork. What no commit comes to use, `git gc` removes."""

    def __init__(self, root: Path, objects: Path) -> None:
        self._root, self._objects = root, objects
        self._readers: dict[int, tuple[threading.Lock, git.Git]] = {}

    def read(self, blob: Blob) -> bytes:
        with self._reader() as reader:
            try:
                return reader.get_object_data(blob)[3]
            except ValueError:
                raise MissingBlob(blob) from None

    def find(self, name: str) -> Blob | None:
        """The object that a name such as `commit:path` stands for."""
        with self._reader() as reader:
            try:
                return os.fsdecode(reader.get_object_header(name)[0])
            except ValueError:
                return None

    @contextmanager
    def _reader(self) -> Iterator[git.Git]:
        pid = os.getpid()
        lock, reader = self._readers.get(pid) or self._readers.setdefault(pid, (threading.Lock(), git.Git(self._root)))
        with lock:
            yield reader

    def text(self, blob: Blob | None) -> str:
        return self.read(blob).decode(errors="replace") if blob else ""

    def write(self, data: bytes) -> Blob:
        return self.write_stream(BytesIO(data), len(data))

    def write_stream(self, stream: BinaryIO, size: int) -> Blob:
        stored = LooseObjectDB(str(self._objects)).store(IStream(b"blob", size, stream))
        return str(stored.hexsha.decode())


class MemoryBlobs:
    """For checks that record nothing. It can read through to an archive."""

    def __init__(self, archive: Blobs | None = None) -> None:
        self._archive = archive
        self._written: dict[Blob, bytes] = {}

    def read(self, blob: Blob) -> bytes:
        if blob in self._written:
            return self._written[blob]
        if self._archive is None:
            raise MissingBlob(blob)
        return self._archive.read(blob)

    def write(self, data: bytes) -> Blob:
        blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
        self._written[blob] = data
        return blob

    def write_stream(self, stream: BinaryIO, size: int) -> Blob:
        return self.write(stream.read(size))
