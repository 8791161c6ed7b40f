"""Finds where on its page a line of a snapshot stands, for judging a change to it."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from watcher.extract.chrome import phrases
from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.surroundings import Place, Surroundings

_MOST_PLACES = 12


class Places:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._measured: dict[int, Place] = {}

    def of(self, text: str) -> list[Place]:
        """Each place that may be this text's. None if a change counts at one of them, or if there are many."""
        found = self._lines_with(_unspaced(text))
        if len(found) > _MOST_PLACES or any(map(self._always_counts, found)):
            return []
        self._measured |= {at: self._surroundings.of(at) for at in found if at not in self._measured}
        return [self._measured[at] for at in found]

    def _lines_with(self, wanted: str) -> list[int]:
        """A line of a snapshot may be a sentence of one of the page's, or several of them, as a row is."""
        found = [at for at, unspaced in self._texts.items() if wanted in unspaced]
        if found or not wanted:
            return [at for at in found if self._texts[at] == wanted] or found
        whole, ends = "".join(self._texts.values()), list(accumulate(map(len, self._texts.values())))
        if whole.count(wanted) != 1:
            return []
        start = whole.index(wanted)
        return list(self._texts)[bisect_right(ends, start) : bisect_right(ends, start + len(wanted) - 1) + 1]

    def _always_counts(self, at: int) -> bool:
        layout, line = self._layout, self._layout.lines[at]
        is_own = line.in_data or line.links_files or at == layout.title or line in layout.own_lists
        return is_own or phrases.is_revision_line(line.text)

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {at: _unspaced(line.text) for at, line in enumerate(self._layout.lines) if not line.gone}

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._layout)


def _unspaced(text: str) -> str:
    """Snapshots add spaces and bars of their own."""
    return text.replace(" ", "").replace("|", "")
