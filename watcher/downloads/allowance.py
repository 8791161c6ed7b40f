"""Keeps what one push carries under the size at which code hosts refuse it."""

from collections.abc import Sequence

from watcher.archive.layout import FILES
from watcher.archive.repository import Repository
from watcher.check.values import Result

# GitHub refuses 2 GB. The rest is room for pages.
BYTES_PER_PUSH = 1_200_000_000
_WAITS = "its files would make this push too large, so it is left for the next run"


def within_one_push(repository: Repository, results: Sequence[Result]) -> list[Result]:
    """The results, except that a watch whose files do not fit is skipped. It then stays due."""
    downloads = {
        result.watch_id: {
            blob for step in result.steps for path, blob in step.files.items() if blob and path.startswith(f"{FILES}/")
        }
        for result in results
    }
    if not any(downloads.values()):
        return list(results)
    sizes = repository.sizes(set().union(*downloads.values()))
    room = BYTES_PER_PUSH - repository.unpushed_size()
    kept = []
    for result in results:
        size = sum(sizes[blob] for blob in downloads[result.watch_id])
        fits = size <= max(room, 0)
        room -= size if fits else 0
        kept.append(result if fits else Result(watch_id=result.watch_id, outcome="skipped", warnings=(_WAITS,)))
    return kept
