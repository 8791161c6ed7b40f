"""Chrome that the markup does not name, known by its wording and by its place before or after the content."""

import re
from dataclasses import dataclass, field

from turbohtml import Element, Text

from watcher.extract.chrome import phrases
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import Outline, length
from watcher.extract.html import BLOCKS
from watcher.extract.links import file_name

_HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
_NOT_A_HEADING = 7
_ORNAMENTS = " »«›‹→←↑<>.…:!|·•[]-–+"
_LABEL = 30
_PARAGRAPH = 100
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Line:
    """The text between two block boundaries."""

    block: Element
    rank: int
    in_data: bool
    nodes: list[Text] = field(default_factory=list)
    links: list[Element] = field(default_factory=list)
    text: str = ""
    size: int = 0
    linked: int = 0
    gone: bool = False

    @property
    def is_menu_like(self) -> bool:
        """Nothing but short links to pages."""
        if (
            not self.links
            or self.size - self.linked > 2 + 2 * len(self.links)
            or self.linked > _LABEL * len(self.links)
        ):
            return False
        return not any(file_name(link.attr("href") or "") for link in self.links)


def remove_by_wording(outline: Outline) -> None:
    for sign in outline.body.select(":is(h1, h2, h3, h4, h5, h6, dt) :is(a, span)"):
        if sign.text.strip() in ("#", "¶", "🔗", "[edit]"):
            sign.clear()
    lines = _Lines(outline)
    lines.drop_opening()
    lines.drop_footer()
    lines.drop_sections()
    lines.drop_controls()
    lines.drop_last_headings()


class _Lines:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.lines: list[Line] = []
        self._open: Line | None = None
        self._gather(outline.body, outline.body, _NOT_A_HEADING, None, False)
        for line in self.lines:
            words = "".join([node.data for node in line.nodes]).split()
            line.text, line.size = " ".join(words), sum(map(len, words))
        self.size = sum(line.size for line in self.lines)

    def _gather(self, parent: Element, block: Element, rank: int, link: Element | None, in_data: bool) -> None:
        for node in parent:
            if type(node) is Text:
                if self._open is None:
                    if node.data.isspace():
                        continue
                    self._open = Line(block, rank, in_data)
                    self.lines.append(self._open)
                line = self._open
                line.nodes.append(node)
                if link:
                    line.linked += len("".join(node.data.split()))
                    line.links += [link] * (link not in line.links[-1:])
            elif type(node) is Element:
                tag = node.tag
                if tag in BLOCKS:
                    self._open = None
                    is_data = (
                        in_data or tag == "pre" or (tag == "table" and bool(node.select_one(":scope > * > tr > th")))
                    )
                    self._gather(node, node, _HEADING_RANKS.get(tag, rank), link, is_data)
                    self._open = None
                else:
                    self._gather(node, block, rank, node if tag == "a" and node.attr("href") else link, in_data)

    def drop(self, lines: list[Line], reason: str) -> None:
        for line in lines:
            if not line.gone:
                line.gone = True
                self.outline.drop_text(line.nodes, line.links, reason)

    def drop_opening(self) -> None:
        """Short links above the title are a menu, as are those that open a page that has none."""
        title = next((index for index, line in enumerate(self.lines) if line.rank == 1 and self._is_title(line)), None)
        opening: list[Line] = []
        prose = 0
        for line in self.lines[:title]:
            if line.is_menu_like and not line.in_data and not (_DIGIT.search(line.text) and title is None):
                opening.append(line)
                continue
            prose += line.size
            if (title is None and (line.rank < _NOT_A_HEADING or prose > 60)) or prose > 400:
                break
        if sum(line.size for line in opening) < self.size * (0.3 if title is None else 0.9):
            self.drop(opening, Part.MENU)

    def _is_title(self, line: Line) -> bool:
        return line.block.closest("h1") == self.outline.title

    def drop_footer(self) -> None:
        """A copyright line near the end, with the short lines after it and the links before it."""
        after = 0
        for index in range(len(self.lines) - 1, 0, -1):
            line = self.lines[index]
            if line.size < 300 and not line.in_data and phrases.COPYRIGHT.search(line.text):
                start = index
                while start and self.lines[start - 1].is_menu_like and not _DIGIT.search(self.lines[start - 1].text):
                    start -= 1
                # Links under a heading are a list of the page's own.
                if (
                    self.lines[start - 1].rank < _NOT_A_HEADING
                    or sum(each.size for each in self.lines[start:]) > self.size / 3
                ):
                    start = index
                footer = [each for each in self.lines[start:] if not phrases.REVISED.search(each.text)]
                return self.drop(
                    [each for each in footer if each is line or each.is_menu_like or not _DIGIT.search(each.text)],
                    Part.FOOTER,
                )
            if (after := after + line.size) > min(300, self.size / 4):
                return None
        return None

    def drop_sections(self) -> None:
        """Headings such as "Related posts" after the content, each with what it heads."""
        before = 0
        for index, line in enumerate(self.lines):
            before += (line.size - line.linked) * (not line.gone)
            if line.gone or line.size > 70 or line.in_data or line.rank == 1 or line.linked:
                continue
            label = line.text.strip(_ORNAMENTS)
            for part, pattern in phrases.SECTIONS.items():
                if before > 300 and pattern.fullmatch(label) and (section := self._section(index)):
                    size = sum(each.size for each in section)
                    if size < before * 1.5 and _looks_like(part, section, size):
                        self.drop(section, part)

    def _section(self, index: int) -> list[Line]:
        """Up to the next heading of its rank, within the largest box that it opens."""
        first = self.lines[index]
        box = first.block
        earlier = set(self.lines[index - 1].block.ancestors) | {self.lines[index - 1].block}
        while isinstance(box.parent, Element) and box.parent not in earlier:
            box = box.parent
        opens_box = length(box) > first.size
        if not opens_box and first.rank == _NOT_A_HEADING:
            return [first]
        box = box if opens_box or not isinstance(box.parent, Element) else box.parent
        section = [first]
        for line in self.lines[index + 1 : index + 300]:
            if line.block != box and box not in line.block.ancestors:
                break
            if line.rank <= first.rank < _NOT_A_HEADING and not (opens_box and line.linked):
                break
            section.append(line)
        return section

    def drop_controls(self) -> None:
        for line in self.lines:
            if line.gone or line.in_data or line.rank == 1 or line.size > 400:
                continue
            if line.size > 60:
                if phrases.SMALL_PRINT.search(line.text):
                    self.drop([line], "small print")
                continue
            if any(file_name(link.attr("href") or "") for link in line.links):
                continue
            label = line.text.strip(_ORNAMENTS)
            if line.is_menu_like:
                labels = [" ".join(link.text.split()).strip(_ORNAMENTS) for link in line.links]
                if all(phrases.CONTROL.fullmatch(each) or phrases.SALES_PITCH.fullmatch(each) for each in labels):
                    self.drop([line], Part.CONTROL)
            elif phrases.WIDGET_LABEL.fullmatch(label):
                self.drop([line], Part.CONTROL)
            elif phrases.SMALL_PRINT.search(line.text):
                self.drop([line], "small print")

    def drop_last_headings(self) -> None:
        """Headings at the very end, whose sections were chrome."""
        for line in reversed(self.lines):
            if line.gone:
                continue
            if line.rank in (1, _NOT_A_HEADING) or line.linked or _DIGIT.search(line.text) or self.size < 1000:
                return
            if line.size < 60:
                self.drop([line], "heading with nothing under it")


def _looks_like(part: Part, section: list[Line], size: int) -> bool:
    if any(file_name(link.attr("href") or "") for line in section for link in line.links):
        return False
    if part is Part.RELATED:
        return len(section) == 1 or any(line.linked for line in section) or size < 200
    return size < (800 if part is Part.AUTHOR else 400)
