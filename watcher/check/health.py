"""Failure streaks, and when someone must hear of them."""

from datetime import datetime

from msgspec.structs import replace

from watcher.archive.state import Notice, WatchState
from watcher.fetch.replies import Failure

# Failures in a row before anyone is told.
PATIENCE = 3


def after_check(
    watch_id: str, state: WatchState, failure: Failure | None, now: datetime, *, is_news: bool = False
) -> tuple[WatchState, Notice | None]:
    """The state after a check, and the notice that it calls for. A failure that `is_news` is announced as an event."""
    since = state.failing_since or now
    if failure is None:
        notice = Notice(watch_id, "recovered", now, since, state.failure) if state.reported else None
        return replace(state, checked=now, failure=None, failures=0, failing_since=None, reported=False), notice
    failures = state.failures + 1
    report = failures >= PATIENCE and not state.reported and not is_news
    state = replace(
        state, checked=now, failure=failure, failures=failures, failing_since=since, reported=state.reported or report
    )
    return state, Notice(watch_id, "failing", now, since, failure) if report else None
