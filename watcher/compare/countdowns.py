"""A span that moves by just the time that has passed, as in "Only 46 days until the rally" or "Up 3 days, 4:10"."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from watcher.compare.fetches import SLACK, Fetches
from watcher.compare.units import DAYS, HOURS, MINUTES, SECONDS
from watcher.compare.verdict import lines_of_one_only
from watcher.compare.words import plain_text
from watcher.extract.chrome.phrases import is_sentence
from watcher.extract.wordlists import any_of

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_UNITS = {_DAY: f"{DAYS}|[日天]", _HOUR: f"{HOURS}|時間|小时", _MINUTE: f"{MINUTES}|分钟?", 1: f"{SECONDS}|秒"}
_UNIT = "|".join(f"({names})" for names in _UNITS.values())
_AMOUNT = rf"(?<![\d.:])(\d{{1,5}}) ?(?:more )?(?:{_UNIT})(?![a-zа-я])"
_DIAL = r"(?<![\d:])(\d{1,4}):(\d\d)(?::(\d\d))?(?![\d:])"
_PART = any_of(f"{_AMOUNT} | {_DIAL}")
_SPAN = any_of(rf"(?:{_AMOUNT}|{_DIAL})(?:(?:,? (?:and|und|et|[ye]|en|och) |[,: ]*)(?:{_AMOUNT}|{_DIAL})){{0,3}}")
# As in "Days remaining: 4".
_UNIT_FIRST = any_of(r"\b(days) (left|remaining|to go|since [^\d:]{1,40}): ?(\d+)")
_LEFT = any_of(
    r"""
    ~ ?(?:left|until|till|to go|remain\w*|away|bis|restant\w*|para|avant|kvar|до)\b | \(in ~\) | (?:あと|还有)~
    | \b(?:noch|plus que|faltan|faltam|quedan|mancano|nog|осталось|(?:left|remaining):
    |(?:(?:end|close|open|start|begin|expire)s?|due|endet) in|sluit over|dans) ~
    """
)
_PASSED = any_of(
    r"~ (?:since|without|old)\b | \b(?:(?:ongoing|operational|running|up|down|online) for|uptime:?|up|age:|seit) ~"
)
# As in "Invoices are due in 30 days".
_TERM = any_of(r"\b(?:due|ends?|closes?|expires?) in (?:(?:7|1[045]|[369]0|45) days|(?:24|48|72) hours)\b(?!,? \d)")
_SET_TIME = any_of(r"\d+:\d\d(?::00)?(?:\D+\d+:\d\d(?::00)?)*")
_MOST_LINES, _LONGEST, _UNITS_OF_A_TIMER = 100, 1000, 3
_SLACK = SLACK.total_seconds()


class _Span(NamedTuple):
    seconds: int
    smallest_unit: int
    units: int
    is_a_time_of_day: bool


def with_old_countdowns(old: str, new: str, fetches: Fetches) -> str:
    """The new text with the old lines that count to or from the same moment."""
    passed = (fetches[1] - fetches[0]).total_seconds()
    gone, added = lines_of_one_only(old, new)
    if len(gone) + len(added) > 2 * _MOST_LINES:
        return new
    before = _by_form(gone)
    same = {
        now: was
        for form, lines in _by_form(added).items()
        for was, now in product(before[form], lines)
        if _moves_by(passed, form, was, now)
    }
    return "\n".join(same.get(line, line) for line in new.split("\n")) if same else new


def differ_in_a_count(old: str, new: str) -> bool:
    """Whether only a span differs that the line says is counting, however far it has moved."""
    return any(lines == [old, new] and _directions(form) for form, lines in _by_form([old, new]).items())


def _directions(form: str) -> list[int]:
    return [sign for sign, words in ((-1, _LEFT), (1, _PASSED)) if words.search(form)]


def _by_form(lines: list[str]) -> dict[str, list[str]]:
    """By what they say with a tilde for each span."""
    forms: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        if len(line) < _LONGEST and any(map(str.isdecimal, line)):
            form, count = _SPAN.subn("~", _with_unit_last(line))
            if count:
                forms[form].append(line)
    return forms


def _with_unit_last(line: str) -> str:
    return _UNIT_FIRST.sub(r"\3 \1 \2", line)


def _moves_by(passed: float, form: str, old: str, new: str) -> bool:
    was, now = ([_span(each[0]) for each in _SPAN.finditer(_with_unit_last(line))] for line in (old, new))
    named = (
        [] if all(_TERM.search(line) and is_sentence(plain_text(line)) for line in (old, new)) else _directions(form)
    )
    return len(was) == len(now) and all(
        first == second or _is_the_same_count(first, second, passed, named)
        for first, second in zip(was, now, strict=True)
    )


def _is_the_same_count(was: _Span, now: _Span, passed: float, named: list[int]) -> bool:
    """A wait or a delivery time may move that far by chance, so a span of few units needs words that say it counts."""
    if was.is_a_time_of_day or now.is_a_time_of_day:
        return False
    unit = max(was.smallest_unit, now.smallest_unit)
    signs = (-1, 1) if min(was.units, now.units) >= _UNITS_OF_A_TIMER and passed > 2 * _SLACK else named
    slack = _SLACK if unit < _DAY else 0
    return any(abs(now.seconds - was.seconds - sign * passed) < unit + slack for sign in signs)


def _span(text: str) -> _Span:
    amounts: list[tuple[int, int]] = []
    for amount, *names, hours, minutes, seconds in _PART.findall(text):
        if amount:
            amounts += ((int(amount), unit) for unit, name in zip(_UNITS, names, strict=True) if name)
        else:
            amounts += ((int(each), unit) for each, unit in ((hours, _HOUR), (minutes, _MINUTE), (seconds, 1)) if each)
    total = sum(amount * unit for amount, unit in amounts)
    return _Span(total, amounts[-1][1], len(amounts), bool(_SET_TIME.fullmatch(text)))
