"""Questions about repositories that are not the archive."""

from pathlib import Path

from watcher.archive.repository import Repository


def checkout_origin(folder: Path) -> tuple[str, str] | None:
    """A checkout's remote, and the newest of its commits that the remote is known to have."""
    if not (folder / ".git").exists() or not (repository := Repository(folder)).remote:
        return None
    unpushed = repository.ask("rev-list", "--boundary", "HEAD", "--not", f"--remotes={repository.remote}")
    pushed = (
        [line[1:] for line in unpushed.split() if line.startswith("-")] if unpushed else [repository.resolve("HEAD")]
    )
    return (repository.git("remote", "get-url", repository.remote), pushed[0]) if pushed and pushed[0] else None


def remote_commit(url: str, name: str) -> str | None:
    """The commit of a branch, a tag or HEAD."""
    import git  # Only after `Repository` has found the program.

    refs = [f"refs/tags/{name}^{{}}", f"refs/tags/{name}", f"refs/heads/{name}", name]
    command = ["git", "ls-remote", "--", url, *refs]
    listing = git.Git().execute(command, with_exceptions=False, env={"GIT_TERMINAL_PROMPT": "0"}, kill_after_timeout=60)
    commits = {ref: commit for commit, _, ref in (line.partition("\t") for line in str(listing).splitlines())}
    return next((commits[ref] for ref in refs if ref in commits), None)
