"""Chrome that neither markup nor wording gives away, known by its shape and place. `training/` makes the trees."""

import re
from functools import cache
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
_REASON = "shaped and placed like chrome"
# A leaf's log odds, or the index of a measure, a limit, and the trees for at most that limit and for more.
Tree = Any


@cache
def _trees() -> list[Tree]:
    trees: list[Tree] = msgspec.json.decode(WEIGHTS.read_bytes())["trees"]
    return trees


def remove_by_layout(layout: Layout) -> None:
    for box, measures in Candidates(layout):
        if log_odds(measures, _trees()) <= (VERY_SURE if _is_in_the_text(measures) else SURE):
            continue
        lines = [line for line in layout.lines_in(box) if not line.gone]
        if _is_footer(measures) or _explains_a_menu_item(measures):
            found = [line for line in lines if not (layout.is_data_or_notice(line) or PAGE_REVISED.match(line.text))]
        else:
            found = _without_statements([line for line in lines if not layout.is_safe(line)], measures)
        drop_lines(found, _REASON, layout.outline)
        if box.blocks and len(found) == len(lines):
            box.blocks[-1].remove("img")


def _is_in_the_text(box: Measures) -> bool:
    """A last link there may be an attachment or a form, unless it comes with known chrome."""
    return not (box.side_of_core or box.lines_from_title < 0 or box.chrome_inside or box.copyright_signs)


def _is_footer(box: Measures) -> bool:
    ends_the_page = not box.size_after and not box.chrome_after and box.links >= _FOOTER_LINKS
    return bool(box.copyright_signs or (box.side_of_core > 0 and (box.sign_offs or ends_the_page)))


def _explains_a_menu_item(box: Measures) -> bool:
    """One of many boxes above the text, each with a link that is gone and a few words about it."""
    return box.side_of_core < 0 and box.chrome_inside > 0 and box.siblings_alike >= 4 and not box.share_with_digits


def _without_statements(lines: list[Line], box: Measures) -> list[Line]:
    """News may stand anywhere, and no measure tells it from a slogan. Its heading stays with it."""
    dropped, heads_statement = [], False
    for line in reversed(lines):
        is_statement = _is_statement(line, box)
        if not (is_statement or (line.is_heading and heads_statement)):
            dropped.append(line)
        heads_statement = is_statement or (heads_statement and not line.is_heading)
    return dropped[::-1]


def _is_statement(line: Line, box: Measures) -> bool:
    """Words outside links, a version, a day, or a headline in a short ticker above the text."""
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
