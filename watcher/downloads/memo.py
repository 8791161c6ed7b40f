"""What `download` remembers between runs. Without it, the archive tells nearly as much."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec
from msgspec import Struct

from watcher.archive.blobs import Blobs, MissingBlob
from watcher.archive.layout import Blob
from watcher.archive.state import Seen, WatchState
from watcher.check.snapshot import Snapshot
from watcher.downloads.links import Link, links_in
from watcher.extract.values import Source


class Held(Struct, frozen=True, omit_defaults=True):
    link: Link
    seen: Seen | None = None


class Memo(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # The hash of the page's bytes, and all of its links: patterns may be edited while it answers 304.
    page: str = ""
    links: list[Link] = []
    patterns: tuple[str, ...] = ()
    # By folder.
    files: dict[str, Held] = {}
    # URLs that are no news, though they have yet to be fetched.
    quiet: list[str] = []
    # Of the files that are failing, by folder.
    streaks: dict[str, WatchState] = {}


def recall(blob: Blob | None, page: Snapshot, folders: Mapping[str, Snapshot], blobs: Blobs) -> Memo:
    """The memo, with `files` true to the folders that the archive holds."""
    memo = None
    with suppress(msgspec.DecodeError, MissingBlob):
        memo = msgspec.json.decode(blobs.read(blob), type=Memo) if blob else None
    memo = memo or _from_archive(page, folders)
    files = {
        folder: memo.files.get(folder) or Held(Link(snapshot.about.url if snapshot.about else folder))
        for folder, snapshot in folders.items()
    }
    return msgspec.structs.replace(memo, files=files)


def _from_archive(page: Snapshot, folders: Mapping[str, Snapshot]) -> Memo:
    patterns = {snapshot.about.pattern for snapshot in folders.values() if snapshot.about}
    links = []
    if page.about and (source := page.files.get(page.about.source or "")):
        links = links_in(Source(page.blobs.read(source), page.about.final_url, page.about.source_type))
    return Memo(links=links, patterns=tuple(sorted(filter(None, patterns))))
