"""One moment that is worded anew as it recedes: "2 hours ago", "Yesterday at 9:15", "28 Jan", "28 Jan 2026"."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from watcher.compare.ages import without_ages
from watcher.compare.dates import MONTHS
from watcher.compare.fetches import Fetches, local_days
from watcher.compare.reduced import reduced
from watcher.compare.verdict import lines_of_one_only
from watcher.extract.chrome import phrases
from watcher.extract.wordlists import MONTH, any_of

_TODAY = "today heute aujourd'hui aujourd’hui hoy hoje oggi vandaag idag dzisiaj dnes bugün сегодня 今天 今日 오늘"
_YESTERDAY = "yesterday gestern hier ayer ontem ieri gisteren igår wczoraj včera dün вчера 昨天 昨日 어제"
_WEEKS = """
    monday tuesday wednesday thursday friday saturday sunday
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    lundi mardi mercredi jeudi vendredi samedi dimanche
    lunes martes miércoles jueves viernes sábado domingo
    lunedì martedì mercoledì giovedì venerdì sabato domenica
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
"""
_DAYS_BACK = dict.fromkeys(_TODAY.split(), 0) | dict.fromkeys(_YESTERDAY.split(), 1)
_WEEKDAYS = {name: at % 7 for at, name in enumerate(_WEEKS.split())}
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|er|\\?\.)?", r"(?:19|20)\d\d"
_TIME = r"\d\d?:\d\d(?: ?[ap]m| uhr)?"
_AT = r",? (?:(?:at|um|à|a las|às|alle|om|kl\.?|o|v|в) )?"
_MOMENT = any_of(
    rf"""
    (?:\b(?:on|am|le|el) )?(?:(?P<age>~) | \b(?P<lately>last (?:week|month|year))\b
    | \b(?P<word>{"|".join(_DAYS_BACK)} | (?:{"|".join(_WEEKDAYS)})(?={_AT}{_TIME}))\b
    | \b(?P<date>{_DAY} (?:de )?[^\W\d]{{3,10}}\.?,? (?:de )?{_YEAR}
    | (?:{MONTH}\.? {_DAY}|{_DAY} {MONTH})(?:,? {_YEAR})?
    | \d\d?[./-]\d\d?[./-]{_YEAR} | {_YEAR}[/年-]\d\d?[/月-]\d\d?日?)(?!\w))(?:{_AT}(?P<time>{_TIME}))?
    """
)
_WORD_OR_NUMBER = re.compile(r"\d+|[a-z]{3,}")
_LONGEST, _MOST_LINES = 600, 1000


class _Dated(NamedTuple):
    line: str
    # With a tilde for each moment.
    rest: str
    moments: list[re.Match[str]]


def with_old_wording(old: str, new: str, fetches: Fetches) -> str:
    """The new text with the old lines that name the same moments."""
    gone, added = lines_of_one_only(old, new)
    if len(gone) + len(added) > _MOST_LINES or not (any(map(_dated, gone)) and any(map(_dated, added))):
        return new
    # One post's "Yesterday" becomes the next one's, so equal lines take part too.
    rests = {each.rest for each in map(_dated, gone) if each} & {each.rest for each in map(_dated, added) if each}
    lines = new.split("\n")
    before, after = (_lines_like(rests, each) for each in (old.split("\n"), lines))
    if len(before) == len(after):
        days = local_days(fetches)
        for was, (at, now) in zip(before.values(), after.items(), strict=True):
            if was.rest == now.rest and any(_are_the_same(was, now, *each) for each in days):
                lines[at] = was.line
    return "\n".join(lines)


def _lines_like(rests: set[str], lines: list[str]) -> dict[int, _Dated]:
    found = enumerate(map(_dated, lines) if rests else ())
    return {at: each for at, each in found if each and each.rest in rests}


def _dated(line: str) -> _Dated | None:
    if len(line) > _LONGEST:
        return None
    text = without_ages(line, is_sentence=phrases.is_sentence(line))
    moments = list(_MOMENT.finditer(text))
    return _Dated(line, repr(reduced(_MOMENT.sub("~", text))), moments) if moments else None


def _are_the_same(old: _Dated, new: _Dated, then: date, today: date) -> bool:
    return len(old.moments) == len(new.moments) and all(
        was[0] == now[0] or _is_the_same(was, now, then, today)
        for was, now in zip(old.moments, new.moments, strict=True)
    )


def _is_the_same(was: re.Match[str], now: re.Match[str], then: date, today: date) -> bool:
    if was["time"] and now["time"] and was["time"] != now["time"]:
        return False
    if now["age"] or now["lately"]:
        return bool(was["age"] or (now["age"] and (was["lately"] or was["word"])))
    if was["date"]:
        year = (now["date"] or "").removeprefix(was["date"]).strip(", ")
        return year.isdecimal() and len(year) == 4 and int(year) < today.year
    # Sites give ages for a few weeks, and dates from then on.
    days = [_day_called(was["word"], then)] if was["word"] else [then - timedelta(back) for back in range(35)]
    return _day_called(now["word"], today) in days if now["word"] else any(names_day(now["date"], day) for day in days)


def _day_called(word: str, today: date) -> date:
    word = word.casefold()
    return today - timedelta((today.weekday() - _WEEKDAYS[word]) % 7 if word in _WEEKDAYS else _DAYS_BACK.get(word, 0))


def names_day(text: str, day: date) -> bool:
    """A month's name is only checked in English, and in the languages that begin it alike."""
    tokens = _WORD_OR_NUMBER.findall(text.lower())
    numbers = [int(each) for each in tokens if each.isdecimal()]
    numbers += [MONTHS.index(each[:3]) + 1 for each in tokens if each[:3] in MONTHS]
    forms = [day.day, day.month, day.year], [day.day, day.month], [day.day, day.year]
    return any(sorted(numbers) == sorted(form) for form in forms)
