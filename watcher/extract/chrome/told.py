"""What a page tells its readers from within its chrome: a deadline in a sidebar, a closure in a dialog."""

from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.blocks import blocks_with_words
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.news import VERSION, heads_own_list
from watcher.extract.chrome.notices import notices_in
from watcher.extract.chrome.outline import HEADINGS, Outline, element_before, length, prose, text_of
from watcher.extract.links import leads_to_file
from watcher.extract.phrasing import furniture_odds

# The odds of being furniture below which a line stays: any line, and one that warns or gives a figure.
_LIMITS = {
    Part.HEADER: (-1.5, -0.5),
    Part.OUTSIDE: (-3, -1),
    Part.FORM: (-3, -0.5),
    Part.CLOCK: (-3, -1),
    Part.PROMO: (-4, -2),
    Part.DIALOG: (-4, -2),
}
_SIDEBAR_LIMIT = 0.7
_MOST_BOXES, _LONGEST_LINE = 60, 200
_LONGEST_STAMP, _LONGEST_POP_UP, _LONGEST_WIDGET = 50, 300, 1000
_UNLINKED_SHARE = 0.75
_MOST_LINKS_EXPLAINED = 3


def told_in(element: Element, part: Part, outline: Outline) -> set[Element]:
    """The blocks and links in a part of the chrome that are notices, or read like statements."""
    return notices_in(element, part, outline) | _statements_in(element, part)


def _statements_in(element: Element, part: Part) -> set[Element]:
    if part is Part.SIDEBAR:
        return _statements_in_sidebar(element)
    if part not in _LIMITS or (part in (Part.PROMO, Part.DIALOG) and length(element) > _LONGEST_POP_UP):
        return set()
    return {block for block in blocks_with_words(element) if _tells(block, element, part)}


def _statements_in_sidebar(sidebar: Element) -> set[Element]:
    """A link that reads like news is a teaser there, unless it gives a file or a version."""
    widgets, links = set(filter(_widget_tells, _widgets(sidebar))), sidebar.select("a[href]")
    releases = (link for link in links if len(links) <= 2 and VERSION.match(text_of(link).removeprefix("v")))
    return {*widgets, *filter(None, map(_heading_of, widgets)), *filter(leads_to_file, links), *releases}


def revision_lines_in(element: Element) -> list[Element]:
    """Within the main content, they date the page whatever box they are in."""
    if length(element) > _LONGEST_WIDGET or not phrases.REVISED.search(text_of(element)):
        return []
    blocks = (block for block in element.select("p, li, div, span") if length(block) < _LONGEST_STAMP and prose(block))
    return [block for block in blocks if phrases.is_revision_line(text := text_of(block)) and phrases.DAY.search(text)]


def _widgets(sidebar: Element) -> Iterator[Element]:
    """Its parts, or theirs where a box holds several headings or only wraps another."""
    pending = [(sidebar, True)]
    for box, is_whole in islice(pending, _MOST_BOXES):
        parts = [child for child in box if isinstance(child, Element) and child.text.strip()]
        only_wraps = len(parts) == 1 and length(parts[0]) == length(box)
        if only_wraps or (is_whole and len(parts) > 1) or len(box.select(HEADINGS)) > 1:
            pending += ((part, is_whole and only_wraps) for part in parts if not part.matches(HEADINGS))
        else:
            yield box


def _widget_tells(widget: Element) -> bool:
    """It is judged as one, since a name or a date says little by itself."""
    size, heading = length(widget), widget.select_one(HEADINGS) or _heading_of(widget)
    if heading and size <= _LONGEST_WIDGET and prose(heading) and heads_own_list(text_of(heading)):
        return True
    blocks = blocks_with_words(widget) if size <= _LONGEST_WIDGET and prose(widget) >= size * _UNLINKED_SHARE else ()
    return bool(blocks) and fmean(furniture_odds(text_of(block)) for block in blocks) < _SIDEBAR_LIMIT


def _heading_of(widget: Element) -> Element | None:
    before = element_before(widget)
    return before if before and before.matches(HEADINGS) else None


def _tells(block: Element, element: Element, part: Part) -> bool:
    size = length(block)
    if (
        block.closest("nav")
        or size > _LONGEST_LINE
        or prose(block) < size * _UNLINKED_SHARE
        or not is_statement(text_of(block), part)
    ):
        return False
    return block == element or not _explains_a_link(block, element)


def is_statement(text: str, part: Part) -> bool:
    is_pointed = bool(phrases.WARNING.search(text)) or any(map(str.isdecimal, text))
    if furniture_odds(text) >= _LIMITS[part][is_pointed]:
        return False
    return not (phrases.ABOUT_THE_BROWSER.search(text) or phrases.PROMOTION.search(text))


def _explains_a_link(block: Element, element: Element) -> bool:
    """As in a large menu. Beside many links, it is the menu's neighbour instead."""
    box = next(box for box in block.ancestors if box == element or length(box) > length(block))
    assert isinstance(box, Element)
    is_by_a_link = prose(box) < length(box) * _UNLINKED_SHARE and len(box.select("a")) <= _MOST_LINKS_EXPLAINED
    return is_by_a_link or block.closest("li:has(a)") is not None
