"""The named values in the snapshot of a data file: members, elements, attributes, columns and properties."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

Format = Literal["json", "xml", "csv", "calendar", "text"]
Span = tuple[int, int]

_NAMED = {
    "json": re.compile(r'^(?P<indent> +)"(?P<name>[^"\n]{1,40})": "?(?P<value>(?![{\[]).*?)"?,?$', re.MULTILINE),
    "xml": re.compile(
        r"""(?mx) ^(?P<indent>\ *) <(?P<name>[\w.-]{1,40})> (?P<value>[^<\n]+) (?=</)
        | (?<=\ ) (?P<attribute>[\w.-]{1,40})=" (?P<setting>[^"\n]*) """
    ),
    "calendar": re.compile(r"^(?P<indent>)(?P<name>[A-Z-]{1,40}):(?P<value>.+)", re.MULTILINE),
    "text": re.compile(r"^(?P<indent>)(?P<name>[\w-]{1,40}): \"?(?P<value>[^\"\n]+)", re.MULTILINE),
}
_STARTS_WITH_A_NAME = re.compile(r"""\s*["<]?([\w+-]{1,40})(?:"?:|>)""")
_ROW = re.compile(r"^\|(?! --- ).*", re.MULTILINE)
_CELL = re.compile(r"(?<=\| )(?:\\.|[^|\\])*+(?=\|)")
_NOT_LETTERS = re.compile(r"[\W_]+")


class Members(NamedTuple):
    """All the values of one name, which is in lower case and has no separators."""

    name: str
    # It is of the document as a whole, and not of a record in it.
    is_outermost: bool
    values: list[str]
    spans: list[Span]


def members_of(text: str, form: Format, is_wanted: Callable[[str], bool]) -> list[Members]:
    wanted = cache(lambda name: is_wanted(_plain(name)))
    spans: dict[tuple[str, bool], list[Span]] = defaultdict(list)
    for name, is_outermost, span in _cells(text, wanted) if form == "csv" else _members(text, form, wanted):
        spans[name, is_outermost].append(span)
    return [
        Members(_plain(name), is_outermost, [text[start:stop].strip() for start, stop in places], places)
        for (name, is_outermost), places in spans.items()
    ]


def name_on(line: str) -> str:
    """Of the value that a line of any format gives, or "" if it gives none."""
    return _plain(match[1]) if (match := _STARTS_WITH_A_NAME.match(line)) else ""


def _plain(name: str) -> str:
    return _NOT_LETTERS.sub("", name).lower()


def _members(text: str, form: Format, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bool, Span]]:
    root_ends = text.find(">")
    for match in _NAMED[form].finditer(text):
        if name := match["name"]:
            if wanted(name):
                yield name, match["indent"] == "  ", match.span("value")
        elif wanted(match["attribute"]):
            yield match["attribute"], match.start() < root_ends, match.span("setting")


def _cells(text: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bool, Span]]:
    rows = _ROW.finditer(text)
    names = _CELL.findall(header[0]) if (header := next(rows, None)) else []
    columns = [at for at, name in enumerate(names) if wanted(name)]
    for row in rows if columns else ():
        cells = list(islice(_CELL.finditer(text, *row.span()), columns[-1] + 1))
        yield from ((names[at], False, cells[at].span()) for at in columns if at < len(cells))
