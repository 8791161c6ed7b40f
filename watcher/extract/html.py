"""An HTML tree to Markdown."""

import re
from collections.abc import Iterable
from itertools import count

from turbohtml import Element, Node, Text

from watcher.extract import markdown
from watcher.extract.grid import grid_of
from watcher.extract.inline import Run
from watcher.extract.links import Links, file_offered, unprotected
from watcher.extract.pictures import is_small, leads_to_photo, source_of

BLOCKS = frozenset(
    """
    address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section summary table tbody
    td textarea tfoot th thead title tr ul xmp
    """.split()
)
HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = frozenset("head script style template svg datalist noembed noframes rp rt annotation audio video".split())
_STRUCK_TAGS = ("del", "s", "strike")
# As a server's list of files has them.
_FILE_ICON = re.compile(r"\[(?:[A-Z]{3}|PARENTDIR| *)\]|(?i:(?:(?:pdf|file|word|excel|external link) )?icon)")
_LIST_ITEM = re.compile(r"- |\d+\. ")
# Deeper lists and quotations are written flat.
_DEEPEST = 8


def to_blocks(nodes: Iterable[Node], links: Links, *, bare_images: bool = False) -> list[str]:
    """`bare_images` keeps the images that have no description, too."""
    writer = _Writer(links, bare_images)
    for node in nodes:
        writer.write([node] if isinstance(node, Element | Text) else node)
        writer.end_block()
    return [block for block in writer.blocks if block]


class _Writer:
    """Takes one stack frame for most levels of the tree, since the parser allows 512 of them."""

    def __init__(self, links: Links, bare_images: bool) -> None:
        self.links, self.bare_images = links, bare_images
        self.blocks: list[str] = []
        self.run = Run()
        self.on_one_line = False
        self.depth = 0

    def write(self, nodes: Iterable[Node]) -> None:
        run = self.run
        pieces = run.pieces
        for node in nodes:
            if type(node) is Text:
                pieces.append(node.data)
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            if tag in BLOCKS:
                self.end_block()
                if tag == "div" or tag == "p" or self.on_one_line or not self._write_structure(node, tag):
                    self.write(node)
                    self.end_block()
            elif tag == "a" and not run.link and (target := self.links.resolve(node.attr("href") or "")):
                if leads_to_photo(target) and (description := _description_of_thumbnail(node)):
                    run.image(description, target)
                    continue
                span = run.open(target)
                self.write(node)
                run.close("" if span.written or node.text.strip() else self._label_of(node, target))
            elif tag == "img":
                self._image(node)
            elif tag in ("frame", "iframe"):
                self._frame(node)
            elif code := node.attr("data-cfemail"):
                pieces.append(markdown.tidy(unprotected(code)))
            elif tag in _STRUCK_TAGS and not run.struck:
                run.open(None)
                self.write(node)
                run.close()
            elif tag == "button":
                pieces.append(" ")
                self.write(node)
                pieces.append(" ")
            elif tag == "input":
                if node.attr("type") in ("submit", "button"):
                    pieces.append(f" {node.attr('value') or ''} ")
            elif tag not in _UNSEEN:
                # Run together, $19<sup>99</sup> would be another number.
                if tag == "sup" and pieces and pieces[-1][-1:].isdecimal() and node.text.lstrip("-−+")[:1].isdecimal():
                    pieces.append("^")
                self.write(node)

    def end_block(self) -> None:
        if self.on_one_line:
            self.run.pieces.append(" ")
        elif self.run.pieces and (text := self.run.take()):
            self.blocks.append(text)

    def _write_structure(self, element: Element, tag: str) -> bool:
        """False if the element is no more than a box around its contents."""
        if tag in HEADING_LEVELS:
            # A heading that is never closed takes in the paragraphs after it.
            if (self.depth and HEADING_LEVELS[tag] > 2) or len(element.text.split()) > 60:
                return False
            if text := self._line(element):
                self.blocks.append(markdown.heading(HEADING_LEVELS[tag], text))
        elif tag in ("pre", "xmp"):
            # Directory listings are links in a <pre>.
            if any(self.links.resolve(link.attr("href") or "") for link in element.select("a")):
                self._write_lines(element)
            else:
                self.blocks.append(markdown.fenced(_preformatted(element)))
        elif tag == "table":
            return self._write_table(element)
        elif self.depth >= _DEEPEST:
            return False
        elif tag in ("ul", "ol", "menu", "dir"):
            self._write_list(element, element)
        elif tag == "blockquote":
            for block in self._inside([element], as_box=True):
                self.blocks.append(block if _stands_alone(block) else "> " + block.replace("\n", "\n> "))
        else:
            return False
        return True

    def _inside(self, nodes: Iterable[Node], *, as_box: bool = False) -> list[str]:
        outer, self.blocks = self.blocks, []
        self.depth += 1
        self.write((child for node in nodes for child in node) if as_box else nodes)
        self.end_block()
        self.depth -= 1
        inner, self.blocks = self.blocks, outer
        return [block for block in inner if block]

    def _line(self, element: Element) -> str:
        self.on_one_line = True
        self.write(element)
        self.on_one_line = False
        return self.run.take(one_line=True)

    def _write_list(self, element: Element, children: Iterable[Node]) -> None:
        # Every item has the first one's number, so that an insertion changes one line.
        start = element.attr("start") or ""
        marker = "- " if element.tag != "ol" else f"{start if re.fullmatch('[0-9]{1,2}', start) else 1}. "
        # A longer marker would need a deeper indent, so such numbers are written as text.
        numbers = count(int(start)) if element.tag == "ol" and re.fullmatch("[0-9]{3,9}", start) else None
        items: list[str] = []
        for child in children:
            if type(child) is Text and child.data.isspace():
                continue
            is_item = isinstance(child, Element) and child.tag in ("li", "td")
            blocks = self._inside([child], as_box=is_item)
            if any(map(_stands_alone, blocks)):
                self.blocks += ["\n".join(items), *blocks]
                items = []
            elif blocks and _LIST_ITEM.match(blocks[0]):
                items += [f"    {_indented(block)}" if items else block for block in blocks]
            elif blocks:
                items.append((f"- {next(numbers)}\\. " if numbers else marker) + _indented("\n".join(blocks)))
        self.blocks.append("\n".join(items))

    def _write_table(self, table: Element) -> bool:
        if table.attr("role") == "presentation" or table.select_one("table, h1, pre"):
            return False
        rows = [row.select("td, th") for row in table.select("tr")]
        if len(rows) < 2 or max(map(len, rows)) < 2:
            return False
        if not table.select_one("th") and any(len(cell.select("p, li, br, h2")) > 8 for cell in table.select("td")):
            return False
        self.write(table.select("caption"))
        if self.depth < _DEEPEST and _is_grid_of_cards(table):
            self._write_list(table, table.select("td"))
            return True
        lines = [cells for cells in grid_of(rows, self._line) if any(cells)]
        if lines:
            self.blocks.append(markdown.table(lines))
        return True

    def _write_lines(self, element: Element) -> None:
        for node in element:
            if isinstance(node, Text):
                *lines, rest = node.data.split("\n")
                for line in lines:
                    self.run.pieces.append(line)
                    self.end_block()
                self.run.pieces.append(rest)
            elif isinstance(node, Element) and node.tag == "code":
                self._write_lines(node)
            else:
                self.write([node])
        self.end_block()

    def _image(self, image: Element) -> None:
        description = markdown.tidy(image.attr("alt") or "")
        if self.run.link or not (description or self.bare_images):
            return
        if _FILE_ICON.fullmatch(description):
            return
        target = self.links.resolve(source_of(image))
        if target and (self.on_one_line or not is_small(image)):
            self.run.image(description, target)

    def _frame(self, frame: Element) -> None:
        if self.bare_images and not self.run.link and (target := self.links.resolve(frame.attr("src") or "")):
            self.run.open(target)
            self.run.close(frame.attr("title") or frame.attr("name") or "Frame")

    def _label_of(self, link: Element, target: str) -> str:
        """For a link that shows no text. Most are logos, icons and banners, and are left out."""
        name, image = file_offered(target), link.select_one("img[alt]")
        if not (name or self.bare_images or self.on_one_line):
            return ""
        return (image and image.attr("alt")) or name or (link.attr("title") or "" if self.on_one_line else "")


def _description_of_thumbnail(link: Element) -> str:
    image = None if link.text.strip() else link.select_one("img")
    return markdown.tidy(image.attr("alt") or "") if image else ""


def _preformatted(element: Element) -> str:
    if not element.select_one("br, div"):
        return element.text
    return "".join(
        node.data if isinstance(node, Text) else "\n" * (isinstance(node, Element) and node.tag in ("br", "div"))
        for node in element.descendants
    )


def _is_grid_of_cards(table: Element) -> bool:
    """A gallery, whose rows and columns mean nothing: it has no headings, and each cell is a picture with a text."""
    if table.select_one("th") or not table.select_one("td img"):
        return False
    cells = [cell for cell in table.select("td") if cell.text.strip() or cell.select_one("img")]
    return len(cells) >= 4 and all(cell.select_one("img") and cell.text.strip() for cell in cells)


def _stands_alone(block: str) -> bool:
    """Code, tables and headings are never indented or quoted, which not every Markdown reader follows."""
    return block.startswith(("```", "|", "#"))


def _indented(text: str) -> str:
    return text.replace("\n", "\n    ")
