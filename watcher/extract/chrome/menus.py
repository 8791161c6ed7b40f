"""Large menus that explain their links, and so have too many words to pass for menus elsewhere."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from turbohtml import Element

from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.lines import Finding, Line
from watcher.extract.chrome.names import Part, part_of

_FEWEST_ITEMS = 6
_PRICE_OR_DATE = re.compile(r"[$€£¥]|\d[./:-]\d|\d\W+\w*\W*(?:19|20)\d\d|^\W*\d+\W*$")


def explained_menu(layout: Layout) -> Iterator[Finding]:
    """Above the content, many short links that each have a few words under them."""
    top = layout.lines[: layout.core.start if layout.title is None else layout.title]
    items = [(link, words) for link, words in pairwise(top) if _is_menu_item(link) and _explains(words)]
    # A list of members looks the same, so it must also be called a menu, or stand clear of a real text.
    is_clear = len(top) <= layout.core.start + 2 and layout.paragraphs.of(layout.core) > layout.size.total / 2
    if len(items) >= _FEWEST_ITEMS and (is_clear or _is_called_a_menu(items[0][1].block)):
        last = items[-1][1]
        end = next(at for at, line in enumerate(top) if line is last)
        yield [*(words for _, words in items), *filter(_is_menu_item, top[:end])], Part.MENU


def _is_called_a_menu(block: Element) -> bool:
    boxes = (box for box in islice(block.ancestors, 6) if isinstance(box, Element) and not box.select_one("h1"))
    return any(part_of(box)[0] in (Part.MENU, Part.HEADER) for box in boxes)


def _is_menu_item(line: Line) -> bool:
    is_link = line.size <= 40 if line.gone else line.is_menu_like and not line.is_heading
    return is_link and not line.block.closest("main, article")


def _explains(line: Line) -> bool:
    return not (line.gone or line.links or line.is_heading or _PRICE_OR_DATE.search(line.text)) and line.size < 120
