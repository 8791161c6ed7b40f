"""Moves the archive's branch and brings the user's files along, in an order that survives a kill.

While the branch is ahead of the index, the user's next commit would silently revert the snapshots. So we hold git's
own `index.lock` for that time, and write into it which paths must follow, for the next run to finish the job.
"""

import os
import shutil
import time
from pathlib import Path

from watcher.archive.layout import SNAPSHOTS
from watcher.archive.repository import Repository
from watcher.branches import OWN_BRANCHES
from watcher.errors import UsageError, WatcherError
from watcher.text import plural

_OURS = b"watcher\0"
_MOST_NAMED = 300
_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


def require_ready(repository: Repository) -> None:
    """Stop before any work if it could not be recorded."""
    if repository.checked_out in OWN_BRANCHES:
        raise UsageError(f"watcher keeps its own data on {repository.checked_out}. Run `git switch -` first.")
    if repository.branch != repository.checked_out:
        return
    if any((repository.git_dir / name).exists() for name in ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")):
        raise WatcherError("A merge is in progress in this repository. Finish or abort it, then run again.")
    if edited := _edited(repository, [SNAPSHOTS], untracked=False):
        raise _would_overwrite(*edited)


def move_branch(repository: Repository, old: str | None, new: str) -> None:
    branch = f"refs/heads/{repository.branch}"
    if repository.branch != repository.checked_out:
        repository.git("update-ref", "--create-reflog", "-m", "watcher", branch, new, writes=True)
        return
    changed = set(repository.git("diff-tree", "-r", "-z", "--name-only", old or _EMPTY_TREE, new).split("\0")) - {""}
    paths = _covering(changed)
    _take_index(repository, paths)
    try:
        for edit in _edited(repository, paths, untracked=True) if paths else ():
            if edit[3:] in changed or not edit.startswith("??"):
                raise _would_overwrite(edit)
        repository.git("update-ref", "-m", "watcher", branch, new, old or "", writes=True)
    except WatcherError:
        _index_lock(repository).unlink()
        raise
    _follow(repository, paths)


def finish_interrupted(repository: Repository) -> None:
    lock = _index_lock(repository)
    if not lock.exists() or not (note := lock.read_bytes()).startswith(_OURS):
        return
    before, *paths = os.fsdecode(note.removeprefix(_OURS)).split("\0")
    _follow(repository, paths if before != (repository.resolve("HEAD") or "") else [])


def settle(repository: Repository) -> None:
    """Git reads a file anew at each look until the index is a second younger, which adds up after a large run."""
    index = repository.git_dir / "index"
    if repository.branch != repository.checked_out or not index.exists() or time.time() < index.stat().st_mtime + 1:
        return
    try:
        _take_index(repository, [])
    except WatcherError:
        return
    try:
        _edit_index(repository, "update-index", "-q", "--unmerged", "--refresh", "--force-write-index")
    finally:
        _index_lock(repository).unlink()


def _covering(paths: set[str]) -> list[str]:
    """The paths themselves while they are few, which spares git looking at every snapshot."""
    if len(paths) <= _MOST_NAMED:
        return sorted(paths)
    return sorted({SNAPSHOTS if path.startswith(f"{SNAPSHOTS}/") else path for path in paths})


def _index_lock(repository: Repository) -> Path:
    return repository.git_dir / "index.lock"


def _take_index(repository: Repository, paths: list[str]) -> None:
    note, draft = (
        _OURS + os.fsencode("\0".join([repository.resolve("HEAD") or "", *paths])),
        repository.scratch / "note",
    )
    draft.unlink(missing_ok=True)
    draft.write_bytes(note)
    try:
        try:
            os.link(draft, _index_lock(repository))  # Appears whole or not at all.
        except (PermissionError, NotImplementedError):  # This file system has no hard links.
            with _index_lock(repository).open("xb") as lock:
                lock.write(note)
    except FileExistsError:
        message = (
            f"Another git command holds {_index_lock(repository)}. Let it finish, or remove that file if none runs."
        )
        raise WatcherError(message) from None


def _follow(repository: Repository, paths: list[str]) -> None:
    """Make these paths match HEAD, in the index and the files, then let go of the index."""
    if paths:
        # A path that an interrupted attempt already removed matches nothing, which `restore` refuses.
        known = repository.git("ls-files", "-z", "--with-tree=HEAD", "--", *paths).split("\0")
        paths = _covering(set(known) - {""})
    if paths:
        _edit_index(repository, "restore", "--quiet", "--source=HEAD", "--staged", "--worktree", "--", *paths)
    _index_lock(repository).unlink()


def _edit_index(repository: Repository, *command: str) -> None:
    """Git works on a copy, since we hold the lock of the real one."""
    index, copy = repository.git_dir / "index", repository.git_dir / "watcher-index"
    for leftover in (copy, copy.with_suffix(".lock")):
        leftover.unlink(missing_ok=True)
    if index.exists():
        shutil.copy2(index, copy)
    repository.git(*command, writes=True, GIT_INDEX_FILE=str(copy))
    copy.replace(index)


def _edited(repository: Repository, paths: list[str], *, untracked: bool) -> list[str]:
    mode = f"--untracked-files={'all' if untracked else 'no'}"
    return list(
        filter(None, repository.git("status", "--porcelain", "-z", "--no-renames", mode, "--", *paths).split("\0"))
    )


def _would_overwrite(edit: str, *more_snapshots: str) -> WatcherError:
    path = edit[3:]
    if more_snapshots:
        return WatcherError(
            f"{path} and {plural(len(more_snapshots), 'other file')} have edits that are not committed, and watcher "
            f"would overwrite them. Commit them, or undo them with `git restore -SW {SNAPSHOTS}`."
        )
    fix = "Move it away" if edit.startswith("??") else f"Commit it, or undo it with `git restore -SW {path}`"
    return WatcherError(f"{path} has an edit that is not committed, and watcher would overwrite it. {fix}.")
