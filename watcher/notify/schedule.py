"""When a digest is due. It follows from when the last one was, so a late or dropped run loses nothing."""

from datetime import datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

Frequency = Literal["each", "daily", "weekly"]
# From the fastest to the slowest.
FREQUENCIES: tuple[Frequency, ...] = ("each", "daily", "weekly")
IN_WORDS: dict[Frequency, str] = {"each": "each change", "daily": "daily digest", "weekly": "weekly digest"}
_MORNING = time(6)


def next_due(frequency: Frequency, last: datetime, zone: ZoneInfo) -> datetime:
    """The first morning, or Monday morning, after `last`."""
    local = last.astimezone(zone)
    day = local.date() + timedelta(days=local.time() >= _MORNING)
    if frequency == "weekly":
        day += timedelta(days=-day.weekday() % 7)
    return datetime.combine(day, _MORNING, zone)


def is_due(frequency: Frequency, last: datetime, now: datetime, zone: ZoneInfo) -> bool:
    # A clock that was once set far ahead must not stop the digests until it gets there.
    return frequency == "each" or next_due(frequency, last, zone) <= now or last > now + timedelta(days=1)
