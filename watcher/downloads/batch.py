"""Fetches a watch's files side by side, and stops where going on would cost too much."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from watcher.check.values import Examined
from watcher.downloads.file import LinkedFile
from watcher.fetch.replies import Failure

# What one watch may add to git in one run. The rest waits for the next.
BYTES_PER_RUN = 500_000_000
_THREADS = 4
_STALLS_PER_HOST = 4


def examine_all(files: Sequence[LinkedFile], examine: Callable[[LinkedFile], Examined]) -> dict[str, Examined]:
    """By folder. Files that are left for the next run are missing."""
    stalls: Counter[str] = Counter()

    def one(file: LinkedFile) -> Examined | None:
        host = "/".join(file.link.url.split("/")[:3])
        if stalls[host] >= _STALLS_PER_HOST or sum(each.bytes_recorded for each in files) >= BYTES_PER_RUN:
            return None
        examined = examine(file)
        is_stall = isinstance(examined.reply, Failure) and examined.reply.kind == "timeout"
        stalls[host] = stalls[host] + 1 if is_stall else 0
        return examined

    with ThreadPoolExecutor(_THREADS) as pool:
        return {file.folder: each for file, each in zip(files, pool.map(one, files), strict=True) if each}
