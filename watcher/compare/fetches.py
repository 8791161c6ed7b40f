"""When two readings were fetched, and what clocks and calendars said then."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

Fetches = tuple[datetime, datetime]
# How far a page's clock may be from its fetch, which is dated by the start of its run.
SLACK = timedelta(minutes=3)
_ZONES = [timedelta(hours=halves / 2) for halves in range(-24, 29)] + [timedelta(hours=5, minutes=45)]
_WITH_SUMMER_TIME = ("Europe/London", "America/New_York", "Australia/Sydney", "Pacific/Auckland", "America/Santiago")


def local_days(fetches: Fetches) -> list[tuple[date, date]]:
    """In each time zone that the site may be in."""
    return sorted({((fetches[0] + zone).date(), (fetches[1] + zone).date()) for zone in _ZONES})


def are_local_times(ahead: Sequence[timedelta], fetches: Fetches, dial: timedelta | None = None) -> bool:
    """Whether two times that are so far ahead of their fetches are the present somewhere. On a `dial`, they wrap."""

    def is_slight(error: timedelta) -> bool:
        return (error + SLACK) % dial <= 2 * SLACK if dial else abs(error) <= SLACK

    zones = (zone for zone in _ZONES if is_slight(ahead[0] - zone))
    return any(is_slight(ahead[1] - zone - shift) for zone in zones for shift in _clock_changes(fetches))


@lru_cache(maxsize=1)
def _clock_changes(fetches: Fetches) -> set[timedelta]:
    """How far clocks were put forward or back between them."""
    offsets = ([at.astimezone(ZoneInfo(name)).utcoffset() for at in fetches] for name in _WITH_SUMMER_TIME)
    return {timedelta(), *((now or timedelta()) - (was or timedelta()) for was, now in offsets)}
