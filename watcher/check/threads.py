"""Checks many watches in one process, each host's in a queue of its own."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from watcher.check.values import Job, Result, Tools
from watcher.check.watch import check_watch, failed
from watcher.config.model import Watch
from watcher.errors import WatcherError
from watcher.fetch.politeness import REQUESTS_PER_HOST
from watcher.fetch.replies import Failure
from watcher.text import one_line

THREADS = 128
# A host that was down gets at least this long to come back before the second pass.
_RESPITE = 1.0


def host_of(watch: Watch) -> str:
    """Watches with the same answer must be checked by one process, which alone can be polite to their host."""
    return urlsplit(watch.url).hostname or watch.url or watch.id


def by_host(jobs: Iterable[Job]) -> list[list[Job]]:
    """The longest queue comes first, since it decides when the run ends."""
    hosts: dict[str, list[Job]] = {}
    for job in jobs:
        hosts.setdefault(host_of(job.watch), []).append(job)
    return sorted(hosts.values(), key=len, reverse=True)


def check_in_threads(
    jobs: list[Job], tools: Tools, started: Callable[[str], None], finished: Callable[[Result], None]
) -> None:
    down: list[tuple[Job, float]] = []

    def drain(queue: deque[Job], last_pass: bool) -> None:
        while True:
            try:
                job = queue.popleft()
            except IndexError:
                return
            started(job.watch.id)
            result = _contained(job, tools)
            if not last_pass and result.failure and result.failure.kind == "down":
                down.append((job, time.monotonic()))
            else:
                finished(result)

    def one_pass(batch: list[Job], *, last: bool) -> None:
        lanes = _lanes(batch)
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(drain, lanes, [last] * len(lanes)))

    one_pass(jobs, last=False)
    if down:
        time.sleep(max(0.0, down[-1][1] + _RESPITE - time.monotonic()))
        tools.fetcher.http.forget_outages()
        one_pass([job for job, _ in down], last=True)


def _lanes(jobs: list[Job]) -> list[deque[Job]]:
    """Each host's queue, once per thread that may serve it. A second thread helps less than another host's first."""
    queues = map(deque, by_host(jobs))
    ranked = [
        (len(queue) / lane, queue) for queue in queues for lane in range(1, min(len(queue), REQUESTS_PER_HOST) + 1)
    ]
    return [queue for _, queue in sorted(ranked, key=lambda pair: -pair[0])]


def _contained(job: Job, tools: Tools) -> Result:
    try:
        return check_watch(job, tools)
    except (WatcherError, OSError):
        raise  # Trouble with the archive or the disk is the run's, not the page's.
    except Exception as error:  # noqa: BLE001 - One odd page must not cost every other watch its record.
        cause = one_line(f"watcher could not process it ({type(error).__name__})")
        return failed(job, Failure("other", cause, "This is a fault in watcher. Please report it with the URL."), tools)
