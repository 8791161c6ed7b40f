"""Spreads checking over the processors. A page that kills its process fails alone."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from multiprocessing.connection import Connection, wait
from typing import cast

from watcher.check.threads import by_host, check_in_threads
from watcher.check.values import Job, Result, Tools
from watcher.check.watch import failed
from watcher.errors import WatcherError
from watcher.fetch.replies import Failure

MAX_PROCESSES = 8
_JOBS_WORTH_A_PROCESS = 8
_CRASH = Failure("limit", "reading it crashed the process, or used up its memory")


def check_all(jobs: list[Job], make_tools: Callable[[], Tools], meanwhile: Callable[[], None]) -> Iterator[Result]:
    """Each job's result, as it comes. `meanwhile` is called once the work is under way."""
    count = min(os.cpu_count() or 1, MAX_PROCESSES, 1 + len(jobs) // _JOBS_WORTH_A_PROCESS)
    shares: list[list[Job]] = [[] for _ in range(count)]
    for queue in by_host(jobs):
        # One process has the run's one browser.
        needs_browser = any(job.watch.uses_browser for job in queue)
        (shares[0] if needs_browser else min(shares, key=len)).extend(queue)
    waiting = [share for share in shares if share]
    running: dict[Connection, _Worker] = {}

    def start_workers() -> None:
        while waiting and len(running) < count:
            worker = _Worker(waiting.pop(), make_tools)
            running[worker.pipe] = worker

    gc.freeze()  # A collection in a forked process would copy every page of memory that it looks at.
    try:
        start_workers()
        meanwhile()
        while running:
            for pipe in cast(list[Connection], wait(list(running))):
                try:
                    yield from running[pipe].receive()
                except EOFError:
                    worker = running.pop(pipe)
                    worker.stop()
                    if worker.unfinished and worker.is_alone:
                        yield failed(worker.unfinished.popitem()[1], _CRASH, make_tools())
                    waiting += worker.regrouped()
            start_workers()
    finally:
        for worker in running.values():
            worker.stop()


class _Worker:
    def __init__(self, jobs: list[Job], make_tools: Callable[[], Tools]) -> None:
        self.unfinished = {job.watch.id: job for job in jobs}
        self.is_alone = len(jobs) == 1
        self._started: set[str] = set()
        self.pipe, far_end = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("fork").Process(target=_work, args=(jobs, make_tools, far_end))
        self._process.start()
        far_end.close()

    def receive(self) -> Iterator[Result]:
        message = self.pipe.recv()
        if isinstance(message, WatcherError | OSError):
            raise message
        if isinstance(message, Result):
            del self.unfinished[message.watch_id]
            yield message
        else:
            self._started.add(message)

    def regrouped(self) -> list[list[Job]]:
        """After a crash: each job that was under way by itself, and the others together."""
        suspects = self._started & self.unfinished.keys() or self.unfinished.keys()
        others = [job for watch_id, job in self.unfinished.items() if watch_id not in suspects]
        return [[self.unfinished[watch_id]] for watch_id in suspects] + ([others] if others else [])

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _work(jobs: list[Job], make_tools: Callable[[], Tools], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()
    lock = threading.Lock()

    def send(message: object) -> None:
        with lock:
            pipe.send(message)

    tools = make_tools()
    try:
        with closing(tools.fetcher):
            check_in_threads(jobs, tools, send, send)
    except WatcherError as error:
        send(WatcherError(str(error)))
    except OSError as error:
        send(error)
    pipe.close()


def die_with_parent() -> None:
    """An orphan would hold the run lock until its last fetch had ended."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
