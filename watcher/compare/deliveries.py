"""The day on which an order would arrive, which a shop reckons from today."""

from datetime import date, datetime, timedelta
from itertools import product

from watcher.compare.ageing import names_day
from watcher.compare.clocks import without_named_moments
from watcher.compare.fetches import Fetches
from watcher.compare.verdict import lines_of_one_only
from watcher.extract.chrome.phrases import WEEKDAY
from watcher.extract.wordlists import any_of

_DELIVERY = any_of(
    r"deliver|get it|arrives|ships|dispatch|liefer|livr[aé]|entrega|consegna|bezorg|dostaw|достав|お届け"
)
# Without these, it may be a parcel that is on its way.
_TO_ORDER = any_of(
    r"""
    add to (?:cart|bag|basket) | buy now | order (?:within|today|now) | bei bestellung | in den warenkorb | au panier
    | al carrito | al carrello | in winkelwagen | do koszyka | в корзину | ご注文で
    """
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = any_of(
    rf"""
    (?:(?:{WEEKDAY.pattern}|mon|tue|wed|thu|fri|sat|sun)\.?,? )?
    (?P<day>{_MONTH} \d\d?(?:, 20\d\d)?\b(?: ?[-–] ?\d\d?\b)?
    | \b\d\d?(?:\\?\.)? {_MONTH}(?: 20\d\d)? | \b\d\d?[./]\d\d?[./]20\d\d | \d\d?月\d\d?日)(?:[(（].[)）])?
    """
)
_MOST_LINES, _LONGEST, _SOON, _SLACK = 20, 200, 21, 4


def with_old_delivery_days(old: str, new: str, fetches: Fetches) -> str:
    """The new text with the old lines that promise the same wait, give or take a weekend."""
    gone, added = (
        [line for line in lines if len(line) < _LONGEST and _DELIVERY.search(line)][:_MOST_LINES]
        for lines in lines_of_one_only(old, new)
    )
    if not (gone and added and _TO_ORDER.search(new)):
        return new
    same = {now: was for was, now in product(gone, added) if _is_the_same_wait(was, now, fetches)}
    return "\n".join(same.get(line, line) for line in new.split("\n"))


def _is_the_same_wait(old: str, new: str, fetches: Fetches) -> bool:
    if without_named_moments(_DATE.sub("", old)) != without_named_moments(_DATE.sub("", new)):
        return False
    was, now = _waits(old, fetches[0]), _waits(new, fetches[1])
    return 0 < len(was) == len(now) and all(
        first is not None and second is not None and abs(second - first) <= _SLACK
        for first, second in zip(was, now, strict=True)
    )


def _waits(line: str, fetched: datetime) -> list[int | None]:
    """In days, or `None` for a date that is not soon."""
    return [_days_until(each["day"], fetched.date()) for each in _DATE.finditer(line)]


def _days_until(day: str, today: date) -> int | None:
    first = day.replace("–", "-").partition("-")[0]
    return next((wait for wait in range(-1, _SOON) if names_day(first, today + timedelta(wait))), None)
