"""Where the text that the rules have left stands: the core of the page, and the boxes around it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby, islice, takewhile
from operator import attrgetter

from watcher.extract.chrome import phrases
from watcher.extract.chrome.lines import Box, Line, title_at
from watcher.extract.chrome.news import NOTICES, heads_own_list
from watcher.extract.chrome.notices import reads_like_a_notice
from watcher.extract.chrome.outline import Outline

_PARAGRAPH = 80
_BYLINE = 5
LISTS = frozenset("ul ol dl tbody thead".split())
NO_TITLE = 1000
_CORE_SHARE = 0.7
_MOST_BOXES, _LONGEST_LIST = 300, 100


class Sums:
    """Adds up any run of lines at once."""

    def __init__(self, values: Iterable[int]) -> None:
        self._sums = [0, *accumulate(values)]
        self.total = self._sums[-1]

    def of(self, box: Box) -> int:
        return self._sums[box.stop] - self._sums[box.start]

    def between(self, start: int, stop: int) -> int:
        return self._sums[stop] - self._sums[start] if start < stop else 0


class Layout:
    """The sums are of the lines that the rules have left, and stay so when more are dropped."""

    def __init__(self, lines: list[Line], root: Box, outline: Outline) -> None:
        self.lines, self.root, self.outline = lines, root, outline
        unlinked = [0 if line.gone else line.size - line.linked for line in lines]
        self.size = Sums([0 if line.gone else line.size for line in lines])
        self.prose = Sums(unlinked)
        self.paragraphs = Sums([size if size >= _PARAGRAPH else 0 for size in unlinked])
        self.title = title_at(lines, outline)
        self.core = self._core()
        self._title_and_date = self._lines_of_title()
        self.content_start = max(self.core.start, self.title or 0)
        self._lines_above = set(lines[: self.content_start])
        self._notices = {each for notice in outline.body.select(NOTICES) for each in (notice, *notice.select("*"))}

    def lines_in(self, box: Box) -> list[Line]:
        return self.lines[box.start : box.stop]

    def kept_in(self, box: Box) -> list[Line]:
        return [line for line in self.lines_in(box) if not line.gone]

    def holds_title(self, box: Box) -> bool:
        return self.title is not None and box.start <= self.title < box.stop

    def holds_core(self, box: Box) -> bool:
        return box.start <= self.core.start and box.stop >= self.core.stop

    def side_of(self, box: Box) -> int:
        """-1 before the core, 1 after it, and otherwise 0."""
        return -1 if box.stop <= self.core.start else int(box.start >= self.core.stop)

    def lines_from_title(self, at: int) -> int:
        """Negative above the title, and far on a page that has none."""
        return NO_TITLE if self.title is None else at - self.title

    def side_of_main(self, line: Line) -> int:
        """1 inside <main>, -1 outside it, and 0 on a page that has none."""
        return 0 if not self.outline.main else 1 if line.block.closest("main, [role=main]") else -1

    def boxes_beside_core(self) -> Iterator[Box]:
        pending = [self.root]
        for box in islice(pending, _MOST_BOXES):
            if self.side_of(box):
                yield box
            if box is not self.core:
                pending += (child for child in box.children if self.size.of(child))

    def parts_of(self, parent: Box) -> list[Box]:
        """The inner boxes that have text, with one more for each line, or run of links, between them."""
        parts, at = [], parent.start
        for box in [*parent.children, Box([], parent.stop, parent.stop, [])]:
            if at < box.start:
                for _, run in groupby(range(at, box.start), key=lambda at: self.lines[at].is_all_links or -at - 1):
                    places = list(run)
                    parts.append(Box([], places[0], places[-1] + 1, []))
            parts.append(box)
            at = box.stop
        whole = self.size.of(parent)
        return [box for box in parts if (size := self.size.of(box)) and (box.blocks or size < whole)]

    def is_data_or_notice(self, line: Line) -> bool:
        return line.in_data or line.block in self._notices or line.is_among(self.outline.told)

    def reads_like_a_notice(self, line: Line) -> bool:
        return reads_like_a_notice(line, is_above=line in self._lines_above)

    def may_drop(self, line: Line) -> bool:
        """Words take long to weigh, so this is for a line that is about to go."""
        return not (self.is_safe(line) or self.reads_like_a_notice(line))

    def is_safe(self, line: Line) -> bool:
        """What is kept however much it stands like chrome."""
        if self.is_data_or_notice(line) or (line.links and line.links_files):
            return True
        if line in self._title_and_date:
            return True
        is_label = line.size < 40 and bool(phrases.AVAILABILITY.search(line.text))
        return is_label or (line.size < 100 and line.has_digits and phrases.is_revision_line(line.text))

    def dates_the_title(self, line: Line) -> bool:
        return line in self._title_and_date[1:]

    def _lines_of_title(self) -> list[Line]:
        """The title, and a date just above it or in its byline."""
        if self.title is None:
            return []
        near = self.lines[max(0, self.title - 1) : self.title + _BYLINE]
        dates = (line for line in near if line.size < _PARAGRAPH and phrases.DAY.search(line.text))
        return [self.lines[self.title], *dates]

    @cached_property
    def own_lists(self) -> set[Line]:
        """From the content's start on, the runs of links under such a heading as "Current tenders", and those."""
        found: set[Line] = set()
        start = self.core.start if self.title is None else self.title
        for at, line in enumerate(self.lines[start:-1], start):
            if line.is_heading and self.lines[at + 1].links and not line.links and heads_own_list(line.text):
                items = self.lines[at + 1 : at + _LONGEST_LIST]
                found.update([line], takewhile(attrgetter("links"), items))
        return found

    def _core(self) -> Box:
        """The smallest box of several lines with most of the unlinked text, and the title if it can be had."""
        enough, path = _CORE_SHARE * self._weight(self.root), [self.root]
        while inner := [
            box for box in path[-1].children if box.stop - box.start > 1 and self._weight(box) >= enough > 0
        ]:
            path.append(inner[0])
        titled = list(filter(self.holds_title, path))
        # A box that is the whole page would take in its menus and footer too.
        return titled[-1] if titled and titled[-1].stop - titled[-1].start < len(self.lines) else path[-1]

    def _weight(self, box: Box) -> int:
        return self.prose.of(box) + 2 * self.paragraphs.of(box)
