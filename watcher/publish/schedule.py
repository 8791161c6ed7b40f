"""When the last run was, and when to worry about the next."""

from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from watcher.archive.state import State

# Runs closer together than this were started by hand.
_SHORTEST_SCHEDULE = timedelta(minutes=5)
_ASSUMED_SCHEDULE, _LEAST_PATIENCE = timedelta(days=1), timedelta(hours=3)


class Runs(NamedTuple):
    last: datetime | None
    overdue: datetime | None


def runs_of(state: State) -> Runs:
    """A run is overdue after twice the longest recent pause. Among many, the very longest may have been an outage."""
    if not state.last_run:
        return Runs(None, None)
    pauses = sorted(later - earlier for earlier, later in pairwise([*state.earlier_runs, state.last_run]))
    pauses = [pause for pause in pauses if pause >= _SHORTEST_SCHEDULE] or [_ASSUMED_SCHEDULE]
    return Runs(state.last_run, state.last_run + max(2 * pauses[-2 if len(pauses) >= 5 else -1], _LEAST_PATIENCE))
