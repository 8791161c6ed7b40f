"""Finds another state of a line among many lines, and tells which of its words differ."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from zlib import crc32

from rapidfuzz import process
from rapidfuzz.distance import Indel

from watcher.compare.align import common, gaps

_TOKEN = re.compile(r"\s+|[\u3040-\u30ff\u3400-\u9fff]|\]\(|[^\s\]\u3040-\u30ff\u3400-\u9fff]+|.")
_PART_OF_A_TARGET = re.compile(r"[^/?&]+|.")
# The share of their words that two states of one line have in common.
_ALIKE = 0.5
_MOST_COMPARISONS = 25_000_000


class Candidates:
    """Lines by their numbers, each of which can be taken once."""

    def __init__(self, lines: dict[int, str]) -> None:
        self.lines = lines
        self._codes = {at: _coded(line) for at, line in lines.items()}
        self._next = dict(zip([-1, *lines], lines, strict=False))
        self._last, self._comparisons = -1, 0

    def take(self, line: str, fits: Callable[[str], bool], *, or_else_closest: bool = False) -> tuple[int, str] | None:
        """The next in order if it fits, which spares the search. Otherwise the closest."""
        at = self._next.get(self._last)
        if at not in self.lines or not fits(self.lines[at]):
            at = self._closest(line)
            if at is None or not (or_else_closest or fits(self.lines[at])):
                return None
        self._last = at
        del self._codes[at]
        return at, self.lines.pop(at)

    def _closest(self, line: str) -> int | None:
        self._comparisons += len(self._codes)
        if self._comparisons > _MOST_COMPARISONS:
            return None
        found = process.extractOne(_coded(line), self._codes, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE)
        return found[2] if found else None


def differing(line: str, other: str) -> set[int]:
    """The numbers of the line's tokens that the other lacks, or before which it has more."""
    own, others = tokens_of(line), tokens_of(other)
    if len(own) == len(others):
        return {at for at, (first, second) in enumerate(zip(own, others, strict=True)) if first != second}
    parts = (part for equal, part, _ in stretches(own, others) if not equal)
    return {at for part in parts for at in range(part.start, max(part.stop, part.start + 1))}


def merged(old_line: str, new_line: str, varying: set[int]) -> str:
    """The new line, with the old words wherever it varies."""
    old, new = tokens_of(old_line), tokens_of(new_line)
    if len(old) == len(new):
        return "".join(old[at] if at in varying else new[at] for at in range(len(new)))
    kept: list[str] = []
    for equal, before, after in stretches(old, new):
        words = [at for at in range(after.start, after.stop) if new[at].strip()]
        is_noise = varying.issuperset(words) if words else bool(varying & set(range(after.start - 2, after.stop + 2)))
        kept += old[before] if equal or is_noise else new[after]
    return "".join(kept)


def stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Each stretch that differs, and each item that does not."""
    for before, after, pair in gaps(common(old, new), len(old), len(new)):
        if before or after:
            yield False, slice(before.start, before.stop), slice(after.start, after.stop)
        if pair:
            yield True, slice(pair[0], pair[0] + 1), slice(pair[1], pair[1] + 1)


@lru_cache(maxsize=20_000)
def tokens_of(line: str) -> list[str]:
    """Words, and the parts of each address, since a varying folder must not hide a new file's name."""
    words = _TOKEN.findall(line)
    return [
        token
        for before, word in zip(["", *words], words, strict=False)
        for token in (_PART_OF_A_TARGET.findall(word) if before == "](" or "://" in word else [word])
    ]


def _coded(line: str) -> str:
    """One character for each word, which is quick to compare and weighs a long token no more than a price."""
    words = (token for token in tokens_of(line) if any(map(str.isalnum, token)))
    return "".join(chr(0x10000 + crc32(word.encode(errors="replace")) % 0x100000) for word in words)
