"""Chrome that neither markup nor wording gives away, known by its shape and place. `training/` makes the trees."""

import re
from collections import Counter
from functools import cache
from math import inf
from pathlib import Path
from typing import Any

import msgspec

from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.lines import Line, drop_lines
from watcher.extract.chrome.measures import Candidates, Measures
from watcher.extract.chrome.news import VERSION
from watcher.extract.chrome.phrases import PAGE_REVISED

WEIGHTS = Path(__file__).with_name("trees.json")
# Log odds of 85% and 95%, since a missed change is worse than a false alarm.
SURE, VERY_SURE = 1.7, 3
_FOOTER_LINKS = 4
_TICKER_LINKS, _LONGEST_LABEL = 10, 25
_DAY = re.compile(r"\D{0,20}\d\d?\D{1,16}(?:19|20)\d\d\D{0,12}|(?:19|20)\d\d\D\d\d?\D\d\d?\D?")
_NUMBER = re.compile(r"\d+")
_REASON = "shaped and placed like chrome"
# A leaf's log odds, or the index of a measure, a limit, and the trees for at most that limit and for more.
Tree = Any


@cache
def _trees() -> list[Tree]:
    trees: list[Tree] = msgspec.json.decode(WEIGHTS.read_bytes())["trees"]
    return trees


def remove_by_layout(layout: Layout) -> None:
    for box, measures in Candidates(layout):
        if log_odds(measures, _trees()) <= _odds_needed(measures):
            continue
        lines = [line for line in layout.lines_in(box) if not line.gone]
        if _is_footer(measures):
            found = [line for line in lines if not (layout.is_data_or_notice(line) or PAGE_REVISED.match(line.text))]
        else:
            found = _without_statements([line for line in lines if not layout.is_safe(line)], measures)
        drop_lines(found, _REASON, layout.outline)
        if box.blocks and len(found) == len(lines):
            box.blocks[-1].remove("img")


def _odds_needed(box: Measures) -> float:
    """Within the text's own box, a last link or two may be an attachment or a form, unless known chrome is with it."""
    if box.side_of_core or box.lines_from_title < 0 or box.chrome_inside or box.copyright_signs:
        return SURE
    return VERY_SURE if box.links > 2 else inf


def _is_footer(box: Measures) -> bool:
    ends_the_page = not box.size_after and not box.chrome_after and box.links >= _FOOTER_LINKS
    return bool(box.copyright_signs or (box.side_of_core > 0 and (box.sign_offs or ends_the_page)))


def _without_statements(lines: list[Line], box: Measures) -> list[Line]:
    """News may stand anywhere, and no measure tells it from a slogan. Its heading stays with it."""
    dropped, heads_statement = [], False
    # Links that differ only in their numbers are the issues of a report.
    series = Counter(_NUMBER.sub("", text) for text in {line.text for line in lines if line.has_digits})
    for line in reversed(lines):
        is_statement = _is_statement(line, box) or (line.has_digits and series[_NUMBER.sub("", line.text)] > 1)
        if not (is_statement or (line.is_heading and heads_statement)):
            dropped.append(line)
        heads_statement = is_statement or (heads_statement and not line.is_heading)
    return dropped[::-1]


def _is_statement(line: Line, box: Measures) -> bool:
    """Words outside links, a version, a day, or a headline in a ticker above the text."""
    is_ticker = box.side_of_core < 0 and box.links <= _TICKER_LINKS and box.link_size > _LONGEST_LABEL
    says_something = not line.is_heading and (line.linked < line.size / 2 or is_ticker)
    return says_something or bool(VERSION.search(line.text) or _DAY.fullmatch(line.text))


def log_odds(measures: Measures, trees: list[Tree]) -> float:
    total = 0.0
    for node in trees:
        while type(node) is list:
            node = node[2] if measures[node[0]] <= node[1] else node[3]
        total += node
    return total
