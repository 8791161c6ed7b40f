"""The one diff that the site, the feeds, the mail and the terminal all render."""

import difflib
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from watcher.compare.words import Word, plain_text, split_marker, words_of
from watcher.text import one_line

Op = Literal["same", "added", "removed"]
# Lines less alike than this are shown as one removed and one added.
_ALIKE = 0.55
_LOOK_AHEAD = 8


class Span(NamedTuple):
    """A stretch of literal text. `is_target` marks the address of a link whose target changed."""

    op: Op
    text: str
    href: str | None = None
    is_target: bool = False


class Row:
    """One line of the old text, of the new text, or of both."""

    def __init__(self, old: str | None, new: str | None) -> None:
        self.old, self.new = old, new
        self.op: Op | Literal["changed"] = (
            "added" if old is None else "removed" if new is None else "same" if old == new else "changed"
        )
        self.marker = split_marker(new or old or "")[0]

    @cached_property
    def spans(self) -> list[Span]:
        old, new = (words_of(split_marker(line or "")[1]) for line in (self.old, self.new))
        if self.op != "changed":
            return _joined([(self.op, word) for word in new or old if not word.is_target])
        return _joined(_marked_words(old, new))


class Hunk(NamedTuple):
    """Changed rows with their context, under the heading that they follow."""

    section: str
    rows: list[Row]


class Diff:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self.rows = list(_rows(_lines(old), _lines(new)))

    def hunks(self, context: int = 1) -> list[Hunk]:
        changed = [index for index, row in enumerate(self.rows) if row.op != "same"]
        shown = {near for index in changed for near in range(index - context, index + context + 1)}
        hunks: list[Hunk] = []
        section = ""
        for index, row in enumerate(self.rows):
            is_heading = row.marker.startswith("#")
            if index in shown:
                if not hunks or index - 1 not in shown:
                    hunks.append(Hunk("" if is_heading else section, []))
                hunks[-1].rows.append(row)
            if is_heading and row.new:
                section = plain_text(row.new)
        return hunks

    def text_of(self, op: Op) -> str:
        """Everything that was added, or removed, as plain text with one line per row."""
        rows = (row for row in self.rows if row.op != "same")
        return "\n".join(filter(None, (" ".join(span.text for span in row.spans if span.op == op) for row in rows)))

    def gist(self, limit: int = 80) -> str:
        """A few telling words, for a subject line."""
        rows = [row for row in self.rows if row.op != "same"]
        row = max(rows[:50], key=_changed_length, default=None)
        if row is None:
            return "layout only"
        removed, added = (
            "…".join(span.text.strip() for span in row.spans if span.op == op) for op in ("removed", "added")
        )
        room = limit - (len(f" and {len(rows) - 1} more") if len(rows) > 1 else 0)
        if removed and added:
            gist = f"“{one_line(removed, room // 2 - 4)}” → “{one_line(added, room // 2 - 4)}”"
        elif removed or added:
            gist = f"{'added' if added else 'removed'} “{one_line(added or removed, room - 10)}”"
        else:
            return "layout only"
        return gist + (f" and {len(rows) - 1} more" if len(rows) > 1 else "")

    def unified(self, name: str) -> str:
        old, new = self.old.splitlines(keepends=True), self.new.splitlines(keepends=True)
        return "".join(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"))


def _changed_length(row: Row) -> int:
    return sum(len(span.text) for span in row.spans if span.op != "same" and not span.is_target)


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, range, range]]:
    """Alternating stretches that are equal and that differ."""
    for equal, group in groupby(Indel.opcodes(old, new), key=lambda code: code.tag == "equal"):
        codes = list(group)
        yield equal, range(codes[0].src_start, codes[-1].src_end), range(codes[0].dest_start, codes[-1].dest_end)


def _rows(old: list[str], new: list[str]) -> Iterator[Row]:
    for equal, before, after in _stretches(old, new):
        if equal:
            yield from (Row(old[index], old[index]) for index in before)
            continue
        position = after.start
        for index in before:
            nearby = range(position, min(after.stop, position + _LOOK_AHEAD))
            score, match = max(
                ((Indel.normalized_similarity(old[index], new[at]), -at) for at in nearby), default=(0, 0)
            )
            if score < _ALIKE:
                yield Row(old[index], None)
                continue
            yield from (Row(None, line) for line in new[position : -match or 0])
            yield Row(old[index], new[-match])
            position = 1 - match
        yield from (Row(None, line) for line in new[position : after.stop])


def _marked_words(old: list[Word], new: list[Word]) -> list[tuple[Op, Word]]:
    marked: list[tuple[Op, Word]] = []
    removed: list[Word] = []
    added: list[Word] = []
    for equal, before, after in [*_stretches([word.text for word in old], [word.text for word in new]), (True, (), ())]:
        kept = [new[index] for index in after]
        # A lone space between two edits would chop one rewritten phrase into many.
        if not equal or (removed and added and len(kept) == 1 and kept[0].text.isspace()):
            removed += (old[index] for index in before)
            added += kept
            continue
        marked += (("removed", word) for word in removed)
        marked += (("added", word) for word in added)
        marked += (("same", word) for word in kept if not word.is_target)
        removed, added = [], []
    return marked


def _joined(marked: list[tuple[Op, Word]]) -> list[Span]:
    groups = groupby(marked, key=lambda pair: (pair[0], pair[1].href, pair[1].is_target))
    return [Span(op, "".join(word.text for _, word in group), href, target) for (op, href, target), group in groups]
