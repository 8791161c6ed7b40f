"""Which watches to check now."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from watcher.archive.layout import CONTENT
from watcher.archive.repository import Repository
from watcher.archive.state import State, WatchState
from watcher.check.fingerprints import settings_fingerprint
from watcher.check.values import Job
from watcher.config.model import Watch

# Schedules drift. Without slack, a daily run that starts a minute early would skip a daily watch.
_SLACK_SHARE, _LONGEST_SLACK = 0.2, 1800.0


def jobs_for(repository: Repository, tip: str | None, state: State, watches: Sequence[Watch]) -> list[Job]:
    files = repository.watch_files(tip, [watch.id for watch in watches])
    return [Job(watch, files[watch.id], state.watches.get(watch.id, WatchState())) for watch in watches]


def is_due(job: Job, now: datetime) -> bool:
    watch, state = job.watch, job.state
    if not watch.every or not state.checked or state.failures or state.unfinished or CONTENT not in job.files:
        return True
    return _has_passed(watch.every, state.checked, now) or state.settings != settings_fingerprint(watch)


def due_work(job: Job, now: datetime) -> Job | None:
    """The job if it is due, or else its crawl's recheck if that is."""
    if is_due(job, now):
        return job
    interval = job.watch.crawl and job.watch.crawl.recheck_every
    times = filter(None, (job.state.checked, job.state.rechecked))
    return replace(job, recheck="") if interval and _has_passed(interval, max(times), now) else None


def _has_passed(interval: float, since: datetime, now: datetime) -> bool:
    return not 0 <= (now - since).total_seconds() < interval - min(interval * _SLACK_SHARE, _LONGEST_SLACK)
