"""The one diff that the site, the feeds, the mail and the terminal all render."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from watcher.compare import gist, pairing
from watcher.compare.align import common, gaps
from watcher.compare.lines import Line, lines_of
from watcher.compare.rows import Op, Row, Span
from watcher.compare.unified import unified
from watcher.compare.words import plain_text

__all__ = ["Diff", "Hunk", "Op", "Row", "Span"]
_FEW_PASSING, _MOST_SIFTED = 2, 5000


class Hunk(NamedTuple):
    """Changed rows with their context, under the heading that they follow."""

    section: str
    rows: list[Row]


class Diff:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new

    @cached_property
    def rows(self) -> list[Row]:
        """Every line of both texts that is not blank, in reading order."""
        new = lines_of(self.new)
        rows = [Row(line, line) for line in new] if self.old == self.new else list(_rows(lines_of(self.old), new))
        _find_headers(rows)
        return rows

    @cached_property
    def changes(self) -> list[Row]:
        """The rows in which a reader sees a difference."""
        return [row for row in self.rows if row.op != "same" and row.kind != "syntax"]

    @cached_property
    def news(self) -> "Diff":
        """Without the ages, counters and clocks that came along with a change, if there are enough to bury it."""
        if not _FEW_PASSING < len(self.changes) <= _MOST_SIFTED or any(row.kind == "code" for row in self.changes):
            return self
        from watcher.compare.twins import with_old_passing_text

        old = with_old_passing_text(self.new, self.old)
        sifted = self if old == self.old else Diff(old, self.new)
        return sifted if 0 < len(sifted.changes) < len(self.changes) - _FEW_PASSING else self

    @property
    def passing(self) -> int:
        """How many lines `news` leaves out."""
        return len(self.changes) - len(self.news.changes)

    def hunks(self, context: int = 1) -> list[Hunk]:
        rows = [row for row in self.rows if row.kind != "syntax"]
        changed = [index for index, row in enumerate(rows) if row.op != "same"]
        shown = {near for index in changed for near in range(index - context, index + context + 1)}
        hunks: list[Hunk] = []
        section = ""
        for index, row in enumerate(rows):
            if index in shown:
                if not hunks or index - 1 not in shown:
                    hunks.append(Hunk("" if row.kind == "heading" else plain_text(section), []))
                hunks[-1].rows.append(row)
            if row.kind == "heading" and row.new:
                section = row.new
        return hunks

    def telling(self) -> list[Row]:
        """Some of the changed rows, the most telling first."""
        return gist.telling(self.changes)

    def gist(self, limit: int = 80) -> str:
        """A few telling words, for a subject line."""
        return gist.gist(self.news.changes, limit)

    def unified(self, name: str) -> str:
        return unified(self.old, self.new, name)


def _rows(old: list[Line], new: list[Line]) -> Iterator[Row]:
    stretches = list(gaps(common([line.source for line in old], [line.source for line in new]), len(old), len(new)))
    removed = [at for before, _, _ in stretches for at in before]
    added = [at for _, after, _ in stretches for at in after]
    moved_from, moved_to = _numbered(pairing.moves(old, new, removed, added))
    for before, after, same in stretches:
        if before or after:
            left, right = [at for at in before if at not in moved_from], [at for at in after if at not in moved_to]
            edits = pairing.edits([old[at] for at in left], [new[at] for at in right])
            pairs = [(left[a] - before.start, right[b] - after.start) for a, b in edits]
            for gone, come, edit in gaps(pairs, len(before), len(after)):
                yield from (_moved(Row(old[before[at]], None), moved_from.get(before[at], 0)) for at in gone)
                yield from (_moved(Row(None, new[after[at]]), moved_to.get(after[at], 0)) for at in come)
                if edit:
                    yield Row(old[before[edit[0]]], new[after[edit[1]]])
        if same:
            yield Row(old[same[0]], new[same[1]])


def _numbered(moved: dict[int, int]) -> tuple[dict[int, int], dict[int, int]]:
    """The number of each line's move, by its old place and by its new one. Lines that stay together share one."""
    numbers: dict[int, int] = {}
    count = 0
    for at in sorted(moved):
        count += moved.get(at - 1) != moved[at] - 1
        numbers[at] = count
    return numbers, {moved[at]: number for at, number in numbers.items()}


def _moved(row: Row, move: int) -> Row:
    row.move = move
    return row


def _find_headers(rows: list[Row]) -> None:
    header = None
    for row in rows:
        if row.kind == "table" and row.line.starts_block:
            header = row
        elif row.kind == "table":
            row.header = header
