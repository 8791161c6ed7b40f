"""Text that differs from one request to the next, and what is left of a change without it."""

import re
from collections.abc import Collection
from functools import partial

from watcher.compare.states import Candidates, differing, merged, stretches

_LACKS_A_COMMA = re.compile(r"(?<![\[{])(?=\n +[^ \]}])")
_MOST_TRIED = 200


class Volatility:
    """How one reading differs from others that were fetched just after it."""

    def __init__(self, text: str, repeats: Collection[str] = ()) -> None:
        self._is_json = text.startswith("```json\n")
        self._lines = self._lines_of(text)
        self._others: list[list[str]] = []
        self._steady, self._seen = {"", *self._lines}, set(self._lines)
        # Which tokens of each volatile line vary, or `None` if some fetch has no line like it.
        self._varying: dict[str, set[int] | None] = {}
        for repeat in repeats:
            self.add(repeat)

    def add(self, repeat: str) -> None:
        self._others.append(other := self._lines_of(repeat))
        own, theirs = set(self._lines), {"", *other}
        self._steady &= theirs
        self._seen |= theirs
        candidates = Candidates({at: line for at, line in enumerate(other) if line and line not in own})
        for line in (line for line in self._lines if line not in theirs):
            found = candidates.take(line, partial(_differ_in_one_word, line), or_else_closest=True)
            known = self._varying.get(line, set())
            self._varying[line] = known | differing(line, found[1]) if found and known is not None else None

    @property
    def lines(self) -> list[str]:
        return [line for line in self._lines if line not in self._steady]

    @property
    def shuffles(self) -> bool:
        order, *others = ([line for line in each if line and line in self._steady] for each in self._fetches)
        return any(other != order for other in others)

    @property
    def _fetches(self) -> list[list[str]]:
        return [self._lines, *self._others]

    def lacking(self, text: str) -> set[int]:
        """The numbers of its lines that some fetch lacks."""
        return {at for at, line in enumerate(self._lines_of(text)) if line not in self._steady}

    def without(self, old_text: str, rotating: Collection[int] | None = None) -> str:
        """`old_text` with only those edits that every fetch agrees on.

        If it is known which of its lines are `rotating`, any other that is gone is a change.
        """
        old = self._lines_of(old_text)
        may_rotate = set(old) if rotating is None else {old[at] for at in rotating if at < len(old)}
        moved = set(old) & set(self._lines) if self.shuffles else set()
        counts = {sum(line not in self._steady for line in each) for each in self._fetches}
        # What rotates in a slot, such as an advertisement, need not always have as many lines.
        most = 2 * max(counts) if len(counts) > 1 else 0
        kept: list[str] = []
        # An item that is drawn at random may be in the old text too, and neither it nor a blank line marks a place.
        anchors = [line if line and line in self._steady else f"\n{line}" for line in self._lines]
        for equal, before, after in stretches(old, anchors):
            added = [line for line in self._lines[after] if line and line not in moved]
            is_same = equal or not (added or any(old[before]))
            kept += old[before] if is_same else self._steady_edit(old[before], added, moved, may_rotate, most)
        if kept == old:
            return old_text
        return _LACKS_A_COMMA.sub(",", "\n".join(kept)) if self._is_json else "\n".join(kept)

    def _lines_of(self, text: str) -> list[str]:
        """In JSON, a comma only says that an item is not the last."""
        return (text.replace(",\n", "\n") if self._is_json else text).split("\n")

    def _steady_edit(
        self, removed: list[str], added: list[str], moved: set[str], may_rotate: set[str], most: int
    ) -> list[str]:
        result = {at: line for at, line in enumerate(removed) if not line or line in moved}
        free = Candidates({at: line for at, line in enumerate(removed) if at not in result})
        unmatched = []
        for line in added:
            if found := free.take(line, partial(self._fits, line)):
                result[found[0]] = found[1]
            else:
                unmatched.append(line)
        displaced = {at: line for at, line in free.lines.items() if line in self._seen and line not in self._steady}
        left = Candidates({at: line for at, line in free.lines.items() if at not in displaced})
        gained, slots = [], 0
        for line in unmatched:
            # With the form of a line that is accounted for, it is one more turn of the same slot.
            varying = self._varying.get(line, set())
            if varying is None or (varying and any(map(partial(self._fits, line), removed[:_MOST_TRIED]))):
                slots += 1
            elif found := left.take(line, line.__eq__, or_else_closest=True):
                result[found[0]] = merged(found[1], line, varying)
            else:
                gained.append(line)
        room = (slots and (most or slots)) - len(displaced)
        result |= displaced | dict([each for each in left.lines.items() if each[1] in may_rotate][: max(room, 0)])
        return [*(result[at] for at in sorted(result)), *gained]

    def _fits(self, line: str, old: str) -> bool:
        """Whether the old one differs from a line only where that varies."""
        return merged(old, line, self._varying.get(line) or set()) == old


def _differ_in_one_word(line: str, other: str) -> bool:
    return " " in line.strip() and len(differing(line, other)) == 1
