"""Writes many commits with one `git fast-import`."""

import os
from collections.abc import Iterable, Mapping
from datetime import datetime

from msgspec import Struct

from watcher.archive.layout import Blob
from watcher.archive.repository import Repository

_IDENTITY = "watcher <watcher@watcher.invalid>"
_SCRATCH_REF = "refs/watcher/next"


class Draft(Struct, frozen=True):
    """A commit to be. A file without a blob is deleted."""

    message: str
    author: str
    files: Mapping[str, Blob | None]
    modes: Mapping[str, str] = {}


def signature(time: datetime) -> str:
    return f"{_IDENTITY} {int(time.timestamp())} +0000"


def write_commits(repository: Repository, parent: str | None, drafts: Iterable[Draft], ref: str = _SCRATCH_REF) -> str:
    """Write a chain of commits on top of `parent`, point `ref` at the last one, and return its id."""
    stream = [f"reset {ref}\n".encode(), f"from {parent}\n".encode() if parent else b""]
    for draft in drafts:
        message = os.fsencode(draft.message)
        stream.append(os.fsencode(f"commit {ref}\nmark :1\ncommitter {draft.author}\ndata {len(message)}\n"))
        stream.append(message + b"\n")
        # Deletions go first, in case a file gives way to a folder.
        for path, blob in sorted(draft.files.items(), key=lambda file: file[1] is not None):
            quoted = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
            action = f"M {draft.modes.get(path, '100644')} {blob}" if blob else "D"
            stream.append(os.fsencode(f'{action} "{quoted}"\n'))
    # Without `done`, a stream that was cut off would commit part of the work.
    stream.append(b"\nget-mark :1\ndone\n")
    return repository.git("fast-import", "--quiet", "--force", "--done", feed=b"".join(stream), writes=True)
