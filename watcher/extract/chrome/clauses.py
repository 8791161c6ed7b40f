"""Sections of a text that look like chrome: a policy's clause on advertising, a list after its introduction."""

from itertools import islice

from turbohtml import Element

from watcher.extract.chrome.outline import (
    FIELDS,
    Outline,
    element_after,
    element_before,
    is_in_sentence,
    length,
    prose,
    text_of,
)
from watcher.extract.phrasing import furniture_odds

_OPENERS = "summary, [aria-controls], [aria-expanded]"
_OF_A_WIDGET = f"{FIELDS}, form, img, iframe, ins, button:not({_OPENERS})"
_A_SENTENCE, _SHORTEST_SECTION, _LONGEST_PASSAGE = 20, 60, 3000
# Odds of being furniture.
_AN_APPEAL = 1
_LEVELS, _NEIGHBOURS = 10, 8


def is_a_clause(element: Element, outline: Outline) -> bool:
    """It only states something, and stands among sections like it."""
    if element.select_one(_OF_A_WIDGET):
        return False
    introduces_a_list = any(text_of(each).endswith(":") for each in element.select("p:has(+ ul, + ol)"))
    # Its wrappers, one of which may add its heading.
    room = length(element) + _SHORTEST_SECTION
    around = (box for box in islice(outline.path_to(element), _LEVELS) if box not in outline.spine)
    boxes = (box for box in around if isinstance(box, Element) and length(box) < room)
    return (_ends_in_a_sentence(element) or introduces_a_list) and any(
        _is_among_sections(box, outline) for box in boxes
    )


def is_a_passage(element: Element) -> bool:
    """Sentences with nothing to work, whose links are part of them and stay on the site."""
    if length(element) > _LONGEST_PASSAGE or element.select_one(f"{_OF_A_WIDGET}, a:is([href*=':'], [href^='#'])"):
        return False
    written = (each for each in element.select("p, li") if prose(each) > max(_A_SENTENCE, length(each) / 2))
    states = any(furniture_odds(text_of(each)) < _AN_APPEAL for each in written)
    return states and all(map(is_in_sentence, element.select("a")))


def opens_a_text(button: Element) -> bool:
    """As the heading of a folded section does."""
    after = (each for node in (button, button.parent) if node for each in islice(node.next_siblings, 2))
    return any(isinstance(each, Element) and _ends_in_a_sentence(each) for each in after)


def is_a_further_section(box: Element) -> bool:
    """It has the class of a neighbour that holds sentences, and neither opens nor ends the page, as its menus do."""
    before, after = element_before(box), element_after(box)
    if not (before and after and box.attr("class")):
        return False
    return any(each.attr("class") == box.attr("class") and _ends_in_a_sentence(each) for each in (before, after))


def _is_among_sections(box: Element, outline: Outline) -> bool:
    if box.parent == outline.body:
        return False
    near = (each for side in (box.previous_siblings, box.next_siblings) for each in islice(side, _NEIGHBOURS))
    alike = (each for each in near if isinstance(each, Element) and each.tag == box.tag and each not in outline.spine)
    return sum(prose(each) > _SHORTEST_SECTION and _ends_in_a_sentence(each) for each in alike) > 1


def _ends_in_a_sentence(element: Element) -> bool:
    return text_of(element).endswith((".", "。")) and prose(element) > length(element) / 2
