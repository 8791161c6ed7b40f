"""Stops following links that a site makes up without end."""

import re
from collections import Counter

# Pages of one shape that are taken from a calendar, beyond those within two links of the site's other pages.
CALENDAR_PAGES = 50
# Pages in a row whose URLs differ in numbers alone, each linked only from the one before.
LONGEST_CHAIN = 1000
LONGEST_URL = 2000
_FREE_HOPS = 1
_MONTH = "(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?![a-z])"
_COUNTING = re.compile(rf"-?\d+|{_MONTH}", re.IGNORECASE)
_CALENDAR = re.compile(
    rf"""
    (?<!\d) (?:19|20)\d\d (?: [-/_.] (?:0?[1-9]|1[0-2]|w\d\d?|{_MONTH}) | (?:0[1-9]|1[0-2]) (?:[0-3]\d)? ) (?!\d)
    | [?&;] (?:[\w-]*(?:year|month|week|date)|day|yr?|mo?) =
    | [ck]alend | agenda | /cal\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Traps:
    def __init__(self) -> None:
        self._hops: dict[str, int] = {}
        self._taken: Counter[str] = Counter()

    def admits(self, url: str, parent: str) -> bool:
        """Whether to follow a link. A URL that is refused may still be admitted from another page."""
        if len(url) > LONGEST_URL or _repeats_folder(url):
            return False
        shape, hops = _shape(url), self._hops.get(parent, 0)
        is_dated = _CALENDAR.search(url, url.index("/", 8)) is not None
        if shape == _shape(parent):
            hops += 1
        elif not (is_dated and hops > _FREE_HOPS):
            hops = 0
        if is_dated and hops > _FREE_HOPS:
            self._taken[shape] += 1
            if self._taken[shape] > CALENDAR_PAGES:
                return False
        if hops > LONGEST_CHAIN:
            return False
        self._hops[url] = hops
        return True

    def is_adrift(self, url: str) -> bool:
        """Whether it is one of a calendar's outer pages, which come into reach as time passes."""
        return self._hops.get(url, 0) > _FREE_HOPS and _CALENDAR.search(url, url.index("/", 8)) is not None


def _shape(url: str) -> str:
    return _COUNTING.sub("0", url)


def _repeats_folder(url: str) -> bool:
    """As happens when a server answers any path with a page that has a relative link."""
    folders = url.partition("?")[0].split("/")[3:-1]
    return len(folders) > 3 and any(count > 3 and not name.isdigit() for name, count in Counter(folders).items())
