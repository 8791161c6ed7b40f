"""Notices, which sites put in any bar, pop-up or footer. The same boxes hold promotions, so only the words can tell."""

import re
from itertools import islice

from turbohtml import Element, Node

from watcher.extract.chrome import phrases
from watcher.extract.chrome.blocks import blocks_with_words
from watcher.extract.chrome.lines import Line
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import Outline, element_after, element_before, length, prose, text_of
from watcher.extract.phrasing import KNOWN_LANGUAGE, furniture_odds, notice_odds, share_known

_MAY_HOLD_ONE = frozenset(
    Part[name] for name in "HEADER FOOTER SIDEBAR MENU OUTSIDE PROMO DIALOG OVERLAY AUXILIARY".split()
)
# The log odds that a line needs, by its words, since a short label may be taken for anything.
_ODDS_OF_A_LABEL = {2: 3, 3: 2, 4: 1}
_ODDS_OF_A_SENTENCE = -1
# How much more: for a link, which may be a teaser, and for what is hidden or brings more text with it.
_IN_DOUBT, _PLAIN = 1, 2
_MORE_IN_A_PART = {Part.MENU: _IN_DOUBT, Part.FOOTER: _PLAIN}
_LONGEST, _OPENING = 1000, 300
_MOST_LINKS, _DEPTH_OF_A_CARD, _STRINGS_OF_A_CARD = 40, 3, 8
_TICKER_LINK = ":is(marquee, [class*=marquee i], [class*=ticker i]) a[href]"
_UNLISTED_LINK = "a[href]:not(nav *, li *)"
# Chinese, Japanese and Thai have no spaces, and about one word to three or five signs.
_WORD = re.compile(r"[\u3040-\u9fff]{1,3}|[\u0e00-\u0e7f]{1,5}|\w[^\s\u3040-\u9fff]*")


def notices_in(element: Element, part: Part, outline: Outline) -> set[Element]:
    """The blocks and links of a part of the chrome that are notices. A pop-up that has one is all about it."""
    if part not in _MAY_HOLD_ONE:
        return set()
    blocks = blocks_with_words(element)
    more_odds = _MORE_IN_A_PART.get(part, 0)
    if part is Part.DIALOG and length(element) <= _LONGEST and any(map(holds_a_plain_notice, blocks)):
        return {block for block in blocks if block.tag != "label"}
    return {block for block in blocks if _holds_a_notice(block, more_odds)} | _linked_notices_in(element, part, outline)


def holds_a_plain_notice(block: Element) -> bool:
    return _holds_a_notice(block, _PLAIN)


def reads_like_a_notice(line: Line, *, is_above: bool) -> bool:
    if len(line.links) > 1 or line.in_data or (line.links and line.block.closest("li")):
        return False
    if line.is_all_links:
        return is_above and _is_a_notice(line.text, _IN_DOUBT)
    return _is_a_notice(message_of(line))


def message_of(line: Line) -> str:
    return _without_last_link(line.text, line.links)


def _is_a_notice(text: str, more_odds: float = 0) -> bool:
    text = text[:_OPENING] if len(text) <= _LONGEST else ""
    if (words := _count_words(text)) < min(_ODDS_OF_A_LABEL):
        return False
    if notice_odds(text) <= _ODDS_OF_A_LABEL.get(words, _ODDS_OF_A_SENTENCE) + more_odds:
        return False
    sells = phrases.PROMOTION.search(text) and not phrases.WARNING.search(text)
    return not sells and furniture_odds(text) < 0 and share_known(text) > KNOWN_LANGUAGE


def _holds_a_notice(block: Element, more_odds: float) -> bool:
    if block.tag == "label" or length(block) > _LONGEST or block.closest("li:has(a)"):
        return False
    controls = block.select("a, button")
    message = _without_last_link(text_of(block), controls)
    return len(controls) <= 2 and _is_a_notice(message, more_odds) and not _is_in_a_card(block)


def _linked_notices_in(element: Element, part: Part, outline: Outline) -> set[Element]:
    """Only in a bar or a ticker. Anywhere else, a link that reads like a notice is a teaser."""
    unlisted = [element] if element.matches(_UNLISTED_LINK) else element.select(_UNLISTED_LINK)
    alone = filter(_stands_alone, unlisted[:_MOST_LINKS] if part is Part.HEADER or len(unlisted) <= 2 else [])
    links = [*alone, *element.select(_TICKER_LINK)[:_MOST_LINKS]]
    notices = {link for link in links if _is_a_notice(text_of(link), _IN_DOUBT)}
    return notices if notices and (part is Part.HEADER or _is_at_an_edge(element, part, outline)) else set()


def _stands_alone(link: Element) -> bool:
    """One plain line, unlike the cards of a large menu."""
    return link.parent is not None and _has_few_strings(link.parent, 1)


def _is_at_an_edge(element: Element, part: Part, outline: Outline) -> bool:
    """A bar that is pinned to the screen often comes last in the source."""
    if outline.spine.isdisjoint(outline.nodes_before(element)):
        return outline.is_above_the_text(element)
    return part not in (Part.FOOTER, Part.SIDEBAR, Part.MENU) and not outline.prose_after(element, 1)


def _is_in_a_card(block: Element) -> bool:
    """The words under a link, in a row of such items, describe another page."""
    cards = (box for box in islice(block.ancestors, _DEPTH_OF_A_CARD) if isinstance(box, Element) and _is_a_card(box))
    return any(each and _is_a_card(each) for card in cards for each in (element_before(card), element_after(card)))


def _is_a_card(box: Element) -> bool:
    if not (_has_few_strings(box, _STRINGS_OF_A_CARD) and prose(box)):
        return False
    label = next(filter(None, map(text_of, box.select("a[href]"))), None)
    return label is not None and text_of(box).startswith(label)


def _has_few_strings(box: Node, most: int) -> bool:
    """Without reading all of a box that may be the whole page."""
    return len(list(islice(box.stripped_strings, most + 1))) <= most


def _without_last_link(text: str, links: list[Element]) -> str:
    """As in "The free plan ends in March. Upgrade now", where the link would suit a sale as well."""
    if not (links and (label := text_of(links[-1]))):
        return text
    before, _, after = map(str.strip, text.rpartition(label))
    return before if _count_words(before) > 1 and not _count_words(after) else text


def _count_words(text: str) -> int:
    return len(_WORD.findall(text))
