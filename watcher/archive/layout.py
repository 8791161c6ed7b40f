"""The stored format: which files a document has, and what `about.json` says."""

from collections.abc import Mapping
from datetime import datetime

import msgspec
from msgspec import Struct

from watcher.errors import WatcherError

FORMAT = 1
SNAPSHOTS = "snapshots"
CONTENT = "content.md"
ABOUT = "about.json"
# The folders of a watch that hold its further documents.
FILES, PAGES = "files", "pages"

ATTRIBUTES_PATH = f"{SNAPSHOTS}/.gitattributes"
ATTRIBUTES = b"""\
# Snapshots are stored byte for byte, and `git log -p` shows their text but not their sources.
* -text -filter -ident -diff
content.md diff
audit.md diff
about.json diff
"""

# A git object id.
Blob = str


class About(Struct, frozen=True, kw_only=True, omit_defaults=True):
    format: int
    url: str
    final_url: str
    title: str
    media_type: str
    fetched: datetime
    sha256: str
    size: int
    # The name of the stored source beside this file, and how to read it.
    source: str | None
    source_type: str
    # Of the reading rules and the extractor.
    fingerprint: str
    # Of what was asked for: URL, body and the like.
    request: str
    private: bool = False
    # The HTTP status, while the page is gone.
    gone: int | None = None
    # While minor changes add up: the text that was last announced.
    announced: Blob | None = None
    # The `download` pattern that found it.
    pattern: str | None = None
    # For a file without text that a secret keeps out of git: the SHA-256 of what it holds.
    unpacked: str | None = None


def encode_about(about: About) -> bytes:
    return msgspec.json.format(msgspec.json.encode(about), indent=2) + b"\n"


class _Version(Struct):
    format: int


def decode_about(data: bytes) -> About | None:
    """`None` for a file that someone has damaged: the snapshot beside it then counts as a baseline."""
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) > FORMAT:
            raise WatcherError(f"This archive has format {version}, and this watcher reads {FORMAT}. Upgrade watcher.")
        return msgspec.json.decode(data, type=About)
    except msgspec.DecodeError:
        return None


def join(*parts: str) -> str:
    return "/".join(filter(None, parts))


def documents(files: Mapping[str, Blob]) -> dict[str, dict[str, Blob]]:
    """A watch's files by the folder of their document, which is "" for the page itself."""
    folders: dict[str, dict[str, Blob]] = {}
    for path, blob in files.items():
        folder, _, name = path.rpartition("/")
        folders.setdefault(folder, {})[name] = blob
    return {folder: names for folder, names in folders.items() if CONTENT in names}


def owner(path: str, watch_ids: Mapping[str, object] | set[str]) -> tuple[str, str] | None:
    """The watch that a path in the repository belongs to, and the path within its folder."""
    top, _, inner = path.partition("/")
    end = inner.find("/") if top == SNAPSHOTS else -1
    while end > 0:
        rest = inner[end + 1 :]
        if inner[:end] in watch_ids and ("/" not in rest or rest.startswith((f"{FILES}/", f"{PAGES}/"))):
            return inner[:end], rest
        end = inner.find("/", end + 1)
    return None


def watch_ids_in(paths: list[str]) -> set[str]:
    """The watches that these paths hold snapshots of."""
    folders = {
        path.removeprefix(f"{SNAPSHOTS}/").rpartition("/")[0]
        for path in paths
        if path.startswith(f"{SNAPSHOTS}/") and path.endswith(f"/{CONTENT}")
    } - {""}
    return {folder for folder in folders if owner(join(SNAPSHOTS, folder, CONTENT), folders) == (folder, CONTENT)}
