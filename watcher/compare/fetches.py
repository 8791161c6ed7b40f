"""When two readings were fetched, and what the calendar said then."""

from datetime import date, datetime, timedelta

Fetches = tuple[datetime, datetime]
# How far a page's clock may be from its fetch, which is dated by the start of its run.
SLACK = timedelta(minutes=3)
_ZONES = [timedelta(hours=hours) for hours in range(-12, 15)]


def local_days(fetches: Fetches) -> list[tuple[date, date]]:
    """In each time zone that the site may be in."""
    return sorted({((fetches[0] + zone).date(), (fetches[1] + zone).date()) for zone in _ZONES})
