"""A card whose only link was a "Read more" keeps that link on its heading, so that a new target is seen."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import islice

from turbohtml import Element

from watcher.extract.chrome.outline import HEADINGS, Outline, length

_LEVELS, _LONGEST_CARD, _MOST_NEIGHBOURS = 6, 600, 4


def link_headings(outline: Outline) -> None:
    targets: defaultdict[Element, set[str]] = defaultdict(set)
    # Thousands of controls may share one box.
    headings_in = cache(_headings_if_unlinked)
    for place, target in outline.controls_linked:
        if "/" in target and (heading := _heading_of_card(place, headings_in)):
            targets[heading].add(target)
    for heading, (target, *others) in targets.items():
        if not others:
            link = Element("a", {"href": target})
            link.extend(list(heading))
            heading.append(link)


def _headings_if_unlinked(box: Element) -> list[Element] | None:
    """`None` for a box that is too large for a card, or still has a link."""
    if length(box) > _LONGEST_CARD or any(link.text.strip() for link in box.select("a[href]")):
        return None
    return box.select(HEADINGS)


def _heading_of_card(place: Element, headings_in: Callable[[Element], list[Element] | None]) -> Element | None:
    for box in islice((place, *place.ancestors), _LEVELS):
        if not isinstance(box, Element) or (headings := headings_in(box)) is None or len(headings) > 1:
            break
        if headings and headings[0].tag != "h1" and not headings[0].closest("a") and _has_a_twin(box):
            return headings[0] if headings[0].text.strip() else None
    return None


def _has_a_twin(card: Element) -> bool:
    for side in (card.previous_siblings, card.next_siblings):
        others = (each for each in islice(side, _MOST_NEIGHBOURS) if isinstance(each, Element))
        if any(each.tag == card.tag and each.select_one(HEADINGS) for each in others):
            return True
    return False
