"""What a proposed `watches.toml` would do, watch by watch."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from watcher.archive.blobs import MemoryBlobs
from watcher.archive.history import History
from watcher.archive.layout import CONTENT
from watcher.config.load import ConfigError, decode, parse
from watcher.config.model import Config, Watch
from watcher.fetch.replies import Failure
from watcher.files import replace_file
from watcher.github.callouts import LABELS, edited_keys
from watcher.preview.report import Preview, preview_watch

# A stranger's file must not turn a runner into a crawler, and nobody reviews more.
MOST_PREVIEWS = 20
_LARGEST_FILE = 20_000_000


class Reviewed(Struct, frozen=True):
    watch_id: str
    # The keys whose values differ. None for a watch that is added.
    edited: list[str] | None
    # Other watches of the same page.
    duplicates: list[str]
    # None where the edit cannot change what is kept, and past the limit.
    preview: Preview | None


# What one job leaves for the next: by the digest of each request, or under PULL_REQUEST.
Reviews = dict[str, list[Reviewed]]
PULL_REQUEST = "pull request"


def base_config(data: bytes) -> Config:
    """Against a base that is itself broken, everything counts as new."""
    try:
        return parse(decode(data))
    except ConfigError:
        return Config()


def review(
    root: Path, base: Config, proposed: Config, watches: Sequence[Watch], history: History | None, *, untrusted: bool
) -> list[Reviewed]:
    """Those of `watches` that are added or edited."""
    before = {watch.id: watch for watch in base.watches}
    touched = [watch for watch in watches if watch != before.get(watch.id)]
    edits = {watch.id: edited_keys(before[watch.id], watch) for watch in touched if watch.id in before}
    to_read = [watch for watch in touched if watch.id not in edits or set(edits[watch.id]) - LABELS]
    to_read.sort(key=lambda watch: watch.id in edits)
    previews = {
        # An added watch has no past alerts, and looking for them would fetch a shallow clone's whole history.
        watch.id: preview_watch(root, watch, history if watch.id in edits else None, untrusted=untrusted)
        for watch in to_read[: MOST_PREVIEWS if untrusted else None]
    }
    twins = _Twins(proposed, history)
    return [
        Reviewed(watch.id, edits.get(watch.id), twins.of(watch, previews.get(watch.id)), previews.get(watch.id))
        for watch in touched
    ]


def without_private_text(reviewed: Sequence[Reviewed], private: set[str]) -> list[Reviewed]:
    """For summaries and comments, which show of a private watch only what the proposal itself does."""
    withheld = Preview(watch_id="", url="", failure=Failure("refused", "it is private, so its text is not shown here"))
    return [
        replace(
            each,
            duplicates=[twin for twin in each.duplicates if twin not in private],
            preview=withheld if each.preview and each.watch_id in private else each.preview,
        )
        for each in reviewed
    ]


def save_reviews(path: Path, reviews: Reviews) -> None:
    replace_file(path, msgspec.json.encode(reviews))


def load_reviews(path: Path) -> Reviews | None:
    """The file comes from a job that a stranger may control. None if it is missing or is something else."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_FILE:
        return None
    try:
        return msgspec.json.decode(path.read_bytes(), type=Reviews)
    except (ValueError, RecursionError):
        return None


class _Twins:
    """Finds watches of the same address, however it is spelled, or with the very same text."""

    def __init__(self, config: Config, history: History | None) -> None:
        self._by_key: dict[str, list[str]] = {}
        ids = [watch.id for watch in config.watches]
        stored = history.repository.watch_files(history.tip, ids) if history else {}
        for watch in config.watches:
            for key in filter(None, (_page_key(watch), stored.get(watch.id, {}).get(CONTENT))):
                self._by_key.setdefault(key, []).append(watch.id)

    def of(self, watch: Watch, preview: Preview | None) -> list[str]:
        keys = [_page_key(watch), MemoryBlobs().write(preview.text.encode()) if preview and preview.text else ""]
        same = dict.fromkeys(watch_id for key in keys for watch_id in self._by_key.get(key, ())[:11])
        return [watch_id for watch_id in same if watch_id != watch.id][:10]


def _page_key(watch: Watch) -> str:
    if not watch.url.startswith("http"):
        return watch.url or watch.command
    parts = urlsplit(watch.shown_url)
    query = sorted(pair for pair in parts.query.split("&") if pair and not pair.startswith("utm_"))
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{'&'.join(query)} {watch.body or ''}"
