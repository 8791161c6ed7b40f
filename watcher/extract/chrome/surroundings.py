"""Measures of a line's place on its page, and of the boxes around it.

Sizes are in characters, sides are -1, 0 or 1, and odds are those of reading like furniture.
"""

from bisect import bisect_right
from collections import Counter
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.layout import Layout, Sums
from watcher.extract.chrome.lines import Box, Line, size_of
from watcher.extract.chrome.names import Part, part_of
from watcher.extract.chrome.notices import message_of
from watcher.extract.chrome.relevance import Relevance
from watcher.extract.phrasing import furniture_odds, notice_odds, share_known

_WIDGET = 250
_SHARE_OF_A_SECTION = 0.3
_LINES_UNDER_A_LABEL = 12
_NEIGHBOURS, _REACH = 4, 40
_POSTS = ".message, .comment, .reply, .answer, .post-message, .postbody, .topic-post"
_START = attrgetter("start")


class Spot(NamedTuple):
    size: int
    share_linked: float
    rank: int
    is_paragraph: bool
    is_item: bool
    is_notice: bool
    is_offer: bool
    is_within_content: bool
    is_above_content: bool
    dates_the_title: bool
    side_of_core: int
    side_of_main: int
    lines_from_title: int
    in_article: bool
    in_post: bool
    # Of the elements around it that do not hold the title: how many, and how many have the name of some chrome.
    depth: int
    chrome_names: int
    # Of the lines that are marked up like this one.
    lines_alike: int
    share_alike: float
    paragraphs_before: int
    paragraphs_after: int
    page_share_in_paragraphs: float
    page_has_chrome: bool
    size_to_chrome_before: int
    size_to_chrome_after: int
    menus_before: int
    menus_before_content: int
    words_in_address: int
    share_on_topic: float
    # In it and its neighbours.
    share_of_words_known: float
    # Of all its sentences, without a last link. The first is 0 for a line that sells something.
    message_odds: float
    message_no_notice_odds: float
    reads_like_a_notice: bool
    layout_odds: float
    label_odds: float
    heading_odds: float
    odds_before: float
    odds_after: float


class Around(NamedTuple):
    size: int
    lines: int
    share_linked: float
    share_in_paragraphs: float
    linked_headings: int
    images: int
    chrome_inside: int
    boxes_alike: int
    size_before: int
    size_after: int
    share_of_page_before: float
    share_on_topic: float
    words_in_link: int
    mean_odds: float
    first_odds: float
    highest_odds: float


class Place(NamedTuple):
    spot: Spot
    # The largest box around it that is small, and the largest that is a minor part of the page.
    widget: Around
    section: Around


class Surroundings:
    def __init__(self, layout: Layout, url: str) -> None:
        self._layout, lines = layout, layout.lines
        self._chrome = Sums([bool(line.gone) for line in lines])
        self._menus = Sums([line.size if line.gone in (Part.MENU, Part.HEADER) else 0 for line in lines])
        self._relevance = Relevance(lines, url)
        self._markups = ["" if line.gone else _markup(line) for line in lines]
        self._signatures: dict[Box, Counter[object]] = {}
        self._lines_alike = Counter(self._markups)
        self._size_alike: Counter[str] = Counter()
        for markup, line in zip(self._markups, lines, strict=True):
            self._size_alike[markup] += line.size

    def of(self, at: int) -> Place:
        widget = self._box_around(at, _WIDGET)
        section = self._box_around(at, _SHARE_OF_A_SECTION * self._layout.size.total)
        return Place(self._spot(at, widget[0]), self._around(*widget), self._around(*section))

    def _spot(self, at: int, widget: Box) -> Spot:
        layout, lines = self._layout, self._layout.lines
        line, markup, alone = lines[at], self._markups[at], Box([], at, at + 1, [])
        before, after = lines[max(0, at - _REACH) : at][::-1], lines[at + 1 : at + 1 + _REACH]
        near = [line, *before[:_NEIGHBOURS], *after[:_NEIGHBOURS]]
        label = next((each for each in before[:_LINES_UNDER_A_LABEL] if not each.links), line)
        heading = next((each for each in before if each.is_heading and not each.links), None)
        path = [each for each in layout.outline.path_to(line.block) if each not in layout.outline.spine]
        names = {part_of(each)[0] for each in path if isinstance(each, Element)}
        message = message_of(line)[:_WIDGET]
        return Spot(
            size=line.size,
            share_linked=line.linked / line.size,
            rank=line.rank,
            is_paragraph=line.block.tag == "p",
            is_item=line.block.closest("li, td, dd") is not None,
            is_notice=layout.is_data_or_notice(line),
            is_offer=bool(phrases.AVAILABILITY.search(line.text)),
            is_within_content=self._is_within_content(at),
            is_above_content=at < layout.content_start,
            dates_the_title=layout.dates_the_title(line),
            side_of_core=layout.side_of(alone),
            side_of_main=layout.side_of_main(line),
            lines_from_title=layout.lines_from_title(at),
            in_article=line.block.closest("article") is not None,
            in_post=line.block.closest(_POSTS) is not None,
            depth=len(path),
            chrome_names=len(names - {None, Part.NOTICE}),
            lines_alike=self._lines_alike[markup],
            share_alike=self._size_alike[markup] / layout.size.total,
            paragraphs_before=layout.paragraphs.between(0, at),
            paragraphs_after=layout.paragraphs.between(at + 1, len(lines)),
            page_share_in_paragraphs=layout.paragraphs.total / layout.size.total,
            page_has_chrome=bool(layout.outline.left_out),
            size_to_chrome_before=_size_to_chrome(before),
            size_to_chrome_after=_size_to_chrome(after),
            menus_before=self._menus.between(0, at),
            menus_before_content=self._menus.between(at, layout.content_start),
            words_in_address=self._relevance.words_in_address,
            share_on_topic=self._relevance.share_on_topic(alone, widget),
            share_of_words_known=share_known(" ".join(each.text[:_WIDGET] for each in near)),
            message_odds=0 if phrases.PROMOTION.search(line.text) else furniture_odds(message),
            message_no_notice_odds=-notice_odds(message),
            reads_like_a_notice=layout.reads_like_a_notice(line),
            layout_odds=line.layout_odds,
            label_odds=_odds(label),
            heading_odds=_odds(heading) if heading else 0,
            odds_before=_odds(before[0]) if before else 0,
            odds_after=_odds(after[0]) if after else 0,
        )

    def _is_within_content(self, at: int) -> bool:
        """All of a page is, if it has no menu or footer."""
        layout, line = self._layout, self._layout.lines[at]
        is_in_core = layout.content_start <= at < layout.core.stop and line.layout_odds <= 0
        return is_in_core or layout.side_of_main(line) > 0 or not layout.outline.left_out

    def _around(self, box: Box, alike: int) -> Around:
        layout = self._layout
        lines, size = layout.lines_in(box)[:_REACH], layout.size.of(box)
        odds = list(map(_odds, lines))
        return Around(
            size=size,
            lines=box.stop - box.start,
            share_linked=1 - layout.prose.of(box) / size,
            share_in_paragraphs=layout.paragraphs.of(box) / size,
            linked_headings=sum(line.is_heading and bool(line.links) for line in lines),
            images=len(box.blocks[-1].select("img")) if box.blocks else 0,
            chrome_inside=self._chrome.of(box),
            boxes_alike=alike,
            size_before=layout.size.between(0, box.start),
            size_after=layout.size.between(box.stop, len(layout.lines)),
            share_of_page_before=layout.size.between(0, box.start) / layout.size.total,
            share_on_topic=self._relevance.share_on_topic(box, box),
            words_in_link=self._relevance.words_in_link(box),
            mean_odds=fmean(odds),
            first_odds=odds[0],
            highest_odds=max(odds),
        )

    def _box_around(self, at: int, largest: float) -> tuple[Box, int]:
        """Also how many like it stand beside it."""
        layout, parent = self._layout, self._layout.root
        while (index := bisect_right(parent.children, at, key=_START)) and at < (
            box := parent.children[index - 1]
        ).stop:
            if layout.size.of(box) <= largest and not layout.holds_title(box):
                if parent not in self._signatures:
                    self._signatures[parent] = Counter(child.signature for child in parent.children)
                return box, self._signatures[parent][box.signature]
            parent = box
        return Box([], at, at + 1, []), parent.stop - parent.start


def _markup(line: Line) -> str:
    blocks = (line.block, line.block.parent)
    return " ".join(f"{each.tag}.{each.attr('class')}" for each in blocks if isinstance(each, Element))


def _odds(line: Line) -> float:
    return furniture_odds(line.text[:_WIDGET])


def _size_to_chrome(lines: list[Line]) -> int:
    """The page's end counts as chrome."""
    kept = next((at for at, line in enumerate(lines) if line.gone), len(lines))
    return size_of(lines[:kept])
