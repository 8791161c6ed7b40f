"""What a page tells its readers from within its chrome: a deadline in a sidebar, a closure in a dialog."""

import re
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.lines import Line
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.news import VERSION, heads_own_list
from watcher.extract.chrome.outline import HEADINGS, Outline, element_before, length, prose, text_of
from watcher.extract.html import BLOCKS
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
_MAY_BE_A_BAR = frozenset([Part.PROMO, Part.OUTSIDE, Part.MENU, Part.SIDEBAR])
_SIDEBAR_LIMIT, _SENTENCE_ABOVE_LIMIT = 0.7, -1
_WITH_WORDS = "descendant-or-self::*[text()[string-length(normalize-space()) > 5]]"
_UNLINKED = f"{_WITH_WORDS}[not(ancestor-or-self::*[self::a or self::button or self::nav or self::select])]"
_UNLISTED_LINKS = "a[href]:not(nav *, li *, [class*=menu i] *, [class*=logo i] *)"
_BLOCKS = ", ".join([*BLOCKS, "label"])
_MOST_BOXES, _MOST_LINES, _LONGEST_LINE = 60, 40, 200
_LONGEST_STAMP, _LONGEST_POP_UP, _LONGEST_WIDGET = 50, 300, 1000
_UNLINKED_SHARE = 0.75
_MOST_LINKS_EXPLAINED = 3
_WORDS_OF_A_HEADLINE = 4
# Chinese and Japanese have no spaces, and about one word to three signs.
_WORD = re.compile(r"[\u3040-\u9fff]{1,3}|[^\s\u3040-\u9fff]+")


def told_in(element: Element, part: Part, outline: Outline) -> set[Element]:
    """The blocks and links in a part of the chrome that read like statements."""
    is_a_bar = part in _MAY_BE_A_BAR and _is_a_bar(element, outline)
    return _told_in(element, part) | (_told_in(element, Part.HEADER) if is_a_bar else set())


def _told_in(element: Element, part: Part) -> set[Element]:
    if part is Part.SIDEBAR:
        told = set(filter(_widget_tells, _widgets(element)))
        told.update(filter(None, list(map(_heading_of, told))))
    elif part in _LIMITS and (part not in (Part.PROMO, Part.DIALOG) or length(element) <= _LONGEST_POP_UP):
        told = {block for block in _blocks(element) if length(block) <= _LONGEST_LINE and _tells(block, element, part)}
    else:
        return set()
    links = element.select("a[href]")
    if part is Part.SIDEBAR:
        told.update(filter(leads_to_file, links))
    if len(links) > 2:
        links = list(filter(_stands_alone, element.select(_UNLISTED_LINKS))) if part is Part.HEADER else []
    return told | {link for link in links if _announces(text_of(link), part)}


def _stands_alone(link: Element) -> bool:
    """One plain line, unlike the cards of a large menu."""
    return len(list(link.stripped_strings)) == 1 and link.parent is not None and length(link.parent) == length(link)


def reads_like_a_notice(line: Line) -> bool:
    """For a line around the content. A menu's labels are links too, but shorter."""
    if len(line.links) > 1 or (line.links and line.block.closest("li")):
        return False
    if line.is_all_links:
        return _announces(line.text, Part.HEADER)
    text = line.label.removesuffix("".join(line.link_labels))
    return _count_words(text) > 1 and _is_statement(text, Part.HEADER)


def revision_lines_in(element: Element) -> list[Element]:
    """Within the main content, they date the page whatever box they are in."""
    if length(element) > _LONGEST_WIDGET or not phrases.REVISED.search(text_of(element)):
        return []
    blocks = (block for block in element.select("p, li, div, span") if length(block) < _LONGEST_STAMP and prose(block))
    return [block for block in blocks if phrases.is_revision_line(text := text_of(block)) and phrases.DAY.search(text)]


def _is_a_bar(element: Element, outline: Outline) -> bool:
    """Sites put their closures and their sales in the same strip at the top, so its name says nothing."""
    if element.closest("nav, li") or len(element.select("a")) > 2 or not 0 < length(element) <= _LONGEST_POP_UP:
        return False
    return outline.is_above_the_text(element) and outline.spine.isdisjoint(outline.nodes_before(element))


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
    blocks = _blocks(widget) if size <= _LONGEST_WIDGET and prose(widget) >= size * _UNLINKED_SHARE else ()
    return bool(blocks) and fmean(furniture_odds(text_of(block)) for block in blocks) < _SIDEBAR_LIMIT


def _heading_of(widget: Element) -> Element | None:
    before = element_before(widget)
    return before if before and before.matches(HEADINGS) else None


def _blocks(element: Element) -> set[Element]:
    """Those with unlinked words."""
    holders = element.xpath(_UNLINKED)
    assert isinstance(holders, list)
    blocks = (each.closest(_BLOCKS) for each in holders[:_MOST_LINES] if isinstance(each, Element))
    return {block if block and element in block.ancestors else element for block in blocks}


def _tells(block: Element, element: Element, part: Part) -> bool:
    before_link = _words_before_its_link(block, part)
    if not _is_statement(before_link or text_of(block), part):
        return False
    if before_link:
        return not block.closest("li")
    return prose(block) >= length(block) * _UNLINKED_SHARE and (
        block == element or not _explains_a_link(block, element, part)
    )


def _is_statement(text: str, part: Part) -> bool:
    is_pointed = bool(phrases.WARNING.search(text)) or any(map(str.isdecimal, text))
    is_a_sentence_above = part is Part.HEADER and not is_pointed and phrases.is_sentence(text)
    if furniture_odds(text) >= (_SENTENCE_ABOVE_LIMIT if is_a_sentence_above else _LIMITS[part][is_pointed]):
        return False
    return not (phrases.ABOUT_THE_BROWSER.search(text) or phrases.PROMOTION.search(text))


def _count_words(text: str) -> int:
    return len(_WORD.findall(text))


def _words_before_its_link(block: Element, part: Part) -> str | None:
    """As in "The free plan ends in March. Upgrade now". Above the page, they need no full stop."""
    links = block.select("a, button")
    if len(links) != 1 or not (label := text_of(links[0])) or not (text := text_of(block)).endswith(label):
        return None
    rest = text.removesuffix(label).strip()
    return rest if phrases.is_sentence(rest) or (part is Part.HEADER and _count_words(rest) > 1) else None


def _explains_a_link(block: Element, element: Element, part: Part) -> bool:
    """As in a large menu, where the link comes first. Beside many links, it is the menu's neighbour instead."""
    box = next(box for box in block.ancestors if box == element or length(box) > length(block))
    assert isinstance(box, Element)
    is_by_a_link = prose(box) < length(box) * _UNLINKED_SHARE and len(box.select("a")) <= _MOST_LINKS_EXPLAINED
    leads_up_to_it = part is Part.HEADER and _words_before_its_link(box, part)
    return (is_by_a_link and not leads_up_to_it) or block.closest("li:has(a)") is not None


def _announces(label: str, part: Part) -> bool:
    """For a link that stands by itself. In a sidebar, one that reads like news is a teaser."""
    if part is Part.SIDEBAR:
        return bool(VERSION.match(label.removeprefix("v")))
    if _count_words(label) < _WORDS_OF_A_HEADLINE or phrases.PROMOTION.search(label):
        return False
    if part is Part.HEADER and phrases.is_sentence(label):
        return furniture_odds(label) < _SENTENCE_ABOVE_LIMIT
    return furniture_odds(label) < (0 if phrases.WARNING.search(label) else _LIMITS[part][0])
