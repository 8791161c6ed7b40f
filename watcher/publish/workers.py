"""Spreads the work of a large build over the processors."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from watcher.check.processes import MAX_PROCESSES, die_with_parent
from watcher.errors import WatcherError

Task = TypeVar("Task")
Result = TypeVar("Result")
# Forked processes inherit the work, so that only results are pickled.
_inherited: dict[str, Any] = {}


def spread(work: Callable[[Task], Result], tasks: Sequence[Task], *, is_large: bool) -> Iterator[Result]:
    """`map`, in several processes if the job is large."""
    count = min(os.cpu_count() or 1, MAX_PROCESSES, len(tasks))
    if not is_large or count < 2:
        yield from map(work, tasks)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (work, tasks))
    try:
        yield from pool.map(_do, range(len(tasks)), chunksize=min(64, 1 + len(tasks) // (16 * count)))
    except BrokenExecutor:
        raise WatcherError(
            "A process that was building the site died, perhaps for want of memory. Run again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: object, tasks: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()
    _inherited.update(work=work, tasks=tasks)


def _do(at: int) -> Any:
    return _inherited["work"](_inherited["tasks"][at])
