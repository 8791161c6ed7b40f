"""Whether two readings differ in more than noise."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from watcher.compare.addresses import same_targets
from watcher.compare.passing import without_passing

_MARKER = re.compile(r"(?:> ?)*( *)(- |\d+\. |#{1,6} )?")
_LINK = re.compile(r"(?<!\\)(!?)\[((?:\\.|[^\]\\])*)\]\(([^)\s]*)\)")
_MARKUP = re.compile(r"\\(.)|\|")
_LAYOUT_LINE = re.compile(r"```+\w*|(?:\| --- )+\||")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "‑": "-", "–": "-", "—": "-", "…": "..."})


class Line(NamedTuple):
    """A line of a snapshot, reduced to what counts."""

    indent: int
    marker: str
    words: str
    links: tuple[tuple[str, str], ...]


def same_content(old: str, new: str) -> bool:
    """True if they differ only in layout, in passing text, in the form of links, or in the order of unordered items."""
    return old == new or _same(*_reduced(old, new))


def same_but_for_scope(old: str, new: str, old_page: str, new_page: str) -> bool:
    """True if the lines that differ are on both whole pages, so that only our choice of content has shifted."""
    before, after = _reduced(old, new)
    page_before, page_after = (Counter(line.words for line in lines) for lines in _reduced(old_page, new_page))
    counts_before, counts_after = (Counter(line.words for line in lines) for lines in (before, after))
    shifted = {
        words
        for words in counts_before.keys() | counts_after.keys()
        if counts_before[words] != counts_after[words] and page_before[words] == page_after[words] > 0
    }
    return bool(shifted) and _same(
        *([line for line in lines if line.words not in shifted] for lines in (before, after))
    )


def _same(old: list[Line], new: list[Line]) -> bool:
    same_words = _joined(old) == _joined(new) or _joined(_in_order(old)) == _joined(_in_order(new))
    return same_words and same_targets(*([link for line in lines for link in line.links] for lines in (old, new)))


def _reduced(old: str, new: str) -> tuple[list[Line], list[Line]]:
    before, after = old.split("\n"), new.split("\n")
    return [_line(line) for line in before], [_line(line) for line in after]


@lru_cache(maxsize=8192)
def _line(line: str) -> Line:
    marker = _MARKER.match(line)
    assert marker
    text = line[marker.end() :]
    if _LAYOUT_LINE.fullmatch(text):
        return Line(0, "", "", ())
    links = tuple((image + label, target) for image, label, target in _LINK.findall(text))
    shown = _MARKUP.sub(lambda match: match[1] or " ", _LINK.sub(r"\2", text))
    words = without_passing(" ".join(shown.split()), in_table=text.startswith("|"))
    return Line(len(marker[1]), marker[2] or "", _SPACE.sub("", words).translate(_TYPOGRAPHY), links)


def _joined(lines: list[Line]) -> str:
    return "".join(line.words for line in lines)


def _in_order(lines: list[Line], indent: int = 0) -> list[Line]:
    """With the items of each unordered list sorted."""
    ordered: list[Line] = []
    items: list[list[Line]] = []
    for line in [*lines, Line(0, "", "", ())]:
        if items and line.indent > indent:
            items[-1].append(line)
            continue
        if items and line.marker != items[0][0].marker:
            items = [[first, *_in_order(rest, indent + 4)] if rest else [first] for first, *rest in items]
            ordered += (
                each for item in (sorted(items, key=_joined) if items[0][0].marker == "- " else items) for each in item
            )
            items = []
        if line.marker[:1] not in ("", "#") and line.indent == indent:
            items.append([line])
        else:
            ordered.append(line)
    return ordered
