"""Finds what a net diff hides: lines that changed and then changed back."""

from collections.abc import Iterable, Iterator

from watcher.compare.words import plain_text

_MOST = 20


def changed_back(old: str, between: Iterable[str], new: str) -> list[str]:
    """Lines that were missing for a while, or else some that were there for a while only."""
    before, after = old.split("\n"), new.split("\n")
    kept = set(before) & set(after)
    # A line in one of these places may be just a step on the way from an old line to a new one.
    edited = {anchor for lines in (before, after) for anchor, _ in _others(lines, kept)}
    known = {*before, *after}
    missing: set[str] = set()
    passing: set[str] = set()
    for text in between:
        lines = text.split("\n")
        missing |= kept.difference(lines)
        passing |= {line for anchor, line in _others(lines, kept) if anchor not in edited and line not in known}
    found = [line for line in dict.fromkeys(after) if line.strip() and line in missing] or sorted(passing)
    return [text for line in found[:_MOST] if (text := plain_text(line).strip())]


def _others(lines: list[str], kept: set[str]) -> Iterator[tuple[str, str]]:
    """The lines that are not kept, each with the last kept line before it."""
    anchor = ""
    for line in filter(str.strip, lines):
        if line in kept:
            anchor = line
        else:
            yield anchor, line
