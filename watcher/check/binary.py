"""Confirms the change of a file that has no text, and that its server may make anew for each request."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from watcher.archive.layout import About
from watcher.check.confirm import REPEATS_IF_UNSTEADY

# A stamp is wider than the part of it that moves between two requests, and a counter gains a digit now and then.
_STAMP_BYTES, _STAMP_GROWTH = 32, 2
# Two sizes tell only roughly how far the size wanders.
_SPREAD = 4
# How far stamps of other lengths may shift the bytes after them.
_DRIFT = 1000


class Copy:
    """A file as stored or fetched. Without its bytes, only its hashes and size can be compared."""

    def __init__(self, sha256: str, size: int, data: bytes | None, unpacked: str | None = None) -> None:
        self.sha256, self.size, self.data, self._unpacked = sha256, size, data, unpacked

    @classmethod
    def stored(cls, about: About, source: bytes | None) -> "Copy":
        return cls(about.sha256, about.size, source, about.unpacked)

    @classmethod
    def of(cls, data: bytes) -> "Copy":
        return cls(hashlib.sha256(data).hexdigest(), len(data), data)

    @cached_property
    def content(self) -> bytes | None:
        from watcher.check.containers import essence

        return self.data and essence(self.data)

    @cached_property
    def unpacked(self) -> str | None:
        return hashlib.sha256(self.content).hexdigest() if self.content else self._unpacked

    def holds_the_same_as(self, other: "Copy") -> bool:
        return self.sha256 == other.sha256 or bool(self.unpacked and self.unpacked == other.unpacked)

    def is_start_of(self, other: "Copy") -> bool:
        """A reply without a length may be cut off unnoticed."""
        return bool(self.data and other.data and self.size < other.size and other.data.startswith(self.data))


def is_borne_out(old: Copy, first: Copy, repeats: Iterable[Copy]) -> bool:
    """Whether the fetches agree on something that `old` lacks. If a repeat fails, what is known so far stands."""
    for repeat in islice(repeats, REPEATS_IF_UNSTEADY):
        if repeat.holds_the_same_as(first):
            return True
        if repeat.holds_the_same_as(old) or first.is_start_of(repeat):
            return False
        if repeat.is_start_of(first):
            return True
        if not (old.content and first.content and repeat.content):
            return _is_other_size(old.size, first.size, repeat.size)
        if not _differs(old.content, first.content, repeat.content):
            return False
    return True


def _is_other_size(old: int, first: int, second: int, slack: int = 0) -> bool:
    return abs(old - first) > _SPREAD * abs(second - first) + slack


def _differs(old: bytes, first: bytes, second: bytes) -> bool:
    """In more than what varies between two fetches. Cutting at line ends keeps the pieces in step in any data."""
    pieces = [each.split(b"\n") for each in (old, first, second)]
    steady = set(pieces[1]).intersection(pieces[2])
    gap = b"\n" * 2 * _STAMP_BYTES
    was, one, two = (gap.join(piece for piece in each if piece not in steady) for each in pieces)
    # Among much that is random, a few tiny pieces agree by chance.
    if sum(map(len, steady.difference(pieces[0]))) > len(one) / 1000:
        return True
    for at in range(0, len(one), _STAMP_BYTES):
        near = max(at - _DRIFT, 0), at + _DRIFT
        is_steady = two.find(one[max(at - _STAMP_BYTES, 0) : at + 2 * _STAMP_BYTES], *near) >= 0
        if is_steady and was.find(one[at : at + _STAMP_BYTES], *near) < 0:
            return True
    return _is_other_size(len(old), len(first), len(second), _STAMP_GROWTH)
