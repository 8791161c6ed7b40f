"""The lines above and below a list or a table that say when the file was written."""

import re
from itertools import takewhile

from watcher.compare.data.stamps import MOMENT
from watcher.extract.wordlists import MONTH, any_of

_COMMENT = re.compile(r"\\#|;|//|$")
_ABOUT_THE_FILE = any_of(r"generated|retrieved|exported|built|updated?|modified|expires|version|serial")
_TIME = re.compile(r"\d:\d\d")
_PART_OF_A_MOMENT = (
    rf"(?:[-\d:/.,+ ]|(?:mon|tue|wed|thu|fri|sat|sun)\w*|{MONTH}|[ap]m|um|uhr|at|(?-i:[TZ]|UTC|[A-Z]{{1,3}}T))"
)
_STAMP = any_of(
    rf"""
    (?:\| )?(?:\w+ ){{0,3}}(?:generated|retrieved|exported|extracted|downloaded|creation time|erstellt|abgerufen|généré
    |generado)(?: on| at| am| le| el)?:? {_PART_OF_A_MOMENT}{{5,60}}+[\\|; ]*
    """
)
_AT_AN_END, _LONGEST = 10, 120


def without_stamp_lines(text: str) -> str:
    lines = text.split("\n")
    header = list(takewhile(_COMMENT.match, lines))
    if len(header) < len(lines) and any(_dates_the_file(line) and _TIME.search(line) for line in header):
        lines[: len(header)] = (MOMENT.sub("", line) for line in header if not _dates_the_file(line))
    ends = {*lines[:_AT_AN_END], *lines[-_AT_AN_END:]}
    stamps = {line for line in ends if len(line) < _LONGEST and _STAMP.fullmatch(line) and MOMENT.search(line)}
    rest = [line for line in lines if line not in stamps]
    return "\n".join(rest) if any(rest) else text


def _dates_the_file(comment: str) -> bool:
    return len(comment) < _LONGEST and bool(_ABOUT_THE_FILE.search(comment) and MOMENT.search(comment))
