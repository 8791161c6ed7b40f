"""The branch that holds the encrypted subscribers, with its history.

Its files are named by their content and can be read in any order, so two copies join without the key.
"""

from collections.abc import Iterable, Mapping

from watcher.archive.importer import Draft, signature, write_commits
from watcher.archive.layout import Blob
from watcher.archive.repository import Repository
from watcher.branches import SUBSCRIBERS_BRANCH
from watcher.clock import now

_OURS = f"refs/heads/{SUBSCRIBERS_BRANCH}"
_SUFFIX = ".sealed"


def read_records(repository: Repository) -> dict[str, bytes]:
    """The records of this clone and of the remote as last fetched, by file name."""
    files = {name: blob for tip in set(_tips(repository)) for name, blob in repository.files(tip).items()}
    return {name: repository.blobs.read(blob) for name, blob in files.items() if name.endswith(_SUFFIX)}


def add_record(repository: Repository, record: bytes, *, replacing: Iterable[str] = ()) -> str:
    """Returns the new record's name."""
    catch_up(repository)
    blob = repository.blobs.write(record)
    files: dict[str, Blob | None] = dict.fromkeys(replacing)
    _commit(repository, repository.resolve(_OURS), "Update the subscribers", files | {blob + _SUFFIX: blob})
    return blob + _SUFFIX


def catch_up(repository: Repository) -> None:
    """Put this clone's branch on top of the remote's, as last fetched, so that it can be pushed."""
    ours, theirs = _tips(repository)
    if theirs is None or ours == theirs:
        return
    base = ours and repository.ask("merge-base", ours, theirs)
    if ours in (None, base):
        repository.git("update-ref", _OURS, theirs, writes=True)
    elif base != theirs:
        shared = repository.files(base)
        added = {name: blob for name, blob in repository.files(ours).items() if name not in shared}
        _commit(repository, theirs, "Join the subscribers of two clones", added)


def _tips(repository: Repository) -> tuple[str | None, str | None]:
    theirs = f"refs/remotes/{repository.remote}/{SUBSCRIBERS_BRANCH}"
    listing = repository.git("for-each-ref", "--format=%(refname) %(objectname)", _OURS, theirs)
    tips = dict(line.split() for line in listing.splitlines())
    return tips.get(_OURS), tips.get(theirs)


def _commit(repository: Repository, parent: str | None, subject: str, files: Mapping[str, Blob | None]) -> None:
    write_commits(repository, parent, [Draft(f"{subject}\n", signature(now()), files)], _OURS)
