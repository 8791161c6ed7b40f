"""The lines that stay in a box that looks like chrome, since no measure tells news from a slogan."""

import re
from collections import Counter

from watcher.extract.chrome.lines import Line
from watcher.extract.chrome.measures import Measures
from watcher.extract.chrome.news import VERSION

_TICKER_LINKS, _LONGEST_LABEL = 10, 25
_DAY = re.compile(r"\D{0,20}\d\d?\D{1,16}(?:19|20)\d\d\D{0,12}|(?:19|20)\d\d\D\d\d?\D\d\d?\D?")
_NUMBER = re.compile(r"\d+")
_LINES = "div:not(:has(div, p)), p, h2, h3, h4, h5, h6"


def without_statements(lines: list[Line], box: Measures) -> list[Line]:
    """A statement's heading stays with it."""
    # Links that differ only in their numbers are the issues of a report.
    series = Counter(_NUMBER.sub("", text) for text in {line.text for line in lines if line.has_digits})
    others, heads_statement = [], False
    for before, line in reversed(list(zip([None, *lines], lines, strict=False))):
        is_statement = _is_statement(line, before, box) or (line.has_digits and series[_NUMBER.sub("", line.text)] > 1)
        if not (is_statement or (line.is_heading and heads_statement)):
            others.append(line)
        heads_statement = is_statement or (heads_statement and not line.is_heading)
    return others[::-1]


def _is_statement(line: Line, before: Line | None, box: Measures) -> bool:
    if VERSION.search(line.text) or _DAY.fullmatch(line.text):
        return True
    if line.linked < line.size / 2:
        return not line.is_heading
    # A link around several lines is a card, but above the text it is a menu's item.
    is_card = line.links[0] in line.block.ancestors and len(line.links[0].select(_LINES)) > 1
    if box.side_of_core < 0 or box.lines_from_title < 0:
        is_ticker = box.links <= _TICKER_LINKS and box.link_size > _LONGEST_LABEL
        return is_ticker and not (is_card or line.is_heading)
    backs_a_figure = before is not None and before.has_digits and not before.links and line.block.tag != "li"
    return is_card or backs_a_figure
