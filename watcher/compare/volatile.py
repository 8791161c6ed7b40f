"""Text that differs from one request to the next, and what is left of a change without it."""

import re
from collections.abc import Collection, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Indel

from watcher.compare.align import common, gaps

_TOKEN = re.compile(r"\s+|[\u3040-\u30ff\u3400-\u9fff]|\]\(|[^\s\]\u3040-\u30ff\u3400-\u9fff]+|.")
_PART_OF_A_TARGET = re.compile(r"[^/?&]+|.")
_LACKS_A_COMMA = re.compile(r"(?<![\[{])(?=\n +[^ \]}])")
# Lines this alike are two states of one line. The higher bar is for a line that the old text has no match for.
_ALIKE, _SAME_LINE = 0.6, 0.8
# Past this many volatile lines, they are not looked into word by word.
_MOST_PAIRED = 500


class Volatility:
    """How one reading differs from others that were fetched just after it."""

    def __init__(self, text: str, repeats: Sequence[str]) -> None:
        self._is_json = text.startswith("```json\n")
        self._lines = self._lines_of(text)
        others = list(map(self._lines_of, repeats))
        self._steady = steady = set(self._lines).intersection(*others) | {""}
        self.lines = [line for line in self._lines if line not in steady]
        self._volatile = set(self.lines)
        self._variants = [[line for line in other if line not in steady] for other in others]
        self._seen_at_times = {line for variant in self._variants for line in variant} | self._volatile
        order = [line for line in self._lines if line and line in steady]
        self.shuffles = any([line for line in other if line and line in steady] != order for other in others)

    def lacking(self, text: str) -> set[int]:
        """The numbers of its lines that some fetch lacks."""
        return {at for at, line in enumerate(self._lines_of(text)) if line not in self._steady}

    def without(self, old_text: str, rotating: Collection[int] | None = None) -> str:
        """`old_text` with only those edits that every fetch agrees on.

        If it is known which of its lines are `rotating`, any other that is gone is a change.
        """
        old = self._lines_of(old_text)
        may_rotate = {line for at, line in enumerate(old) if rotating is None or at in rotating}
        moved = set(old) & set(self._lines) if self.shuffles else set()
        kept: list[str] = []
        # An item that is drawn at random may be in the old text too, which says nothing of its place.
        anchors = [f"\n{line}" if line in self._volatile else line for line in self._lines]
        for equal, before, after in _stretches(old, anchors):
            added = [line for line in self._lines[after] if line and line not in moved]
            kept += old[before] if equal else self._steady_edit(old[before], added, moved, may_rotate)
        if kept == old:
            return old_text
        return _LACKS_A_COMMA.sub(",", "\n".join(kept)) if self._is_json else "\n".join(kept)

    def _lines_of(self, text: str) -> list[str]:
        """In JSON, a comma only says that an item is not the last."""
        return (text.replace(",\n", "\n") if self._is_json else text).split("\n")

    def _steady_edit(self, removed: list[str], added: list[str], moved: set[str], may_rotate: set[str]) -> list[str]:
        result: list[str | None] = [
            line if not line or line in moved or line in self._seen_at_times else None for line in removed
        ]
        unexplained = {at: line for at, line in enumerate(removed) if result[at] is None}
        gained = [line for line in added if line not in self._volatile]
        slots = 0
        for line in (line for line in added if line in self._volatile and line not in removed):
            tokens = _tokens(line)
            varying = self._varying(tokens, _ALIKE)
            match = varying is not None and _closest(line, unexplained, _ALIKE)
            if match and varying is not None:
                result[match[1]] = _merged(_tokens(unexplained.pop(match[1])), tokens, varying)
            elif not self._has_counterpart(line, removed) and self._varying(tokens, _SAME_LINE) is not None:
                gained.append(line)
            else:
                slots += 1
        counts = {len(self.lines), *map(len, self._variants)}
        # What rotates in a slot, such as an advertisement, need not always have as many lines.
        room = 2 * max(counts) if slots and len(counts) > 1 else slots
        room -= sum(line in self._seen_at_times and line not in added for line in removed)
        for at in [at for at, line in unexplained.items() if line in may_rotate][: max(room, 0)]:
            result[at] = removed[at]
        return [*(line for line in result if line is not None), *gained]

    def _has_counterpart(self, line: str, removed: list[str]) -> bool:
        return _closest(line, dict(enumerate(removed)), _ALIKE) is not None

    def _varying(self, tokens: list[str], alike: float) -> set[int] | None:
        """Which tokens of a line vary, or `None` if some fetch has no line like it."""
        varying: set[int] = set()
        for variant in self._variants:
            sibling = len(variant) <= _MOST_PAIRED and _closest("".join(tokens), dict(enumerate(variant)), alike)
            if not sibling:
                return None
            for equal, own, _ in _stretches(tokens, _tokens(sibling[0])):
                varying.update(() if equal else range(own.start, max(own.stop, own.start + 1)))
        return varying


def _tokens(line: str) -> list[str]:
    """Words, and the parts of each link's target, since a varying folder must not hide a new file's name."""
    words = _TOKEN.findall(line)
    return [
        token
        for before, word in zip(["", *words], words, strict=False)
        for token in (_PART_OF_A_TARGET.findall(word) if before == "](" else [word])
    ]


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Each stretch that differs, and each item that does not."""
    for before, after, pair in gaps(common(old, new), len(old), len(new)):
        if before or after:
            yield False, slice(before.start, before.stop), slice(after.start, after.stop)
        if pair:
            yield True, slice(pair[0], pair[0] + 1), slice(pair[1], pair[1] + 1)


def _closest(line: str, candidates: dict[int, str], alike: float) -> tuple[str, int] | None:
    found = process.extractOne(line, candidates, scorer=Indel.normalized_similarity, score_cutoff=alike)
    return (found[0], found[2]) if found else None


def _merged(old: list[str], new: list[str], varying: set[int]) -> str:
    """The new line, with the old words wherever it varies."""
    if len(old) == len(new):
        return "".join(old[at] if at in varying else new[at] for at in range(len(new)))
    kept: list[str] = []
    for equal, before, after in _stretches(old, new):
        words = [at for at in range(after.start, after.stop) if new[at].strip()]
        is_noise = varying.issuperset(words) if words else bool(varying & set(range(after.start - 2, after.stop + 2)))
        kept += old[before] if equal or is_noise else new[after]
    return "".join(kept)
