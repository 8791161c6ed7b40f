"""Where on its page a line of a snapshot stands, for judging a change to it."""

from collections import Counter
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from watcher.extract.chrome import phrases
from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.lines import Box, Line
from watcher.extract.phrasing import furniture_odds

_WIDGET = 250
_LINES_UNDER_A_LABEL = 12
_REACH = 40
_MOST_PLACES = 3


class Place(NamedTuple):
    """Sizes are in characters, sides are -1, 0 or 1, and odds are those of reading like furniture."""

    size: int
    share_linked: float
    rank: int
    is_paragraph: bool
    is_item: bool
    is_notice_or_offer: bool
    is_within_content: bool
    is_above_content: bool
    side_of_core: int
    side_of_main: int
    lines_from_title: int
    in_article: bool
    size_before: int
    size_after: int
    paragraphs_before: int
    paragraphs_after: int
    share_of_page_before: float
    size_to_chrome_before: int
    size_to_chrome_after: int
    layout_odds: float
    widget_size: int
    widget_lines: int
    widget_share_linked: float
    widgets_alike: int
    widget_odds: float
    label_odds: float
    odds_before: float
    odds_after: float


class Places:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._content_start = max(layout.core.start, layout.title or 0)

    def of(self, text: str) -> list[Place]:
        """Each place that may be this text's. None if a change counts at one of them, or if there are many."""
        wanted = _unspaced(text)
        found = [at for at, unspaced in self._texts.items() if wanted in unspaced]
        found = [at for at in found if self._texts[at] == wanted] or found
        if not wanted or len(found) > _MOST_PLACES or any(map(self._always_counts, found)):
            return []
        return list(map(self._place, found))

    def _always_counts(self, at: int) -> bool:
        layout, line = self._layout, self._layout.lines[at]
        return line.in_data or line.links_files or at == layout.title or phrases.is_revision_line(line.text)

    def _is_within_content(self, at: int) -> bool:
        """All of a page is, if it has no menu or footer."""
        layout, line = self._layout, self._layout.lines[at]
        is_in_core = self._content_start <= at < layout.core.stop and line.layout_odds <= 0
        return is_in_core or layout.side_of_main(line) > 0 or not layout.outline.left_out

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {at: _unspaced(line.text) for at, line in enumerate(self._layout.lines) if not line.gone}

    def _place(self, at: int) -> Place:
        layout, lines = self._layout, self._layout.lines
        line, own, end = lines[at], Box([], at, at + 1, []), len(lines)
        widget, alike = self._widget(own)
        before, after = lines[max(0, at - _REACH) : at][::-1], lines[at + 1 : at + 1 + _REACH]
        label = next((each for each in before[:_LINES_UNDER_A_LABEL] if not each.links), line)
        return Place(
            size=line.size,
            share_linked=line.linked / line.size,
            rank=line.rank,
            is_paragraph=line.block.tag == "p",
            is_item=line.block.closest("li, td, dd") is not None,
            is_notice_or_offer=layout.is_data_or_notice(line) or bool(phrases.AVAILABILITY.search(line.text)),
            is_within_content=self._is_within_content(at),
            is_above_content=at < self._content_start,
            side_of_core=layout.side_of(own),
            side_of_main=layout.side_of_main(line),
            lines_from_title=layout.lines_from_title(at),
            in_article=line.block.closest("article") is not None,
            size_before=layout.size.between(0, at),
            size_after=layout.size.between(at + 1, end),
            paragraphs_before=layout.paragraphs.between(0, at),
            paragraphs_after=layout.paragraphs.between(at + 1, end),
            share_of_page_before=layout.size.between(0, at) / layout.size.total,
            size_to_chrome_before=_size_to_chrome(before),
            size_to_chrome_after=_size_to_chrome(after),
            layout_odds=line.layout_odds,
            widget_size=layout.size.of(widget),
            widget_lines=widget.stop - widget.start,
            widget_share_linked=1 - layout.prose.of(widget) / layout.size.of(widget),
            widgets_alike=alike,
            widget_odds=fmean(map(_odds, layout.lines_in(widget)[:_REACH])),
            label_odds=_odds(label),
            odds_before=_odds(before[0]) if before else 0,
            odds_after=_odds(after[0]) if after else 0,
        )

    def _widget(self, own: Box) -> tuple[Box, int]:
        """The largest small box around a line, and how many like it stand beside it."""
        layout, parent = self._layout, self._layout.root
        while box := next((child for child in parent.children if child.start <= own.start < child.stop), None):
            if layout.size.of(box) <= _WIDGET and not layout.holds_title(box):
                return box, Counter(child.signature for child in parent.children)[box.signature]
            parent = box
        return own, parent.stop - parent.start


def _unspaced(text: str) -> str:
    """Snapshots add spaces and bars of their own."""
    return text.replace(" ", "").replace("|", "")


def _odds(line: Line) -> float:
    return furniture_odds(line.text[:_WIDGET])


def _size_to_chrome(lines: list[Line]) -> int:
    """The page's end counts as chrome."""
    kept = next((at for at, line in enumerate(lines) if line.gone), len(lines))
    return sum(line.size for line in lines[:kept])
