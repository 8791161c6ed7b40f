"""Whether two readings differ in more than noise."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from watcher.compare.addresses import Link, same_targets
from watcher.compare.passing import without_passing

_MARKER = re.compile(r"(?:> ?)*( *)(- |\d+\. |#{1,6} )?")
_LINK = re.compile(r"(?<!\\)(!?)\[((?:\\.|[^\]\\])*)\]\(([^)\s]*)\)")
_TARGET = re.compile(r"\]\([^)\s]*\)")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_MARKUP = re.compile(r"\\(.)|\|")
# An empty cell before a full one says which column that one is in.
_EMPTY_CELL = re.compile(r"(?<=\|) +(?=\|[ |]*[^ |])")
_LAYOUT_LINE = re.compile(r"```+\w*|(?:\| --- )+\||")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "‑": "-", "–": "-", "—": "-", "…": "..."})


class Line(NamedTuple):
    """A line of a snapshot, reduced to what counts."""

    indent: int = 0
    marker: str = ""
    words: str = ""
    links: tuple[Link, ...] = ()


def same_content(old: str, new: str) -> bool:
    """True if they differ only in layout, in passing text, in the form of links, or in the order of unordered items."""
    return old == new or _same(*map(_lines, _where_they_differ(old, new)))


def words_gone(old: str, new: str) -> set[str]:
    """The longer words of the old text that the new one lacks."""
    was, now = (set(_LONG_WORD.findall(_TARGET.sub(" ", text))) for text in _where_they_differ(old, new))
    return was - now


def same_but_for_scope(old: str, new: str, old_page: str, new_page: str) -> bool:
    """True if the lines that differ are on both whole pages, so that only our choice of content has shifted."""
    before, after = _lines(old), _lines(new)
    was, now, page_was, page_now = (
        Counter(line.words for line in lines) for lines in (before, after, _lines(old_page), _lines(new_page))
    )
    shifted = {words for words in was + now if was[words] != now[words] and page_was[words] == page_now[words] > 0}
    rest = ([line for line in lines if not line.words or line.words not in shifted] for lines in (before, after))
    return bool(shifted) and _same(*rest)


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    """Without the blocks that both begin and end with."""
    before, after = old.split("\n\n"), new.split("\n\n")
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    start = next((index for index, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    start = min(len(before), len(after)) if start is None else start
    return "\n\n".join(before[start:]), "\n\n".join(after[start:])


def _same(old: list[Line], new: list[Line]) -> bool:
    was, now = _joined(old), _joined(new)
    if was != now and (len(was) != len(now) or _joined(_in_order(old)) != _joined(_in_order(new))):
        return False
    return same_targets(*([link for line in lines for link in line.links] for lines in (old, new)))


def _lines(text: str) -> list[Line]:
    return [_line(line) for line in text.split("\n")]


@lru_cache(maxsize=4096)
def _line(line: str) -> Line:
    marker = _MARKER.match(line)
    assert marker
    text = line[marker.end() :]
    if _LAYOUT_LINE.fullmatch(text):
        return Line()
    links = tuple((image + label, target) for image, label, target in _LINK.findall(text))
    in_table = text.startswith("|")
    text = _LINK.sub(r"\2", text) if links else text
    shown = _MARKUP.sub(lambda match: match[1] or " ", _EMPTY_CELL.sub("\0", text) if in_table else text)
    words = _SPACE.sub("", without_passing(" ".join(shown.split()), in_table=in_table)).translate(_TYPOGRAPHY)
    return Line(len(marker[1]), marker[2] or "", words, links)


def _joined(lines: list[Line]) -> str:
    """Where lines break is layout, except between two numbers."""
    return _SPACE.sub("", " ".join(line.words for line in lines if line.words))


def _in_order(lines: list[Line], indent: int = 0) -> list[Line]:
    """With the items of each unordered list sorted."""
    ordered: list[Line] = []
    items: list[list[Line]] = []
    for line in [*lines, Line()]:
        if items and line.indent > indent:
            items[-1].append(line)
            continue
        if items and line.marker != items[0][0].marker:
            items = [[first, *_in_order(rest, indent + 4)] if rest else [first] for first, *rest in items]
            if items[0][0].marker == "- ":
                items.sort(key=_joined)
            ordered += (each for item in items for each in item)
            items = []
        if line.marker[:1] not in ("", "#") and line.indent == indent:
            items.append([line])
        else:
            ordered.append(line)
    return ordered
