"""Selectors for `remove` that name the box in which a line of a snapshot stands."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, chain, islice

import turbohtml
from turbohtml import Element, Node, Text

from watcher.compare.edits import text_of
from watcher.compare.verdict import TARGET

# One with a long number is a post's or a build's.
_LASTING_NAME = re.compile(r"(?!.*\d{3})[A-Za-z][\w-]{1,60}", re.ASCII)
_LANDMARKS = frozenset("aside blockquote footer header marquee nav time".split())
_NOT_LETTERS = re.compile(r"[\W_]+")
_MOST_PLACES, _BOXES_AROUND, _MOST_CLASSES, _LONGEST_PATH, _LONGEST = 4, 5, 4, 4, 80
_MOST_MARKUP = 100_000


class Boxes:
    def __init__(self, source: bytes) -> None:
        self._tree = turbohtml.parse(source, encoding="utf-8", positions=False, scripting=True)
        self._texts = [node for node in self._tree.descendants if isinstance(node, Text)]
        letters = [_letters(text.data) for text in self._texts]
        self._letters, self._ends = "".join(letters), list(accumulate(map(len, letters)))
        self.selected = cache(self._selected)

    def around(self, line: str) -> Iterator[str]:
        """The narrowest first. None counts siblings, or it would hide whatever comes to stand in that place."""
        for innermost in islice(self._innermost(mark), _MOST_PLACES) if (mark := _mark_of(line)) else ():
            for box in islice(chain([innermost], innermost.ancestors), _BOXES_AROUND):
                if not isinstance(box, Element) or box.tag in ("body", "main", "h1") or box.select_one("h1"):
                    break
                yield from (selector for selector in _selectors(box) if len(selector) <= _LONGEST)

    def holds(self, selector: str, line: str) -> bool:
        return bool(mark := _mark_of(line)) and mark in self.selected(selector)[1]

    def _selected(self, selector: str) -> tuple[str, str]:
        """The markup that it matches, and what that shows. Nothing if it is much."""
        boxes, size = self._tree.select(selector), 0
        if any((size := size + len(box.html)) > _MOST_MARKUP for box in boxes):
            return "", ""
        pictures = (picture for box in boxes for picture in ([box] if box.tag == "img" else box.select("img")))
        shown = chain((_letters(box.text) for box in boxes), map(_addresses, pictures))
        return "".join(box.html for box in boxes), " ".join(shown)

    def _innermost(self, mark: str) -> Iterator[Node]:
        for found in re.finditer(mark, self._letters):
            first, last = (self._texts[bisect_right(self._ends, at)] for at in (found.start(), found.end() - 1))
            around_last = set(last.ancestors)
            yield next(box for box in first.ancestors if box in around_last)
        yield from (picture for picture in self._tree.select("img") if mark in _addresses(picture))


@lru_cache(maxsize=50_000)
def _mark_of(line: str) -> str:
    """Its letters, or the name of its picture."""
    return _letters(text_of(line) or "".join(TARGET.findall(line)[:1]).rpartition("/")[2])


def _addresses(picture: Element) -> str:
    return " ".join(_letters(picture.attr(name) or "") for name in ("src", "data-src"))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def _selectors(box: Element) -> list[str]:
    """By its own names, and by the way from the nearest box around it that has one."""
    names = _names(box)
    path = [names[0] if names else box.tag]
    for outer in islice(box.ancestors, _LONGEST_PATH) if box.tag.isalnum() else ():
        if not (isinstance(outer, Element) and outer.tag.isalnum()) or outer.tag in ("body", "main"):
            break
        if outer_names := _names(outer):
            return names + [" > ".join([name, *path]) for name in outer_names]
        path.insert(0, outer.tag)
    return names


def _names(box: Element) -> list[str]:
    """All its classes come before each, since one such as "flex" may be given to anything later."""
    classes = [f".{name}" for name in (box.attr("class") or "").split() if _LASTING_NAME.fullmatch(name)]
    names = [f"#{box.attr('id')}"] if _LASTING_NAME.fullmatch(box.attr("id") or "") else []
    names += ["".join(classes[:_MOST_CLASSES]), *classes[:_MOST_CLASSES]] if classes else []
    return list(dict.fromkeys(names)) + [box.tag] * (box.tag in _LANDMARKS)
