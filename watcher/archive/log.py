"""Reads many commits, with their trailers and files, from one `git log`."""

import re
from typing import NamedTuple

from watcher.archive.commits import CHANGE_TRAILER, ID_TRAILER, NAME_PATTERN, OUTCOME_TRAILER
from watcher.archive.layout import Blob
from watcher.archive.repository import Repository

_FORMAT = "%x00commit%x00%H%x00%P%x00%ct%x00%an <%ae> %ad%x00%B"
_TRAILER = re.compile(rf"^({ID_TRAILER}|{OUTCOME_TRAILER}|{CHANGE_TRAILER}): (\S+)$", re.MULTILINE)
_NO_BLOB = "0" * 40


class FileChange(NamedTuple):
    old: Blob | None
    new: Blob | None
    mode: str


class Commit(NamedTuple):
    id: str
    parents: list[str]
    timestamp: int
    author: str
    message: str
    files: dict[str, FileChange]
    # From the trailers. A commit that watcher did not make has no name.
    name: str | None
    event: str
    watch_ids: list[str]


def read_commits(repository: Repository, *selection: str) -> list[Commit]:
    """The commits that `git log` selects, oldest first."""
    options = (
        "--raw",
        "--root",
        "-z",
        "--no-abbrev",
        "--no-renames",
        "--no-show-signature",
        "--no-follow",
        "--date=raw",
    )
    output = repository.git("log", *options, "--topo-order", "--reverse", f"--format={_FORMAT}", *selection)
    fields = iter(output.split("\0"))
    commits: list[Commit] = []
    for field in fields:
        if field == "commit":
            commits.append(_commit(*(next(fields) for _ in range(5))))
        elif field.lstrip("\n").startswith(":"):
            _, mode, old, new, _ = field.split()
            commits[-1].files[next(fields)] = FileChange(_blob(old), _blob(new), mode)
    return commits


def _commit(commit_id: str, parents: str, timestamp: str, author: str, message: str) -> Commit:
    trailers = _TRAILER.findall(message.rstrip().rpartition("\n\n")[2])
    last = dict(trailers)
    name = last.get(CHANGE_TRAILER, "")
    watch_ids = [value for key, value in trailers if key == ID_TRAILER]
    named = name if re.fullmatch(NAME_PATTERN, name) else None
    event = last.get(OUTCOME_TRAILER, "")
    return Commit(commit_id, parents.split(), int(timestamp), author, message, {}, named, event, watch_ids)


def _blob(object_id: str) -> Blob | None:
    return None if object_id == _NO_BLOB else object_id
