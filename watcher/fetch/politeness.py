"""Per host: two requests at a time, started some time apart, and none while it asks us to wait."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

REQUESTS_PER_HOST = 2
LONGEST_WAIT = 60.0
_USUAL_PAUSE = 2.0


class Host:
    def __init__(self) -> None:
        self._slots = threading.Semaphore(REQUESTS_PER_HOST)
        self._queue = threading.Lock()
        self._last_start = self._resume_at = float("-inf")

    @contextmanager
    def turn(self, delay: float) -> Iterator[None]:
        with self._slots:
            with self._queue:
                while (wait := self._wait(delay)) > 0:
                    time.sleep(wait)
                self._last_start = time.monotonic()
            yield

    def take_turn(self, delay: float) -> bool:
        """For a caller that must not block. After true, it owes one `end_turn`."""
        if not self._queue.acquire(blocking=False):
            return False
        try:
            if taken := self._wait(delay) <= 0 and self._slots.acquire(blocking=False):
                self._last_start = time.monotonic()
            return taken
        finally:
            self._queue.release()

    def end_turn(self) -> None:
        self._slots.release()

    def heed(self, status: int, retry_header: str | None) -> None:
        """Pause if a reply asks for that."""
        wait = retry_after(retry_header)
        if status == 429 or (status == 503 and wait is not None):
            self._resume_at = max(self._resume_at, time.monotonic() + (_USUAL_PAUSE if wait is None else wait))

    def _wait(self, delay: float) -> float:
        return 0 if self.closed else max(self._last_start + delay, self._resume_at) - time.monotonic()

    @property
    def closed(self) -> bool:
        """Whether it asked for a longer pause than a run can wait."""
        return self._resume_at - time.monotonic() > LONGEST_WAIT


class Hosts:
    def __init__(self) -> None:
        self._hosts: dict[str, Host] = {}

    def __getitem__(self, name: str) -> Host:
        return self._hosts.get(name) or self._hosts.setdefault(name, Host())


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for."""
    if not header:
        return None
    if header.strip().isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
