"""A date in one form, whichever way a site writes it for this visitor."""

import re

from watcher.extract.wordlists import any_of

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|[ey]|ust|ember|ober)?\b\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DATE = any_of(rf"\b(?:{_DAY} ({_NAME}) | ({_NAME}) {_DAY}),? ((?:19|20)\d\d)\b")


def with_dates_alike(line: str) -> str:
    return _DATE.sub(_as_numbers, line) if " 20" in line or " 19" in line else line


def _as_numbers(date: re.Match[str]) -> str:
    day, name = date[1] or date[4], (date[2] or date[3]).casefold()[:3]
    return f"{date[5]}-{MONTHS.index(name) + 1:02}-{int(day):02}" if name in MONTHS else date[0]
