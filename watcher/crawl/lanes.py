"""Works through URLs with a queue for each host, so that a slow host holds up no other."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from watcher.crawl.urls import origin_of
from watcher.fetch.politeness import REQUESTS_PER_HOST

THREADS = 32
Outcome = TypeVar("Outcome")


class Interrupted(Exception):
    """The round cannot go on in this run. The message says why."""


class Lanes:
    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._pool = ThreadPoolExecutor(THREADS)
        self._has_worked = False

    def close(self) -> None:
        self._pool.shutdown()

    def run(self, urls: Iterable[str], work: Callable[[str], Outcome]) -> Iterator[tuple[str, Outcome]]:
        """Each outcome as it comes. Raises `Interrupted` after the last one that the time allows."""
        queues: dict[str, deque[str]] = {}
        for url in urls:
            queues.setdefault(origin_of(url), deque()).append(url)
        longest_first = sorted(queues.values(), key=len, reverse=True)
        idle = deque(queue for queue in longest_first for _ in range(min(len(queue), REQUESTS_PER_HOST)))
        running: dict[Future[Outcome], tuple[str, deque[str]]] = {}
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        while True:
            # However short the budget, each run gets somewhere.
            while idle and len(running) < THREADS and (time.monotonic() < self._deadline or not self._has_worked):
                if queue := idle.popleft():
                    url = queue.popleft()
                    future = self._pool.submit(work, url)
                    running[future] = url, queue
                    future.add_done_callback(finished.put)
                    self._has_worked = True
            if not running:
                break
            future = finished.get()
            url, queue = running.pop(future)
            idle.appendleft(queue)
            yield url, future.result()
        if any(idle):
            raise Interrupted("its budget is used up")
