"""The lines of a snapshot, reduced to what counts when two are compared."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from watcher.compare.addresses import Link
from watcher.compare.passing import without_passing

_MARKER = re.compile(r"(?:> ?)*( *)(- |\d+\. |#{1,6} )?")
_LINK = re.compile(r"(?<!\\)(!?)\[((?:\\.|[^\]\\])*)\]\(([^)\s]*)\)")
# Tags, mirrors or sponsors, one after another.
_RUN_OF_LINKS = re.compile(rf"{_LINK.pattern}(?:(?:| |, | [·•*] | \\\| ){_LINK.pattern})+")
_MARKUP = re.compile(r"\\(.)|\|")
# An empty cell before a full one says which column that one is in.
_EMPTY_CELL = re.compile(r"(?<=\|) +(?=\|[ |]*[^ |])")
_ONE_CELL = re.compile(r"\|(?:\\.|[^|\\])+[| ]+")
_LAYOUT_LINE = re.compile(r"```+\w*|(?:\| --- )+\||")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "‑": "-", "–": "-", "—": "-", "…": "..."})


class Line(NamedTuple):
    """A line of a snapshot, reduced to what counts."""

    indent: int = 0
    marker: str = ""
    words: str = ""
    links: tuple[Link, ...] = ()

    @property
    def is_all_links(self) -> bool:
        labels = "".join(label.removeprefix("!") for label, _ in self.links)
        return bool(labels) and labels.replace(" ", "") == self.words


def unmarked(line: str) -> str:
    return _MARKER.sub("", line, count=1)


@lru_cache(maxsize=50_000)
def reduced(line: str) -> Line:
    marker = _MARKER.match(line)
    assert marker
    text = line[marker.end() :].removeprefix("• ")
    if _LAYOUT_LINE.fullmatch(text):
        return Line()
    in_table = text.startswith("|")
    text = _RUN_OF_LINKS.sub(_links_sorted, text) if text.count("](") > 1 and not in_table else text
    links = tuple((image + without_passing(label), target) for image, label, target in _LINK.findall(text))
    text = _LINK.sub(r"\2", text) if links else text
    shown = _MARKUP.sub(lambda match: match[1] or " ", _EMPTY_CELL.sub("\0", text) if in_table else text)
    # A row with one full cell is a line of a table that lays out the page.
    is_data = in_table and not _ONE_CELL.fullmatch(text)
    words = _SPACE.sub("", without_passing(" ".join(shown.split()), in_table=is_data)).translate(_TYPOGRAPHY)
    return Line(len(marker[1]), marker[2] or "", words, links)


def _links_sorted(run: re.Match[str]) -> str:
    return " ".join(sorted(link[0] for link in _LINK.finditer(run[0])))


def joined(lines: list[Line]) -> str:
    """Where lines break is layout, except between two numbers."""
    return _SPACE.sub("", " ".join(line.words for line in lines if line.words))


def _lists_sorted(lines: list[Line], indent: int = 0) -> list[Line]:
    """With the items of each unordered list sorted."""
    ordered: list[Line] = []
    items: list[list[Line]] = []
    for line in [*lines, Line()]:
        if items and line.indent > indent:
            items[-1].append(line)
            continue
        if items and line.marker != items[0][0].marker:
            items = [[first, *_lists_sorted(rest, indent + 4)] if rest else [first] for first, *rest in items]
            if items[0][0].marker == "- ":
                items.sort(key=joined)
            ordered += (each for item in items for each in item)
            items = []
        if line.marker[:1] not in ("", "#") and line.indent == indent:
            items.append([line])
        else:
            ordered.append(line)
    return ordered


def in_order(lines: list[Line]) -> list[Line]:
    """With whatever has no order of its own sorted: unnumbered items, runs of bare links, and cards."""
    parts: list[list[Line]] = []
    for line in _lists_sorted(lines):
        if parts and _is_card(parts[-1]) and not line.marker.startswith("#"):
            parts[-1].append(line)
        elif line.words:
            parts.append([line])
    ordered: list[Line] = []
    for kind, group in groupby(parts, _kind):
        ordered += (line for part in (sorted(group, key=joined) if kind else group) for line in part)
    return ordered


def _is_card(part: list[Line]) -> bool:
    return part[0].marker.startswith("##") and bool(part[0].links)


def _kind(part: list[Line]) -> str:
    """Neighbouring parts of one kind may swap places. Most parts are of no kind."""
    first = part[0]
    if _is_card(part):
        return first.marker
    return "link" if not (first.marker or first.indent) and first.is_all_links else ""
