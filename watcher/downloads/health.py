"""Downloads that fail: a warning each time, and a notice when one lasts and when the last has ended."""

from collections.abc import Mapping
from datetime import datetime

from watcher.archive.state import Notice, WatchState
from watcher.check.health import after_check
from watcher.downloads.links import Link
from watcher.fetch.replies import Failure
from watcher.text import one_line, plural

_FAILURES_SHOWN = 5
_ADVICE = "The page itself is still watched, and any stored copy is kept."


def named_failure(link: Link, failure: Failure) -> Failure:
    return Failure("other", f"could not download {one_line(link.place, 200)}: {failure.cause}", _ADVICE)


def warnings_of(failures: Mapping[str, Failure]) -> list[str]:
    lines = [failure.cause for failure in failures.values()]
    more = len(lines) - _FAILURES_SHOWN
    return lines[:_FAILURES_SHOWN] + ([f"could not download {plural(more, 'more file')}"] if more > 0 else [])


def after_downloads(
    watch_id: str, streaks: Mapping[str, WatchState], failures: Mapping[str, Failure], now: datetime
) -> tuple[dict[str, WatchState], Notice | None]:
    """The streaks by folder after these failures, and the one notice that they call for."""
    checked = {
        folder: after_check(watch_id, streaks.get(folder, WatchState()), failures.get(folder), now)
        for folder in {**streaks, **failures}
    }
    running = {folder: streak for folder, (streak, _) in checked.items() if streak.failures}
    due = "failing" if any(streak.reported for streak in running.values()) else "recovered"
    return running, next((notice for _, notice in checked.values() if notice and notice.kind == due), None)
