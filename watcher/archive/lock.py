"""One run at a time, and clearing up after a run that was killed."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from watcher.archive import worktree
from watcher.archive.repository import Repository
from watcher.errors import WatcherError

PATIENCE = 60.0


@contextmanager
def locked(repository: Repository) -> Iterator[None]:
    """Hold the archive. The system drops the lock when we die, and the file's content then shows that we did."""
    descriptor = os.open(repository.scratch / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        _acquire(descriptor)
        repository.lock_descriptor = descriptor
        if os.fstat(descriptor).st_size:
            _remove_leftovers(repository)
        os.pwrite(descriptor, b"running\n", 0)
        worktree.finish_interrupted(repository)
        try:
            yield
        except WatcherError:
            os.ftruncate(descriptor, 0)
            raise
        os.ftruncate(descriptor, 0)
    finally:
        repository.lock_descriptor = None
        os.close(descriptor)


def _acquire(descriptor: int) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.1)
    raise WatcherError("Another watcher is still at work in this archive. Try again when it has finished.")


def _remove_leftovers(repository: Repository) -> None:
    """What git leaves when it is killed in one of our commands."""
    locks = ("refs/**/*.lock", "logs/**/*.lock", "objects/info/*.lock", "HEAD.lock", "packed-refs.*", "shallow.lock")
    for pattern in (*locks, "objects/pack/tmp_*", "objects/pack/.tmp-*", "objects/obj*"):
        for path in repository.common_dir.glob(pattern):
            path.unlink(missing_ok=True)
    for path in repository.common_dir.glob("objects/pack/*.keep"):
        if path.read_bytes() in (b"", b"fast-import"):
            path.unlink()
