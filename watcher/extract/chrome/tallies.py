"""Lines in which a site counts its own visitors, downloads and quiet days, or names its server."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from watcher.extract.audience import VIEWS
from watcher.extract.chrome.lines import Finding, Line
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import ENOUGH_TEXT, Outline
from watcher.extract.chrome.phrases import DAY
from watcher.extract.wordlists import any_of

_ABOUT_THE_SITE = any_of(
    r"users? browsing this \w+: | total posts .*our newest member\b | \w+/\d.{0,60} at \S+ port \d+$"
)
# A status page adds one such day, and drops another, every night.
_UNEVENTFUL = any_of(r"no (?:incidents|downtime) (?:reported|recorded)(?: today| on this day)?")
_DOWNLOADS = any_of(r"(?:(?:weekly|monthly|daily|total|recent) )?(?:downloads|pulls)")
_AUDIENCE = any_of(rf"(?:\w+ )?(?:{VIEWS.strip()})(?: ?(?:statisti\w+|stats|counter|zähler))?")
_TODAY = any_of(r"(?:today|heute|hari ini|hoy|hoje|oggi|aujourd.hui|i ?dag|dzi[sś]\w*|dnes|bugün|сегодня|วันนี้)\W*\d*$")
_COUNT = re.compile(r"\d{1,3}(?:[, ]\d{3})*|\d{5,}|\d+(?:\.\d)?[kKM]")
_LONGEST_LABEL, _MOST_ROWS = 40, 16


def tallies(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    for at, (before, line) in enumerate(pairwise(lines), 1):
        if line.in_data:
            continue
        if _ABOUT_THE_SITE.match(line.text) or (_COUNT.fullmatch(line.text) and _DOWNLOADS.fullmatch(before.label)):
            yield [line], Part.CLOCK
        elif max(before.size, line.size) > _LONGEST_LABEL:
            continue
        elif _UNEVENTFUL.fullmatch(line.label) and DAY.match(before.text):
            yield [before, line], Part.CLOCK
        elif before.rank > 1 and outline.prose > ENOUGH_TEXT and _AUDIENCE.fullmatch(before.label):
            yield _visits(lines[at : at + _MOST_ROWS]), Part.CLOCK


def _visits(lines: list[Line]) -> list[Line]:
    """The rows of a box that counts them for today, and for longer."""
    rows = list(takewhile(lambda line: line.size < _LONGEST_LABEL / 2 and not (line.links or line.is_heading), lines))
    last = max((at for at, line in enumerate(rows) if line.text[-1].isdecimal()), default=-1)
    return rows[: last + 1] if any(_TODAY.match(line.text) for line in rows[:last]) else []
