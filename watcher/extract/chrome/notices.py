"""Notices, which sites put in any bar, pop-up or footer. The same boxes hold promotions, so only the words can tell."""

import re
from itertools import islice

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.lines import Line
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import Outline, element_after, element_before, length, prose, text_of
from watcher.extract.html import BLOCKS
from watcher.extract.phrasing import KNOWN_LANGUAGE, furniture_odds, notice_odds, share_known

_MAY_HOLD_ONE = frozenset(
    Part[name] for name in "HEADER FOOTER SIDEBAR MENU OUTSIDE PROMO DIALOG OVERLAY AUXILIARY".split()
)
# The log odds that a line needs, by its words, since a short label may be taken for anything.
_ODDS_OF_A_LABEL = {2: 3, 3: 2, 4: 1}
_ODDS_OF_A_SENTENCE = -1
# For a link, which may be a teaser, and in a footer, which is full of small print.
_IN_DOUBT = 1
_LONGEST = 300
_MOST_BLOCKS, _DEPTH_OF_A_CARD = 40, 3
_BLOCKS = ", ".join([*BLOCKS, "label"])
_WITH_WORDS = "descendant-or-self::*[text()[string-length(normalize-space()) > 5]]"
_UNLINKED = f"{_WITH_WORDS}[not(ancestor-or-self::*[self::a or self::button or self::nav or self::select])]"
_UNLISTED_LINK = "a[href]:not(nav *, li *)"
# Chinese, Japanese and Thai have no spaces, and about one word to three or five signs.
_WORD = re.compile(r"[\u3040-\u9fff]{1,3}|[\u0e00-\u0e7f]{1,5}|\w[^\s\u3040-\u9fff]*")


def notices_in(element: Element, part: Part, outline: Outline) -> set[Element]:
    """Blocks, and above the page links too. Anywhere else, a link that reads like a notice is a teaser."""
    if part not in _MAY_HOLD_ONE or element.tag == "nav":
        return set()
    notices = {block for block in blocks_with_words(element) if _holds_a_notice(block, part)}
    links = [element] if element.matches(_UNLISTED_LINK) else element.select(_UNLISTED_LINK)
    if part is Part.HEADER or len(links) <= 2:
        links = list(filter(_is_a_linked_notice, links[:_MOST_BLOCKS]))
        notices.update(links if links and (part is Part.HEADER or _is_above_the_page(element, outline)) else ())
    return notices


def reads_like_a_notice(line: Line, *, is_above: bool) -> bool:
    if len(line.links) > 1 or line.in_data or (line.links and line.block.closest("li")):
        return False
    if line.is_all_links:
        return is_above and _is_a_notice(line.text, _IN_DOUBT)
    return _is_a_notice(message_of(line))


def message_of(line: Line) -> str:
    return _without_last_link(line.text, line.links)


def blocks_with_words(element: Element) -> set[Element]:
    """The boxes of its lines that have unlinked words."""
    holders = element.xpath(_UNLINKED)
    assert isinstance(holders, list)
    return {_box_of_line(each, element) for each in holders[:_MOST_BLOCKS] if isinstance(each, Element)}


def _box_of_line(holder: Element, element: Element) -> Element:
    while holder != element and holder.tag not in BLOCKS and holder.tag != "label":
        parent = holder.parent
        if not isinstance(parent, Element) or parent.select_one(_BLOCKS):
            break
        holder = parent
    return holder


def _is_a_notice(text: str, more_odds: float = 0) -> bool:
    if len(text) > _LONGEST or (words := _count_words(text)) < min(_ODDS_OF_A_LABEL):
        return False
    if notice_odds(text) <= _ODDS_OF_A_LABEL.get(words, _ODDS_OF_A_SENTENCE) + more_odds:
        return False
    sells = phrases.PROMOTION.search(text) and not phrases.WARNING.search(text)
    return not sells and furniture_odds(text) < 0 and share_known(text) >= KNOWN_LANGUAGE


def _holds_a_notice(block: Element, part: Part) -> bool:
    if block.tag == "label" or length(block) > _LONGEST or block.closest("li:has(a)"):
        return False
    controls = block.select("a, button")
    message = _without_last_link(text_of(block), controls)
    more_odds = _IN_DOUBT if part is Part.FOOTER else 0
    return len(controls) <= 2 and _is_a_notice(message, more_odds) and not _is_in_a_card(block)


def _is_a_linked_notice(link: Element) -> bool:
    """One plain line by itself, unlike the cards of a large menu."""
    stands_alone = len(list(link.stripped_strings)) == 1 and link.parent and length(link.parent) == length(link)
    return bool(stands_alone) and _is_a_notice(text_of(link), _IN_DOUBT)


def _is_above_the_page(element: Element, outline: Outline) -> bool:
    return outline.is_above_the_text(element) and outline.spine.isdisjoint(outline.nodes_before(element))


def _is_in_a_card(block: Element) -> bool:
    """The words under a link, in a row of such items, describe another page."""
    cards = (box for box in islice(block.ancestors, _DEPTH_OF_A_CARD) if isinstance(box, Element) and _is_a_card(box))
    return any(each and _is_a_card(each) for card in cards for each in (element_before(card), element_after(card)))


def _is_a_card(box: Element) -> bool:
    if not 0 < prose(box) <= length(box) < 2 * _LONGEST:
        return False
    label = next(filter(None, map(text_of, box.select("a[href]"))), None)
    return label is not None and text_of(box).startswith(label)


def _without_last_link(text: str, links: list[Element]) -> str:
    """As in "The free plan ends in March. Upgrade now", where the link would suit a sale as well."""
    if not (links and (label := text_of(links[-1]))):
        return text
    before, _, after = map(str.strip, text.rpartition(label))
    return before if _count_words(before) > 1 and not _count_words(after) else text


def _count_words(text: str) -> int:
    return len(_WORD.findall(text))
