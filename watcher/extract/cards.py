"""Puts cards, tags and rows in a fixed order, to tell a page that was only shuffled from one that changed."""

import re
from itertools import groupby

from turbohtml import Element, Text

from watcher.extract.chrome.outline import length

# Anything longer is a section of a text, whose place means something.
_LONGEST_CARD = 500
_FEWEST_CARDS, _LONGEST_TAG = 3, 40
_TAG = re.compile(r"(?<![a-z])(?:tag|chip|pill|keyword|logo|rounded-full)(?![a-z])", re.IGNORECASE)
_RUNNING_TEXT = frozenset("p h1 h2 h3 h4 h5 h6 dt dd td th span pre".split())


def sort_cards(body: Element) -> None:
    """Cards are neighbours with the same tag and make-up, each of which is a tag or more than one bare line."""
    for parent in reversed([body, *body.select(":has(> * + *):not(ol, pre, pre *)")]):
        children = [node for node in parent if type(node) is Element or (type(node) is Text and node.data.strip())]
        for shape, neighbours in groupby(children, key=_shape):
            cards = list(neighbours) if shape else []
            # Boxes that repeat each other are cells, such as "open" under each weekday.
            if len(cards) == len(set(map(_words, cards))) >= _FEWEST_CARDS:
                cards[0].insert_before(place := Text(" "))
                for card in sorted(cards, key=_words):
                    place.insert_before(card)


def _words(card: Element | Text) -> str:
    return "".join(card.text.split())


def _shape(node: Element | Text) -> tuple[str, ...]:
    if isinstance(node, Text) or length(node) > _LONGEST_CARD:
        return ()
    if (name := _TAG.search(node.attr("class") or "")) and length(node) < _LONGEST_TAG and not node.closest("code"):
        return node.tag, name[0]
    if node.tag in _RUNNING_TEXT:
        return ()
    if node.select_one("th + th") or sum(1 for _ in node.stripped_strings) + bool(node.select_one("img")) < 2:
        return ()
    # A row's classes, and a card's later ones, often tell its place, as in "card odd first".
    classes = [] if node.tag == "tr" else (node.attr("class") or "").split()
    return node.tag, *classes[:1]
