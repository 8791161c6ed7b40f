"""What a run has found but not yet recorded, and its checkpoint in this clone."""

import time
from pathlib import Path

from msgspec import Struct, field

from watcher.archive.blobs import Blobs, MissingBlob
from watcher.check.fingerprints import settings_fingerprint
from watcher.check.values import Job, Tools, Version
from watcher.crawl.memo import Memo, decode, encode
from watcher.files import replace_file
from watcher.text import short_hash

MEMO = "crawl"
_SHORTEST_INTERVAL = 1.0
# Saving takes no more than one part in this many of a crawl's time.
_COST_RATIO = 20


class Progress(Struct):
    # The archive, memo and settings that it builds on.
    basis: str
    memo: Memo
    # By folder.
    versions: dict[str, tuple[Version, ...]] = field(default_factory=dict)
    pages_visited: int = 0


class Checkpoints:
    def __init__(self, job: Job, tools: Tools) -> None:
        self._job, self._blobs = job, tools.blobs
        self._path: Path | None = tools.scratch and tools.scratch / "crawls" / short_hash(job.watch.id)
        self._next = time.monotonic() + _SHORTEST_INTERVAL

    def resume(self) -> Progress:
        """Where a killed run stopped, or else where the last recorded one did."""
        job, blob = self._job, self._job.state.memos.get(MEMO)
        basis = short_hash(blob or "", settings_fingerprint(job.watch), repr(job.recheck), *sorted(job.files.values()))
        saved = decode(self._path.read_bytes(), Progress) if self._path and self._path.exists() else None
        if saved and saved.basis == basis and _is_whole(saved, self._blobs):
            return saved
        return Progress(basis, (blob and decode(self._blobs.read(blob), Memo)) or Memo())

    def offer(self, progress: Progress) -> None:
        if time.monotonic() >= self._next:
            self._save(progress)

    def close(self, progress: Progress) -> None:
        """Recording versions outdates the checkpoint. Without any, the next run could take it for its own work."""
        if progress.versions:
            self._save(progress)
        elif self._path:
            self._path.unlink(missing_ok=True)

    def _save(self, progress: Progress) -> None:
        started = time.monotonic()
        if self._path:
            replace_file(self._path, encode(progress))
        self._next = time.monotonic() + max(_SHORTEST_INTERVAL, (time.monotonic() - started) * _COST_RATIO)


def _is_whole(progress: Progress, blobs: Blobs) -> bool:
    """`git gc` removes what no commit has come to use."""
    try:
        for versions in progress.versions.values():
            for blob in (blob for version in versions for blob in version.files.values() if blob):
                blobs.read(blob)
    except MissingBlob:
        return False
    return True
