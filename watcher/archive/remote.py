"""Keeping in step with the remote: fetch, replay what is ours on top, and push."""

import re
from contextlib import suppress

from watcher.archive import worktree
from watcher.archive.commits import ID_TRAILER
from watcher.archive.importer import Draft, write_commits
from watcher.archive.layout import owner
from watcher.archive.log import Commit, read_commits
from watcher.archive.repository import GitError, Repository
from watcher.archive.state import tracking_ref
from watcher.branches import STATE_BRANCH, SUBSCRIBERS_BRANCH
from watcher.errors import UsageError, WatcherError


def is_run_elsewhere(repository: Repository) -> bool:
    """Whether the remote has run state, so that some other machine records there."""
    if not repository.remote:
        return False
    if repository.resolve(tracking_ref(repository)):
        return True
    # A shallow clone knows one branch only. Asking once is enough, and a remote out of reach does not stop a local run.
    first_run = not repository.resolve(f"refs/heads/{STATE_BRANCH}")
    return first_run and bool(repository.ask("ls-remote", repository.remote, f"refs/heads/{STATE_BRANCH}"))


class Remote:
    def __init__(self, repository: Repository) -> None:
        if not repository.remote:
            raise UsageError("There is no remote to push to. Add one with `git remote add origin URL`, or drop --push.")
        self.repository, self.name = repository, repository.remote
        self._heads: dict[str, str] = {}

    def fetch(self) -> bool:
        """Learn where the remote's branches are. Returns whether any has moved since we last knew."""
        repository, before = self.repository, self._heads
        branches = (repository.branch, STATE_BRANCH, SUBSCRIBERS_BRANCH)
        try:
            listing = repository.git("ls-remote", self.name, *(f"refs/heads/{branch}" for branch in branches))
            present = [branch for branch in branches if f"\trefs/heads/{branch}\n" in f"{listing}\n"]
            if present:
                specs = [f"+refs/heads/{branch}:{self._tracking(branch)}" for branch in present]
                repository.git("fetch", "--quiet", "--no-tags", "--no-auto-gc", self.name, *specs)
        except GitError as error:
            raise WatcherError(f"Could not fetch from {self.name}: {_without_logins(error.output)}") from None
        for branch in {STATE_BRANCH, SUBSCRIBERS_BRANCH} - set(present):
            if repository.resolve(self._tracking(branch)):
                repository.git("update-ref", "-d", self._tracking(branch), writes=True)
        self._heads = {branch: repository.resolve(self._tracking(branch)) or "" for branch in present}
        return self._heads != before

    def catch_up(self) -> set[str]:
        """Put our unpushed commits on top of the remote's, as last fetched.

        Where both sides recorded the same watch, the remote's record stands. Returns those watches, to check again.
        """
        repository = self.repository
        ours, theirs = repository.tip(), self._heads.get(repository.branch)
        if theirs is None or ours == theirs:
            return set()
        base = ours and repository.ask("merge-base", ours, theirs)
        if ours and not base and repository.deepen():
            base = repository.ask("merge-base", ours, theirs)
        if base == theirs:
            return set()
        unpushed = read_commits(repository, f"{theirs}..{ours}", "--") if ours else []
        touched = (
            {path for commit in read_commits(repository, f"{ours}..{theirs}", "--") for path in commit.files}
            if unpushed
            else set()
        )
        our_watches = {watch_id for commit in unpushed for watch_id in commit.watch_ids}
        contested = {owned[0] for path in touched if (owned := owner(path, our_watches))}
        drafts = [draft for commit in unpushed if (draft := self._replayed(commit, touched, contested))]
        worktree.move_branch(repository, ours, write_commits(repository, theirs, drafts) if drafts else theirs)
        return contested

    def is_behind(self) -> bool:
        """Whether the remote lacks commits of our archive."""
        return self.repository.tip() != self._heads.get(self.repository.branch)

    def push(self) -> bool:
        """Push the archive and the state together. Returns false, having fetched, if the remote has moved."""
        repository = self.repository
        heads = {repository.branch: repository.tip()}
        heads |= {branch: repository.resolve(f"refs/heads/{branch}") for branch in (STATE_BRANCH, SUBSCRIBERS_BRANCH)}
        moved = {branch: head for branch, head in heads.items() if head and head != self._heads.get(branch)}
        if not moved:
            return True
        # Only the state may be replaced, and only the very state that we read. A bare lease could erase commits.
        lease = f"--force-with-lease=refs/heads/{STATE_BRANCH}:{self._heads.get(STATE_BRANCH, '')}"
        specs = [f"{head}:refs/heads/{branch}" for branch, head in moved.items()]
        try:
            repository.git("push", "--quiet", "--atomic", lease, self.name, *specs)
        except GitError as error:
            with suppress(WatcherError):
                if self.fetch():
                    return False
            raise WatcherError(
                f"{self.name} refused the push:\n{_without_logins(error.output)}\n"
                "Let this job write to the repository, or set `archive_branch` to a branch that no rule protects."
            ) from None
        self._heads |= moved
        updates = "".join(f"update {self._tracking(branch)} {head}\n" for branch, head in moved.items())
        repository.git("update-ref", "--stdin", feed=updates.encode(), writes=True)
        return True

    def _tracking(self, branch: str) -> str:
        return f"refs/remotes/{self.name}/{branch}"

    def _replayed(self, commit: Commit, touched: set[str], contested: set[str]) -> Draft | None:
        if not commit.name and (len(commit.parents) > 1 or touched & commit.files.keys()):
            subject = commit.message.partition("\n")[0]
            raise WatcherError(
                f"Your commit {subject!r} clashes with {self.name}. Run `git pull --rebase`, then try again."
            )
        files = {path: file for path, file in commit.files.items() if not (commit.name and owner(path, contested))}
        if commit.name and contested.issuperset(commit.watch_ids):
            return None
        dropped = {f"{ID_TRAILER}: {watch_id}" for watch_id in contested}
        message = "\n".join(line for line in commit.message.split("\n") if line not in dropped)
        blobs, modes = (
            {path: file.new for path, file in files.items()},
            {path: file.mode for path, file in files.items()},
        )
        return Draft(message, commit.author, blobs, modes)


def _without_logins(output: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", output)
