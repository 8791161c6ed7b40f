"""What is left of a page as a flat list of lines, for the rules that go by wording and place."""

from dataclasses import dataclass, field

from turbohtml import Element, Text

from watcher.extract.html import BLOCKS, HEADING_LEVELS
from watcher.extract.links import file_name

NOT_A_HEADING = 7
_ORNAMENTS = " »«›‹→←↑<>.…:!|·•[]-–+"
_LONGEST_MENU_LABEL = 30


@dataclass(slots=True)
class Line:
    """The text between two block boundaries."""

    block: Element
    rank: int
    # In code, or in a table with headers.
    in_data: bool
    nodes: list[Text] = field(default_factory=list)
    links: list[Element] = field(default_factory=list)
    text: str = ""
    size: int = 0
    linked: int = 0
    gone: bool = False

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
        return any(file_name(link.attr("href") or "") for link in self.links)

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdecimal, self.text))

    @property
    def label(self) -> str:
        return self.text.strip(_ORNAMENTS)

    @property
    def link_labels(self) -> list[str]:
        return [" ".join(link.text.split()).strip(_ORNAMENTS) for link in self.links]


def lines_of(body: Element) -> list[Line]:
    lines: list[Line] = []
    line: Line | None = None

    def gather(parent: Element, block: Element, rank: int, link: Element | None, in_data: bool) -> None:
        nonlocal line
        for node in parent:
            if type(node) is Text:
                if line is None:
                    if node.data.isspace():
                        continue
                    lines.append(line := Line(block, rank, in_data))
                line.nodes.append(node)
                if link and (linked := len("".join(node.data.split()))):
                    line.linked += linked
                    line.links += [link] * (link not in line.links[-1:])
            elif type(node) is Element:
                tag = node.tag
                if tag in BLOCKS:
                    line = None
                    is_data = tag == "pre" or (tag == "table" and bool(node.select_one(":scope > * > tr > th")))
                    gather(node, node, HEADING_LEVELS.get(tag, rank), link, in_data or is_data)
                    line = None
                else:
                    gather(node, block, rank, node if tag == "a" and node.attr("href") else link, in_data)

    gather(body, body, NOT_A_HEADING, None, False)
    for each in lines:
        words = "".join([node.data for node in each.nodes]).split()
        each.text, each.size = " ".join(words), sum(map(len, words))
    return lines
