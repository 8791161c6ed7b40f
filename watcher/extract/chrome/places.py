"""Finds where on its page a line of a snapshot stands, for judging a change to it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from watcher.extract.chrome import phrases
from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.surroundings import Place, Surroundings

_MOST_PLACES = 12


class Places:
    def __init__(self, layout: Layout, url: str) -> None:
        self._layout, self._url = layout, url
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
        if not wanted or wanted in self._by_text:
            return self._by_text.get(wanted, [])
        found: list[range] = []
        start = -1
        while len(found) <= _MOST_PLACES and (start := self._whole.find(wanted, start + 1)) >= 0:
            found.append(range(bisect_right(self._ends, start), bisect_left(self._ends, start + len(wanted)) + 1))
        found = [span for span in found if len(span) == 1 or len(found) > _MOST_PLACES] or found
        return [at for span in found for at in span if self._texts[at]]

    def _always_counts(self, at: int) -> bool:
        layout, line = self._layout, self._layout.lines[at]
        is_own = line.in_data or line.links_files or at == layout.title or line in layout.own_lists
        return is_own or phrases.is_revision_line(line.text)

    @cached_property
    def _texts(self) -> list[str]:
        return ["" if line.gone else _unspaced(line.text) for line in self._layout.lines]

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, text in enumerate(self._texts):
            if text:
                places[text].append(at)
        return dict(places)

    @cached_property
    def _whole(self) -> str:
        return "".join(self._texts)

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._texts)))

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._layout, self._url)


def _unspaced(text: str) -> str:
    """Snapshots add spaces and bars of their own."""
    return text.replace(" ", "").replace("|", "")
