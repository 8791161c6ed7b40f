"""The present date or time, in any language: each of two readings shows the moment at which it was fetched."""

import re
from datetime import date, timedelta
from itertools import product

from watcher.compare.edits import text_of
from watcher.compare.fetches import Fetches, are_local_times, local_days
from watcher.compare.hunks import Hunk
from watcher.compare.verdict import TARGET, lines_of_one_only
from watcher.extract.chrome import phrases
from watcher.extract.phrasing import furniture_odds
from watcher.extract.wordlists import any_of

_TIME = re.compile(
    r"(?<!\d)(\d\d?)[:h時](\d\d|\d(?=分))(?::\d\d(?:\.\d+)?(?:[+-]\d\d:\d\d)?)?"
    r"(?: ?(?i:[ap]\.?m)\b)?(?: ?(?:UTC|[A-Z]{1,3}T)\b)?"
)
_TOKEN = re.compile(r"(\d{1,4})(?:st|nd|rd|th|er|[年月日년월일])?|\b(?:de|of|at)\b|([^\W\d]+)")
_WEEKDAY = any_of(f"(?!today|holiday)(?:{phrases.WEEKDAY.pattern}|mon|tue|wed|thu|fri|sat|sun)")
_DAY = any_of(rf"(?:\d\d?[./–-])?(?:{phrases.DAY.pattern})")
_AS_OF = any_of(r"\b(?:as (?:of|at)|(?:correct|valid|accurate) at|checked|refreshed|retrieved|served)\b|現在|時点|截至")
_SAYS_TODAY = any_of(r"\b(?:(?:current|correct|accurate|up.to.date) as (?:of|at)|open today|today['’]s hours)\b")
_CITED = any_of(r"\b(?:retrieved|accessed|abgerufen|consulté|consultado)\b")
_DAY_IN_A_QUERY = re.compile(r"\]\([^)\s?]*+\?(?=[^)\s]*20\d\d)[^)\s]*\)")
_DAY_FORMS = ("=%Y-%m-%d", "=%Y%m%d", "=%d.%m.%Y", "=%m/%d/%Y", "=%m%%2F%d%%2F%Y", "=%d%%2F%m%%2F%Y")
_OFFERS_A_FILE = any_of(r"download|export|report|file|pdf|csv|xls|zip")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_LONGEST, _LONGEST_STAMPED, _LONGEST_LABEL, _MOST_LINES = 100, 400, 40, 30
# Within a few hours, any two days in a row are yesterday and today somewhere.
_LEAST_APART = timedelta(hours=12)
_DIAL, _TOO_CLOSE = timedelta(hours=12), timedelta(minutes=12)
# Odds of being furniture.
_STATEMENT, _FURNITURE = -1, 1.5


def with_old_today(old: str, new: str, fetches: Fetches) -> str:
    """The new text with the old lines that tell the day or the time."""
    new = _with_old_stamps(old, _with_old_days_in_links(old, new, fetches), fetches)
    gone, added = ([line for line in lines if _may_be_a_clock(line)] for lines in lines_of_one_only(old, new))
    if not 0 < len(gone) * len(added) <= _MOST_LINES**2:
        return new
    lines = ["", *filter(None, new.split("\n")), ""]
    beside = {line: (before, after) for before, line, after in zip(lines, lines[1:], lines[2:], strict=False)}
    clocks = {now: was for was, now in product(gone, added) if _is_a_clock(was, now, beside[now], fetches)}
    return "\n".join(clocks.get(line, line) for line in new.split("\n"))


def moves_a_date(hunk: Hunk, fetches: Fetches) -> bool:
    """A day of this year or a later one that is not today has been set by someone, wherever it stands."""
    if len(hunk.gone) != 1 or len(hunk.added) != 1:
        return False
    old, new = text_of(hunk.gone[0]), text_of(hunk.added[0])
    is_current = any(int(year) >= fetches[1].year for year in _YEAR.findall(new))
    is_moved = _DAY.findall(old) != _DAY.findall(new) and bool(_DAY.search(old))
    return is_current and is_moved and _words_beside_today(old, new, fetches) is None


def _with_old_days_in_links(old: str, new: str, fetches: Fetches) -> str:
    """A link to a calendar or a search starts from today. A day's edition is named in its path or its text."""
    was, now = (set(_DAY_IN_A_QUERY.findall(text)) for text in (old, new))
    gone, added = was - now, [target for target in now - was if not _OFFERS_A_FILE.search(target)]
    if not (gone and added):
        return new
    days = [(then.strftime(form), today.strftime(form)) for then, today in local_days(fetches) for form in _DAY_FORMS]
    same = {each: earlier for each in added for then, today in days if (earlier := each.replace(today, then)) in gone}
    return _DAY_IN_A_QUERY.sub(lambda target: same.get(target[0], target[0]), new)


def _with_old_stamps(old: str, new: str, fetches: Fetches) -> str:
    """A date and time that are those of both fetches are a clock, whatever the line says."""
    gone, added = ([line for line in lines if _may_be_a_stamp(line)] for lines in lines_of_one_only(old, new))
    if len(gone) != len(added) or _is_daily(fetches):
        return new
    stamps = {
        now: was
        for was, now in zip(gone, added, strict=True)
        if TARGET.findall(was) == TARGET.findall(now)
        and _is_odd(_times_if_present(was, now, fetches))
        and _words_beside_now(was, now, fetches) is not None
    }
    return "\n".join(stamps.get(line, line) for line in new.split("\n")) if stamps else new


def _may_be_a_stamp(line: str) -> bool:
    return len(line) < _LONGEST_STAMPED and bool(_TIME.search(line) and _DAY.search(line))


def _is_daily(fetches: Fetches) -> bool:
    """Runs at the same time of day say little about a time that has hardly moved, as a sunrise has."""
    return (fetches[1] - fetches[0] + _TOO_CLOSE) % timedelta(days=1) <= 2 * _TOO_CLOSE


def _is_odd(times: list[tuple[int, int]]) -> bool:
    """Runs start at round times, and so do events and editions."""
    return any(minute % 5 for _, minute in times)


def _may_be_a_clock(line: str) -> bool:
    return any(map(str.isdecimal, line)) and len(TARGET.sub("", line)) < _LONGEST


def _is_a_clock(old: str, new: str, beside: tuple[str, str], fetches: Fetches) -> bool:
    """A deadline may fall on today too, so a date needs the minute, or words that say what it is, or none at all."""
    if phrases.WARNING.search(new) or (targets := TARGET.findall(new)) != TARGET.findall(old):
        return False
    labelled = f"{beside[0]} {new}" if len(beside[0]) < _LONGEST_LABEL else new
    is_revision, is_as_of = bool(phrases.REVISED.search(f"{beside[0]} {new}")), bool(_AS_OF.search(labelled))
    old, new = TARGET.sub("", old), TARGET.sub("", new)
    times = _times_if_present(old, new, fetches)
    if times and (_is_odd(times) if is_revision else is_as_of):
        return _words_beside_now(old, new, fetches) is not None
    if _SAYS_TODAY.search(new) and _TIME.findall(old) == _TIME.findall(new):
        return _words_beside_today(old, new, fetches) is not None
    if is_revision or (targets and not _CITED.search(new)):
        return False
    is_exact = all((minute - at.minute) % 30 <= 1 for (_, minute), at in zip(times, fetches, strict=False))
    if _is_odd(times) and (is_exact or not _is_daily(fetches)):
        words = _words_beside_now(old, new, fetches)
        return words is not None and _odds(words) > _STATEMENT
    words = _words_beside_today(old, new, fetches)
    if words or words is None:
        return words is not None and (_odds(words) > _FURNITURE or bool(_CITED.search(new)))
    return new[0].isalnum() and not phrases.is_sentence(new) and not any(map(_is_a_label, beside))


def _is_a_label(line: str) -> bool:
    return (
        len(line) < _LONGEST_LABEL and line[:2] != "# " and not phrases.is_sentence(line) and _odds(line) < _STATEMENT
    )


def _odds(words: str) -> float:
    return furniture_odds(words) if any(map(str.isalpha, words)) else 0


def _times_if_present(old: str, new: str, fetches: Fetches) -> list[tuple[int, int]]:
    """The hour and minute of each line, if they are those of its fetch."""
    times = [(int(hour), int(minute)) for line in (old, new) for hour, minute in _TIME.findall(line)]
    if len(times) != 2:
        return []
    ahead = [
        timedelta(hours=time[0] - at.hour, minutes=time[1] - at.minute) for time, at in zip(times, fetches, strict=True)
    ]
    return times if are_local_times(ahead, fetches, _DIAL) else []


def _words_beside_now(old: str, new: str, fetches: Fetches) -> str | None:
    """For lines that tell the present time, and may have passed midnight."""
    words = _TIME.sub("", new)
    return words if _TIME.sub("", old) == words else _words_beside_today(old, new, fetches, timedelta())


def _words_beside_today(old: str, new: str, fetches: Fetches, least_apart: timedelta = _LEAST_APART) -> str | None:
    """`None` unless the lines differ in just the days of their fetches."""
    was, now = _tokens(old), _tokens(new)
    if len(was) != len(now) or fetches[1] - fetches[0] < least_apart:
        return None
    days = (both for both in local_days(fetches) if both[0] != both[1])
    found = (_words_beside(list(zip(was, now, strict=True)), *both) for both in days)
    return next((words for words in found if words is not None), None)


def _words_beside(pairs: list[tuple[int | str, int | str]], then: date, today: date) -> str | None:
    day, month = (then.day, today.day), (then.month, today.month)
    figures = day, month, (then.year, today.year), (then.year % 100, today.year % 100)
    others = (pair for pair in pairs if pair[0] != pair[1] and pair not in figures)
    if day not in pairs or any(isinstance(token, int) for pair in others for token in pair):
        return None
    at = pairs.index(day)
    if month not in pairs[max(0, at - 1) : at] + pairs[at + 1 : at + 2]:
        # The month's name stands beside the day, and changes with the month.
        beside = (each for each in (at + 1, at - 1) if 0 <= each < len(pairs) and isinstance(pairs[each][1], str))
        name = next((each for each in beside if len(set(pairs[each])) == len(set(month))), None)
        if name is None or len(pairs) < 3:
            return None
        del pairs[name]
    words = [pair for pair in pairs if isinstance(pair[1], str)]
    steady = [str(now) for was, now in words if was == now]
    # One more may differ: the weekday.
    if len(words) - len(steady) > (then.weekday() != today.weekday()):
        return None
    return " ".join(word for word in steady if not _WEEKDAY.fullmatch(word))


def _tokens(line: str) -> list[int | str]:
    return [word or int(figure) for figure, word in _TOKEN.findall(_TIME.sub(" ", line)) if figure or word]
