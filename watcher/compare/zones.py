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


def in_old_time_zone(old: str, new: str) -> str:
    """The new text with the old dates, if dates in several months have moved, each by one day and all the same way."""
    # Looking for dates is slow, and few changes touch enough of them.
    if len(_DATE.findall("\n".join(set(new.split("\n")).difference(old.split("\n"))))) < _FEWEST_MONTHS:
        return new
    before, after = list(_DATE.finditer(old)), list(_DATE.finditer(new))
    if len(before) != len(after):
        return new
    moved = [(_date(was), _date(now)) for was, now in zip(before, after, strict=True) if was[0] != now[0]]
    one_way = all(_is_eve(was, now) for was, now in moved) or all(_is_eve(now, was) for was, now in moved)
    if not (one_way and len({month for (month, _), _ in moved}) >= _FEWEST_MONTHS):
        return new
    dates = iter(before)
    return _DATE.sub(lambda _: next(dates)[0], new)


def _date(found: re.Match[str]) -> Date:
    """Its month and year, however they are written, and its day."""
    day, text = found.lastindex or 0, found.string
    return text[found.start() : found.start(day)] + text[found.end(day) : found.end()], int(found[day])


def _is_eve(first: Date, second: Date) -> bool:
    return second[1] == first[1] + 1 if first[0] == second[0] else first[1] >= 28 and second[1] == 1
