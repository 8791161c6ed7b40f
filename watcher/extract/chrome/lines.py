"""A page as a flat list of lines and the boxes around them, for what goes by wording and place."""

import re
from collections.abc import Iterable

from msgspec import Struct
from turbohtml import Element, Text

from watcher.extract.chrome.outline import Outline
from watcher.extract.html import BLOCKS, HEADING_LEVELS
from watcher.extract.links import leads_to_file

NOT_A_HEADING = 7
_ORNAMENTS = " »«›‹→←↑<>.…:!|·•[]-–+"
_LONGEST_MENU_LABEL = 30
_ITEMS = frozenset("li dt dd td th".split())
_DIGIT = re.compile(r"\d")


class Line(Struct, eq=False, gc=False):
    """The text between two block boundaries."""

    block: Element
    rank: int
    # In code, or in a table with headers.
    in_data: bool
    nodes: list[Text]
    links: list[Element]
    text: str = ""
    size: int = 0
    linked: int = 0
    # Why it was left out, if it was.
    gone: str = ""
    # The most that the layout model made of any box around it.
    layout_odds: float = -9

    @property
    def is_heading(self) -> bool:
        return self.rank < NOT_A_HEADING

    @property
    def is_all_links(self) -> bool:
        return bool(self.links) and self.size - self.linked <= 2 + 2 * len(self.links) and not self.links_files

    @property
    def is_menu_like(self) -> bool:
        return self.linked <= _LONGEST_MENU_LABEL * len(self.links) and self.is_all_links

    @property
    def links_files(self) -> bool:
        return any(map(leads_to_file, self.links))

    @property
    def has_digits(self) -> bool:
        return _DIGIT.search(self.text) is not None

    @property
    def label(self) -> str:
        return self.text.strip(_ORNAMENTS)

    def is_among(self, elements: set[Element]) -> bool:
        return bool(elements) and (self.block in elements or not elements.isdisjoint(self.links))

    @property
    def link_labels(self) -> list[str]:
        return [" ".join(link.text.split()).strip(_ORNAMENTS) for link in self.links]


# Lines to drop, and why.
Finding = tuple[Iterable[Line], str]


class Box(Struct, eq=False, gc=False):
    """The blocks that hold just these lines, from the innermost to the outermost."""

    blocks: list[Element]
    start: int
    stop: int
    children: list["Box"]

    @property
    def signature(self) -> tuple[str, str | None]:
        return (self.blocks[-1].tag, self.blocks[-1].attr("class")) if self.blocks else ("", None)


def lines_of(outline: Outline) -> tuple[list[Line], Box]:
    """The lines and the box around them all. A block that was dropped leaves a line that is gone."""
    # Most elements only style their text, and the parser unwraps them far quicker than we could walk them.
    body = outline.body.strip_tags(":is(span, code, em, strong, b, i, font):not([data-cfemail])")
    body.normalize()
    lines: list[Line] = []
    line: Line | None = None
    boxes: list[Box] = []

    def gather(parent: Element, block: Element, rank: int, link: Element | None, in_data: bool) -> None:
        nonlocal line
        for node in parent:
            if type(node) is Text:
                if line is None:
                    if node.data.isspace():
                        continue
                    lines.append(line := Line(block, rank, in_data, [], []))
                line.nodes.append(node)
                if link and (linked := len("".join(node.data.split()))):
                    line.linked += linked
                    line.links += [link] * (link not in line.links[-1:])
            elif type(node) is Element:
                tag = node.tag
                if tag in BLOCKS:
                    line, start, first_child = None, len(lines), len(boxes)
                    is_data = tag == "pre" or (tag == "table" and bool(node.select_one(":scope > * > tr > th")))
                    gather(node, node, HEADING_LEVELS.get(tag, rank), link, in_data or is_data)
                    line = None
                    if len(lines) == start and (dropped := outline.dropped.get(node)):
                        lines.append(Line(node, rank, in_data, [], [], text=dropped.text, gone=dropped.reason))
                    # Most blocks are single items, which are never judged by themselves.
                    stop = len(lines)
                    if stop == start or (stop == start + 1 and tag in _ITEMS):
                        continue
                    if len(boxes) > first_child and (last := boxes[-1]).start == start and last.stop == stop:
                        last.blocks.append(node)
                    else:
                        boxes[first_child:] = [Box([node], start, stop, boxes[first_child:])]
                else:
                    gather(node, block, rank, node if tag == "a" and node.attr("href") else link, in_data)

    gather(body, body, NOT_A_HEADING, None, False)
    for each in lines:
        each.text = text = " ".join((each.text or "".join([node.data for node in each.nodes])).split())
        each.size = len(text) - text.count(" ")
    return lines, Box([body], 0, len(lines), boxes)


def size_of(lines: Iterable[Line]) -> int:
    return sum(line.size for line in lines)


def title_at(lines: list[Line], outline: Outline) -> int | None:
    places = (at for at, line in enumerate(lines) if line.rank == 1 and line.block.closest("h1") == outline.title)
    return next(places, None)


def drop_lines(lines: Iterable[Line], reason: str, outline: Outline) -> None:
    for line in lines:
        if not line.gone:
            line.gone = reason
            outline.drop_text(line.nodes, line.links, reason)
