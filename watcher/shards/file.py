"""A shard's file: a line with a checksum, a line of JSON, and a git pack of the objects that the JSON names."""

import hashlib
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from watcher import __version__
from watcher.archive.layout import Blob
from watcher.check.values import Job, Result
from watcher.files import replace_file
from watcher.text import short_hash

_KIND = b"watcher-shard"


class Refused(Exception):
    """The message says why a file cannot be recorded."""


class Entry(Struct, frozen=True):
    """A result, and digests of what it was reached from."""

    result: Result
    settings: str
    known: str

    @classmethod
    def of(cls, job: Job, result: Result) -> "Entry":
        return cls(result, _digest(job.watch), _digest([dict(job.files), job.state]))

    @property
    def blobs(self) -> set[Blob]:
        result = self.result
        stored = {blob for step in result.steps for blob in step.files.values() if blob}
        return stored | set(result.state.memos.values() if result.state else ())


class Shard(Struct, frozen=True):
    number: int
    count: int
    time: datetime
    entries: list[Entry]


def write_shard(path: Path, shard: Shard, objects: bytes) -> None:
    body = msgspec.json.encode(shard) + b"\n" + objects
    replace_file(path, b"%b %b %b\n%b" % (_KIND, __version__.encode(), _checksum(body), body))


def read_shard(path: Path) -> tuple[Shard, bytes]:
    """Raises `Refused`."""
    try:
        with path.open("rb") as file:
            heading = file.readline(200).removesuffix(b"\n").split(b" ")
            if len(heading) != 3 or heading[0] != _KIND:
                raise Refused("it is damaged, or was not written by `watcher fetch`")
            body = file.read()
    except OSError as error:
        raise Refused(f"it cannot be read ({error.strerror})") from None
    if heading[2] != _checksum(body):
        raise Refused("it is damaged or cut short")
    results, _, objects = body.partition(b"\n")
    other_version = Refused("another version of watcher wrote it")
    if heading[1] != __version__.encode():
        raise other_version
    try:
        return msgspec.json.decode(results, type=Shard), objects
    except msgspec.DecodeError:
        raise other_version from None


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _digest(value: object) -> str:
    return short_hash(msgspec.json.encode(value, order="deterministic").decode())
