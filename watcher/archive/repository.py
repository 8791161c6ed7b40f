"""The git repository that holds an archive."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from watcher.archive.layout import SNAPSHOTS, Blob, owner
from watcher.config.model import FILE_NAME
from watcher.errors import UsageError, WatcherError

if not shutil.which("git"):
    raise WatcherError("git is not installed. Install it, and make sure that it is on the PATH.")

import git

from watcher.archive.blobs import GitBlobs

# Nobody is there to answer a prompt, a read must not take the index lock, and ids are never patterns.
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}


class GitError(WatcherError):
    def __init__(self, command: str, output: str) -> None:
        self.output = output.strip()
        super().__init__(f"git {command} failed: {self.output}")


class Repository:
    def __init__(self, root: Path, branch: str | None = None) -> None:
        """Open an existing archive. `branch` holds its snapshots; by default the one that is checked out."""
        if not (root / ".git").exists():
            raise UsageError(f"Nothing has been recorded in {root} yet. Start with `watcher run`.")
        self.root = root
        self._git = git.Git(root)
        self._branch = branch
        # The open run lock. Commands that write inherit it, so it outlives us for as long as they do.
        self.lock_descriptor: int | None = None
        folders = self.git(
            "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format"
        )
        git_dir, common_dir, object_format = folders.split("\n")
        if object_format != "sha1":
            raise UsageError(f"This repository uses {object_format} object ids. Keep the archive in a SHA-1 one.")
        self.git_dir, self.common_dir = Path(git_dir), Path(common_dir)
        self.blobs = GitBlobs(root, self.common_dir / "objects")

    @classmethod
    def ensure(cls, root: Path, branch: str | None = None) -> "Repository":
        """Open the archive, starting its repository if there is none."""
        if not (root / ".git").exists():
            outer = git.Git(root)
            if outer.execute(["git", "ls-files", "--", FILE_NAME], with_exceptions=False):
                raise UsageError(f"{FILE_NAME} is in a subfolder of a repository. Move it to that repository's top.")
            # Made aside and moved into place, so that a kill or a second run cannot leave half a repository.
            with tempfile.TemporaryDirectory(dir=root, prefix=".watcher-") as scratch:
                outer.execute(["git", "init", "--quiet", "--initial-branch=main", "--object-format=sha1", scratch])
                try:
                    Path(scratch, ".git").rename(root / ".git")
                except OSError:
                    if not (root / ".git").exists():
                        raise
        return cls(root, branch)

    @property
    def scratch(self) -> Path:
        """A folder for what belongs to this clone alone, such as caches and checkpoints."""
        folder = self.common_dir / "watcher"
        folder.mkdir(exist_ok=True)
        return folder

    def git(self, *arguments: str, feed: bytes | None = None, writes: bool = False, **environment: str) -> str:
        """Run git and return what it prints. Raises `GitError`."""
        options: dict[str, Any] = {"pass_fds": [self.lock_descriptor]} if writes and self.lock_descriptor else {}
        command = ["git", "-c", "core.hooksPath=/dev/null", *arguments] if writes else ["git", *arguments]
        process = self._git.execute(command, as_process=True, istream=-1, env=_ENVIRONMENT | environment, **options)
        output, errors = process.proc.communicate(feed)
        if process.proc.returncode:
            raise GitError(arguments[0], os.fsdecode(errors + output))
        return os.fsdecode(output).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """Run a git command whose failure just means "no"."""
        try:
            return self.git(*arguments)
        except GitError:
            return None

    def resolve(self, name: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")

    @cached_property
    def checked_out(self) -> str | None:
        return (self.ask("symbolic-ref", "--quiet", "HEAD") or "").removeprefix("refs/heads/") or None

    @property
    def branch(self) -> str:
        if name := self._branch or self.checked_out:
            return name
        raise UsageError("No branch is checked out, so there is nowhere to record. Run `git switch BRANCH` first.")

    @cached_property
    def remote(self) -> str | None:
        remotes = self.git("remote").split()
        if len(remotes) < 2:
            return next(iter(remotes), None)
        upstream = self.ask("config", f"branch.{self._branch or self.checked_out}.remote")
        return upstream if upstream in remotes else "origin" if "origin" in remotes else remotes[0]

    def tip(self) -> str | None:
        """The archive's newest commit. A branch of its own starts from the remote's, or else from HEAD."""
        if self._branch is None or self._branch == self.checked_out:
            return self.resolve("HEAD")
        names = (f"refs/heads/{self._branch}", f"refs/remotes/{self.remote}/{self._branch}", "HEAD")
        return next(filter(None, map(self.resolve, names)), None)

    def files(self, commit: str | None, *folders: str) -> dict[str, Blob]:
        """Every file in a commit, or in some of its folders."""
        listing = self.git("ls-tree", "-r", "-z", commit, "--", *folders) if commit else ""
        entries = (entry.partition("\t") for entry in listing.split("\0") if entry)
        return {path: details[-40:] for details, _, path in entries}

    def watch_files(self, commit: str | None, watch_ids: Iterable[str]) -> Mapping[str, dict[str, Blob]]:
        """Each watch's files, by their path within its folder."""
        found: dict[str, dict[str, Blob]] = {watch_id: {} for watch_id in watch_ids}
        folders = [f"{SNAPSHOTS}/{watch_id}" for watch_id in found] if 0 < len(found) < 20 else [SNAPSHOTS]
        for path, blob in self.files(commit, *folders).items():
            if owned := owner(path, found):
                found[owned[0]][owned[1]] = blob
        return found

    def sizes(self, blobs: Iterable[Blob]) -> dict[Blob, int]:
        """Uncompressed, since a delta's base may not be on the remote."""
        feed = "".join(f"{blob}\n" for blob in blobs).encode()
        lines = self.git("cat-file", "--batch-check=%(objectname) %(objectsize)", feed=feed).splitlines()
        return {blob: int(size) for blob, size in map(str.split, lines)}

    def unpushed_size(self) -> int:
        tip = self.tip()
        return int(self.git("rev-list", "--disk-usage", "--objects", tip, "--not", "--remotes")) if tip else 0

    def deepen(self, commits: int | None = None) -> bool:
        """Fetch more history, or all of it, into a shallow clone. False if there is no more to get."""
        boundary = self.common_dir / "shallow"
        if not boundary.exists() or not self.remote:
            return False
        before = boundary.read_bytes()
        amount = f"--deepen={commits}" if commits else "--unshallow"
        branches = {self._branch, self.checked_out} - {None}
        known = [f"refs/heads/{name}" for name in branches if self.resolve(f"refs/remotes/{self.remote}/{name}")]
        self.git("fetch", "--quiet", "--no-tags", "--no-auto-gc", amount, self.remote, *known)
        return not boundary.exists() or boundary.read_bytes() != before

    def tidy(self) -> None:
        """Let git pack loose objects when it finds that worth while."""
        # A shallow clone is thrown away after its run. Without cruft packs, old run state would set off gc each time.
        if not (self.common_dir / "shallow").exists():
            self.ask("-c", "gc.autoDetach=false", "-c", "gc.cruftPacks=true", "gc", "--auto", "--quiet")
