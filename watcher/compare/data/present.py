"""Values that are the moment of each fetch, or an uptime, whatever a program calls them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from watcher.compare.fetches import SLACK, Fetches, are_local_times

_MOMENT = re.compile(
    r"20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?|(?<![\d.])1\d{9}(?:\d{3}|\.\d+)?(?!\d)"
)
_UPTIME = re.compile(r"(uptime\w*\W{1,4})(\d{1,15}(?:\.\d+)?)", re.IGNORECASE)


def only_tells_the_present(old: str, new: str, fetches: Fetches) -> bool:
    """A reply that tells nothing else is asked for it."""
    before, after = old.split("\n"), new.split("\n")
    if len(before) != len(after) or fetches[1] - fetches[0] <= 2 * SLACK:
        return False
    pairs = [(was, now) for was, now in zip(before, after, strict=True) if was != now]
    if not all(_is_now(*pair, fetches) or _is_uptime(*pair, fetches) for pair in pairs):
        return False
    return sum(any(map(str.isalnum, line)) and not line.startswith("```") for line in after) > len(pairs)


def _is_now(old: str, new: str, fetches: Fetches) -> bool:
    moved = [both for both in zip(_MOMENT.findall(old), _MOMENT.findall(new), strict=False) if both[0] != both[1]]
    return _MOMENT.sub("", old) == _MOMENT.sub("", new) and all(_are_the_fetches(*both, fetches) for both in moved)


def _are_the_fetches(old: str, new: str, fetches: Fetches) -> bool:
    with suppress(ValueError):
        was, now = _moment(old), _moment(new)
        # Runs start at round times, and so do editions.
        if not any(each.minute % 5 or each.second for each in (was, now)):
            return False
        ahead = [at.replace(tzinfo=at.tzinfo or UTC) - fetch for at, fetch in zip((was, now), fetches, strict=True)]
        return all(abs(each) <= SLACK for each in ahead) if now.tzinfo else are_local_times(ahead, fetches)
    return False


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text) if "-" in text else datetime.fromtimestamp(int(text[:10]), UTC)


def _is_uptime(old: str, new: str, fetches: Fetches) -> bool:
    was, now = _UPTIME.search(old), _UPTIME.search(new)
    if not (was and now) or _UPTIME.sub(r"\1", old, 1) != _UPTIME.sub(r"\1", new, 1):
        return False
    grown, passed = float(now[2]) - float(was[2]), (fetches[1] - fetches[0]).total_seconds()
    return any(abs(grown / per_second - passed) <= SLACK.total_seconds() for per_second in (1, 1000))
