"""A program of its own that runs one command and then ends every process that the command started.

It does so too when its standard input closes, which is what happens at a deadline and when watcher is killed.
It starts with the standard library alone: `supervisor.py FOLDER PROGRAM ARGUMENT...`.
"""

import os
import signal
import sys
import threading
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def main(folder: str, command: list[str]) -> int:
    if sys.platform == "linux":
        import ctypes

        # A process that leaves the command's group, as a daemon or `timeout` does, then falls to us and not to init.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    no_input = (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)
    ignored_here = (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ)
    child = os.posix_spawn(
        command[0], command, os.environ, file_actions=[no_input], setpgroup=0, setsigdef=ignored_here
    )
    abandoned = threading.Event()

    def wait_for_watcher() -> None:
        os.read(0, 1)
        abandoned.set()
        _kill(-child)
        _kill(child)

    threading.Thread(target=wait_for_watcher, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    _kill(-child)
    _end_orphans()
    if abandoned.is_set():
        import shutil

        shutil.rmtree(folder, ignore_errors=True)
    return status if status >= 0 else 128 - status


def _end_orphans() -> None:
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                if not [orphan for orphan in _children() if _kill(orphan)]:
                    return
                os.wait()


def _children() -> list[int]:
    from pathlib import Path

    children = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((path / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(path.name))
    return children


def _kill(target: int) -> bool:
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
