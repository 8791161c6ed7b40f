"""Edits of `watches.toml` as git sees them: what one changes, and a branch that proposes one."""

from watcher.archive.importer import Draft, signature, write_commits
from watcher.archive.repository import Repository
from watcher.clock import now
from watcher.config.model import FILE_NAME
from watcher.errors import UsageError


def commit_named(repository: Repository, revision: str) -> str:
    if not revision.startswith("-") and (commit := repository.resolve(revision)):
        return commit
    raise UsageError(f"This clone has no commit {revision!r}. Fetch it, or name another, such as origin/main.")


def config_at(repository: Repository, commit: str) -> bytes:
    blob = repository.blobs.find(f"{commit}:{FILE_NAME}")
    return repository.blobs.read(blob) if blob else b""


def files_changed_since(repository: Repository, commit: str) -> list[str]:
    """On this side only: what the other side has gained since the two parted is no part of a proposal."""
    fork = repository.ask("merge-base", commit, "HEAD") or commit
    return list(filter(None, repository.git("diff", "--name-only", "--no-renames", "-z", fork, "--").split("\0")))


def commit_config(repository: Repository, data: bytes, message: str) -> str:
    """A commit on top of HEAD that no branch of this clone has."""
    draft = Draft(f"{message}\n", signature(now()), {FILE_NAME: repository.blobs.write(data)})
    return write_commits(repository, repository.resolve("HEAD"), [draft])


def push_proposal(repository: Repository, commit: str, branch: str) -> None:
    repository.git("push", "--quiet", repository.remote or "origin", f"+{commit}:refs/heads/{branch}")
