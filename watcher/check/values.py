"""What a check is given, and what it gives back."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from watcher.archive.blobs import Blobs
from watcher.archive.commits import Step
from watcher.archive.layout import Blob
from watcher.archive.state import Notice, Seen, WatchState
from watcher.config.model import Watch
from watcher.fetch.replies import Failure, Reply
from watcher.fetch.sources import Fetcher

Outcome = Literal["new", "changed", "minor", "unchanged", "rebaselined", "failed", "skipped"]


class Job(Struct, frozen=True):
    watch: Watch
    # What the archive holds, by path within the watch's folder.
    files: Mapping[str, Blob] = {}
    state: WatchState = WatchState()
    # Revisit only a crawl's pages that have problems: in the section of this name, or everywhere if it is "".
    recheck: str | None = None


class Tools(NamedTuple):
    """What checks in one process share."""

    fetcher: Fetcher
    blobs: Blobs
    now: datetime
    # A folder of this clone's own, for checkpoints. There is none when nothing is to be recorded.
    scratch: Path | None = None


class Version(Struct, frozen=True):
    """A new state of a document, to be recorded. Its files are by name; one without a blob is deleted.

    A `rebaselined` one is recorded in silence, which also suits a page that a first crawl has only now reached.
    """

    event: Literal["new", "changed", "minor", "rebaselined", "removed"]
    summary: str
    files: Mapping[str, Blob | None]
    # For a minor one: the text that was last announced.
    announced: Blob | None = None


class Examined(Struct, frozen=True, kw_only=True):
    # The first fetch's reply, or why the document could not be read.
    reply: Reply
    # What to remember for the next check.
    seen: Seen | None
    versions: tuple[Version, ...] = ()


class Findings(Struct, frozen=True, kw_only=True):
    """What `download` or `crawl` adds to the check of a watch's own page."""

    # By the document's folder within the watch's.
    versions: Mapping[str, tuple[Version, ...]] = {}
    # Other files that changed, such as `audit.md`. By themselves they are a minor change.
    files: Mapping[str, Blob | None] = {}
    # Other files as our own rules have changed them, recorded in silence before `files`, and that commit's subject.
    restated: Mapping[str, Blob] = {}
    reason: str = ""
    # For the commit's subject, such as "2 pages changed, 1 removed".
    summary: str = ""
    warnings: tuple[str, ...] = ()
    # What to find in `WatchState.memos` next time.
    memo: Blob | None = None
    unfinished: bool = False
    # News of a lasting failure among its documents, or of its end.
    notice: Notice | None = None


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    watch_id: str
    outcome: Outcome
    steps: tuple[Step, ...] = ()
    failure: Failure | None = None
    # Things to tell whoever runs it, though the check went well: a limit reached, a linked file that failed.
    warnings: tuple[str, ...] = ()
    state: WatchState | None = None
    notice: Notice | None = None

    @property
    def detail(self) -> str:
        return self.failure.cause if self.failure else self.steps[-1].summary if self.steps else ""
