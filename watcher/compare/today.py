"""The present date or time, in any language: each of two readings shows the moment at which it was fetched."""

import re
from datetime import date, datetime, timedelta
from itertools import pairwise, product

from watcher.compare.verdict import lines_of_one_only
from watcher.extract.chrome import phrases
from watcher.extract.phrasing import furniture_odds

Fetches = tuple[datetime, datetime]
_TIME = re.compile(r"(?<!\d)(\d\d?)[:h](\d\d)(?::\d\d)?(?: ?[ap]\.?m\b)?", re.IGNORECASE)
_TOKEN = re.compile(r"(\d{1,4})(?:st|nd|rd|th|er)?|([^\W\d]+)")
_LONGEST, _MOST_LINES = 80, 30
_ZONES = [timedelta(hours=hours) for hours in range(-12, 15)]
_MINUTES_OFF, _TOO_CLOSE = 3, 12
_STATEMENT = -1


def with_old_today(old: str, new: str, fetches: Fetches) -> str:
    """The new text with the old lines that tell the day or the time."""
    gone, added = ([line for line in lines if _may_be_a_clock(line)] for lines in lines_of_one_only(old, new))
    if not 0 < len(gone) * len(added) <= _MOST_LINES**2:
        return new
    days = {tuple((moment + offset).date() for moment in fetches) for offset in _ZONES}
    clocks = {
        now: was
        for was, now in product(gone, added)
        if _tells_the_time(was, now, fetches) or any(_tells_the_day(was, now, *both) for both in days)
    }
    # Its label may stand on a line of its own.
    for label, line in pairwise(filter(None, ["\n", *new.split("\n")])):
        if line in clocks and (phrases.REVISED.search(f"{label} {line}") or phrases.WARNING.search(label + line)):
            del clocks[line]
    return "\n".join(clocks.get(line, line) for line in new.split("\n"))


def _may_be_a_clock(line: str) -> bool:
    return len(line) < _LONGEST and "](" not in line and any(map(str.isdecimal, line))


def _tells_the_time(old: str, new: str, fetches: Fetches) -> bool:
    times = [(int(hour), int(minute)) for line in (old, new) for hour, minute in _TIME.findall(line)]
    # Runs start at round times, and so do events.
    if len(times) != 2 or _TIME.sub("", old) != _TIME.sub("", new) or not any(minute % 5 for _, minute in times):
        return False
    first, second = (
        (hour - at.hour) * 60 + minute - at.minute for (hour, minute), at in zip(times, fetches, strict=True)
    )
    # Runs at the same time of day say nothing about a time that has hardly moved.
    if _is_multiple(int((fetches[1] - fetches[0]).total_seconds() // 60), 12 * 60, within=_TOO_CLOSE):
        return False
    # They are ahead by the same time zone, on a dial of twelve hours.
    return _is_multiple(first - second, 12 * 60) and _is_multiple(second, 30) and not _states(_TIME.sub("", new))


def _is_multiple(minutes: int, of: int, *, within: int = _MINUTES_OFF) -> bool:
    return (minutes + within) % of <= 2 * within


def _states(words: str) -> bool:
    return any(map(str.isalpha, words)) and furniture_odds(words) < _STATEMENT


def _tells_the_day(old: str, new: str, then: date, today: date) -> bool:
    was, now = (_tokens(line) for line in (old, new))
    if len(was) != len(now):
        return False
    pairs = list(zip(was, now, strict=True))
    day, month, year = ((getattr(then, name), getattr(today, name)) for name in ("day", "month", "year"))
    short_year = then.year % 100, today.year % 100
    others = [pair for pair in pairs if pair[0] != pair[1] and pair not in (day, month, year, short_year)]
    # The names of the weekday and of the month.
    names = (then.weekday() != today.weekday()) + (then.month != today.month)
    if (
        then == today
        or day not in pairs
        or len(others) > names
        or any(isinstance(token, int) for pair in others for token in pair)
    ):
        return False
    pairs.remove(day)
    is_a_date = year in pairs or month in pairs or (bool(others) and len(pairs) > 1)
    # What stands right beside a figure belongs to the date.
    beside = {at + step for at, token in enumerate(now) if isinstance(token, int) for step in (-1, 0, 1)}
    words = " ".join(str(token) for at, token in enumerate(now) if at not in beside and token == was[at])
    return is_a_date and not _states(words)


def _tokens(line: str) -> list[int | str]:
    return [word or int(figure) for figure, word in _TOKEN.findall(_TIME.sub(" ", line))]
