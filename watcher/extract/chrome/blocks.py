"""Finds the words of a part that are in no link or control, before the page has been split into lines."""

from turbohtml import Element

from watcher.extract.html import BLOCKS

_MOST = 40
_BLOCKS = ", ".join([*BLOCKS, "label"])
_WITH_WORDS = "descendant-or-self::*[text()[string-length(normalize-space()) > 5]]"
_UNLINKED = f"{_WITH_WORDS}[not(ancestor-or-self::*[self::a or self::button or self::select])]"


def blocks_with_words(element: Element) -> list[Element]:
    """The box of each such line, in order."""
    holders = element.xpath(_UNLINKED)
    assert isinstance(holders, list)
    return list(dict.fromkeys(_box_of_line(each, element) for each in holders[:_MOST] if isinstance(each, Element)))


def _box_of_line(holder: Element, element: Element) -> Element:
    while holder != element and holder.tag not in BLOCKS and holder.tag != "label":
        parent = holder.parent
        if not isinstance(parent, Element) or parent.select_one(_BLOCKS):
            break
        holder = parent
    return holder
