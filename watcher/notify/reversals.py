"""Finds what a net diff hides: lines that changed and then changed back."""

from collections.abc import Iterable

from watcher.compare.words import plain_text

# Lines at least this alike, out of 100, are versions of one line.
_ALIKE = 55
_MOST = 200


def changed_back(old: str, between: Iterable[str], new: str) -> list[str]:
    """Lines that were missing for a while, or else those that were there for a while only."""
    from rapidfuzz import fuzz, process

    before, after = (dict.fromkeys(text.split("\n")) for text in (old, new))
    missing: set[str] = set()
    passing: set[str] = set()
    for text in between:
        lines = set(text.split("\n"))
        missing |= (before.keys() & after.keys()) - lines
        passing |= lines - before.keys() - after.keys()
    # A passing line may just be a step on the way from an old line to a new one.
    settled = [*(before.keys() ^ after.keys()), *missing]
    found = [line for line in after if line in missing][:_MOST] + [
        line
        for line in sorted(passing)[:_MOST]
        if not process.extractOne(line, settled, scorer=fuzz.ratio, score_cutoff=_ALIKE)
    ]
    return [text for line in found if (text := plain_text(line).strip())]
