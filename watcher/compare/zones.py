"""Dates that have all slipped by a day, as when a site shows them in the time zone of whoever it takes us for."""

import re

_MONTH, _YEAR = r"[^\W\d]{3,10}\.?", r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"""
    \b(\d\d?)\.?\ (?:de\ )?{_MONTH},?\ (?:de\ )?{_YEAR}\b | \b{_MONTH}\ (\d\d?),\ {_YEAR}\b
    | \b{_YEAR}[-/年]\d\d?[-/月](\d\d?)(?!\d)
    """,
    re.VERBOSE,
)
# An event that is put off by a day moves dates in one month, or two.
_FEWEST_MONTHS = 3
Date = tuple[str, int]


def differ_by_time_zone(old: str, new: str) -> bool:
    """True if nothing differs but dates in several months, each by one day and all in the same direction."""
    before, after = old.split("\n"), new.split("\n")
    if len(before) != len(after):
        return False
    moved: list[tuple[Date, Date]] = []
    for was, now in zip(before, after, strict=True):
        if was != now:
            if _DATE.sub("\0", was) != _DATE.sub("\0", now):
                return False
            moved += (pair for pair in zip(_dates(was), _dates(now), strict=True) if pair[0] != pair[1])
    one_way = all(_is_eve(was, now) for was, now in moved) or all(_is_eve(now, was) for was, now in moved)
    return one_way and len({month for (month, _), _ in moved}) >= _FEWEST_MONTHS


def _dates(line: str) -> list[Date]:
    """Each as its month and year, however they are written, and its day."""
    found = ((date, date.lastindex or 0) for date in _DATE.finditer(line))
    return [
        (line[date.start() : date.start(day)] + line[date.end(day) : date.end()], int(date[day])) for date, day in found
    ]


def _is_eve(first: Date, second: Date) -> bool:
    return second[1] == first[1] + 1 if first[0] == second[0] else first[1] >= 28 and second[1] == 1
