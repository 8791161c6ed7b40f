"""The lines in which two readings differ apart from noise, by where they stand.

Noise is not recorded, so it piles up. Each part of a page is judged by itself, and lends no other its look.
"""

from typing import NamedTuple

from watcher.compare.align import common, gaps
from watcher.compare.reduced import reduced
from watcher.compare.verdict import lines_of_one_only, same_content, words_that_differ

_MOST_LINES, _MOST_LINES_WITH_NOISE = 60, 1000
# So many equal lines part two hunks.
_APART = 3


class Hunk(NamedTuple):
    gone: list[str]
    added: list[str]


def reworded(old: str, new: str) -> list[Hunk] | None:
    """`None` if they are too many to be furniture."""
    gone, added = lines_of_one_only(old, new)
    if len(gone) + len(added) > _MOST_LINES_WITH_NOISE:
        return None
    words = words_that_differ(gone, added)
    gone, added = ([line for line in lines if reduced(line).words in words] for lines in (gone, added))
    return _hunks(old, new, set(gone), set(added)) if len(gone) + len(added) <= _MOST_LINES else None


def relinked(old: str, new: str) -> list[Hunk]:
    """Lines that say the same, but lead elsewhere."""
    gone, added = lines_of_one_only(old, new)
    earlier = {reduced(line).words: line for line in gone}
    twins = ((earlier.get(reduced(line).words), line) for line in added)
    return [Hunk([was], [now]) for was, now in twins if was and not same_content(was, now)]


def _hunks(old: str, new: str, gone: set[str], added: set[str]) -> list[Hunk]:
    was, now = ([line for line in text.split("\n") if line] for text in (old, new))
    hunks: list[Hunk] = []
    distance = _APART
    for before, after, _ in gaps(common(was, now), len(was), len(now)):
        part = Hunk([was[at] for at in before if was[at] in gone], [now[at] for at in after if now[at] in added])
        if any(part):
            if distance < _APART:
                part = Hunk(*(earlier + later for earlier, later in zip(hunks.pop(), part, strict=True)))
            hunks.append(part)
            distance = 0
        distance += 1
    return hunks
