"""One row of a diff, and the words that changed within it."""

from functools import cached_property
from itertools import groupby, zip_longest
from typing import Literal, NamedTuple

from watcher.compare.align import common, gaps
from watcher.compare.lines import Line
from watcher.compare.words import Word, phrases_of, split_cells, split_words, words_of

Op = Literal["same", "added", "removed"]
# Fewer bytes than this between two replacements would chop one rewritten phrase into many.
_ISLAND = 6


class Span(NamedTuple):
    """A stretch of literal text. `is_target` marks the address of a link whose target changed."""

    op: Op
    text: str
    href: str | None = None
    is_target: bool = False


class Row:
    """One line of the old text, of the new text, or of both."""

    # A moved line has a removed row and an added row. The rows of one move share its number, from 1.
    move = 0
    # Of the table that the row is in, unless it is that header.
    header: "Row | None" = None

    def __init__(self, before: Line | None, after: Line | None) -> None:
        line = after or before
        assert line
        self.before, self.after, self.line = before, after, line
        self.old, self.new = before.source if before else None, after.source if after else None
        self.marker, self.kind = line.marker, line.kind
        self.op: Op | Literal["changed"] = (
            "added" if not before else "removed" if not after else "same" if self.old == self.new else "changed"
        )

    @cached_property
    def spans(self) -> list[Span]:
        """The row's text after its marker."""
        if self.kind == "table":
            spans = [span for cell in self.cells for span in (Span(self._frame, " | "), *cell)]
            return _joined([Span(self._frame, "| "), *spans[1:], Span(self._frame, " |")])
        if self.op != "changed":
            return [Span(self.op, self.line.body)] if self.kind == "code" else _whole(self.op, self.line.body)
        assert self.before
        bodies = self.before.body, self.line.body
        if self.kind == "code":
            return _marked(*([Word(word) for word in split_words(body)] for body in bodies))
        return _compared(*bodies)

    @cached_property
    def cells(self) -> list[list[Span]]:
        """A table row's cells, those of a removed column among them."""
        if self.op != "changed":
            return [_whole(self.op, cell) for cell in split_cells(self.line.body)]
        assert self.before
        old, new = split_cells(self.before.body), split_cells(self.line.body)
        cells: list[list[Span]] = []
        for before, after, pair in gaps(common(old, new) if len(old) != len(new) else [], len(old), len(new)):
            facing = zip_longest(old[before.start : before.stop], new[after.start : after.stop], fillvalue="")
            cells += (_compared(*both) for both in facing)
            cells += [_whole("same", new[pair[1]])] if pair else []
        return cells

    @property
    def _frame(self) -> Op:
        return "same" if self.op == "changed" else self.op


def _whole(op: Op, text: str) -> list[Span]:
    return [Span(op, phrase.text, phrase.href) for phrase in phrases_of(text) if not phrase.is_target]


def _compared(old: str, new: str) -> list[Span]:
    return _whole("same", new) if old == new else _marked(words_of(old), words_of(new))


def _marked(old: list[Word], new: list[Word]) -> list[Span]:
    spans: list[Span] = []
    for removed, added, kept in _stretches(old, new):
        if not all(any(word.is_target for word in words) for words in (removed, added)):
            removed, added = _without_plain_targets(removed), _without_plain_targets(added)
        spans += [*(Span("removed", *word) for word in removed), *(Span("added", *word) for word in added)]
        spans += (Span("same", *word) for word in kept if not word.is_target)
    return _joined(spans)


def _without_plain_targets(words: list[Word]) -> list[Word]:
    """A link that came or went as a whole needs no address beside it, unless another took its place."""
    labelled = {word.href for word in words if not word.is_target}
    return [word for word in words if not (word.is_target and word.href in labelled)]


def _stretches(old: list[Word], new: list[Word]) -> list[tuple[list[Word], list[Word], list[Word]]]:
    """Words removed, added and then kept, over and over."""
    # Spaces would match anywhere, so they take no part in the alignment.
    left, right = ([at for at, word in enumerate(words) if not word.text.isspace()] for words in (old, new))
    pairs = [(left[a], right[b]) for a, b in common([old[at].text for at in left], [new[at].text for at in right])]
    stretches: list[tuple[list[Word], list[Word], list[Word]]] = [([], [], [])]
    for before, after, pair in gaps(pairs, len(old), len(new)):
        removed, added = old[before.start : before.stop], new[after.start : after.stop]
        trailing: list[Word] = [new[pair[1]]] if pair else []
        if removed and added and removed[0].text == added[0].text:
            stretches[-1][2].append(added[0])
            removed, added = removed[1:], added[1:]
        if removed and added and removed[-1].text == added[-1].text:
            trailing.insert(0, added[-1])
            removed, added = removed[:-1], added[:-1]
        if removed or added:
            last_removed, last_added, kept = stretches[-1]
            if last_removed and last_added and removed and added and _is_island(kept, last_added[-1], added[0]):
                last_removed += kept + removed
                last_added += kept + added
                kept.clear()
            else:
                stretches.append((removed, added, []))
        stretches[-1][2].extend(trailing)
    return stretches


def _is_island(kept: list[Word], *neighbours: Word) -> bool:
    if len(kept) > 3 or any(word.is_target for word in (*kept, *neighbours)):
        return False
    return len("".join(word.text for word in kept).encode(errors="replace")) < _ISLAND


def _joined(spans: list[Span]) -> list[Span]:
    groups = groupby(spans, key=lambda span: (span.op, span.href, span.is_target))
    return [Span(op, "".join(span.text for span in group), href, target) for (op, href, target), group in groups]
