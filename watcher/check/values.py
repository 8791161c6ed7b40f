"""What a check is given, and what it gives back."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from watcher.archive.blobs import Blobs
from watcher.archive.commits import Step
from watcher.archive.layout import Blob
from watcher.archive.state import Notice, WatchState
from watcher.config.model import Watch
from watcher.fetch.replies import Failure
from watcher.fetch.sources import Fetcher

Outcome = Literal["new", "changed", "minor", "unchanged", "rebaselined", "failed", "skipped"]


class Job(Struct, frozen=True):
    watch: Watch
    # What the archive holds, by path within the watch's folder.
    files: Mapping[str, Blob] = {}
    state: WatchState = WatchState()
    # What the last check left for this one.
    memo: Blob | None = None


class Tools(NamedTuple):
    """What checks in one process share."""

    fetcher: Fetcher
    blobs: Blobs
    now: datetime
    # A folder of this clone's own, for checkpoints. There is none when nothing is to be recorded.
    scratch: Path | None = None


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    watch_id: str
    outcome: Outcome
    steps: tuple[Step, ...] = ()
    failure: Failure | None = None
    # Things to tell whoever runs it, though the check went well: a limit reached, a linked file that failed.
    warnings: tuple[str, ...] = ()
    state: WatchState | None = None
    notice: Notice | None = None
    memo: Blob | None = None

    @property
    def detail(self) -> str:
        return self.failure.cause if self.failure else self.steps[-1].summary if self.steps else ""
