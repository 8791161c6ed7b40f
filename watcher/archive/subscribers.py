"""The branch that holds the encrypted subscribers, with its history."""

from watcher.archive.repository import Repository

SUBSCRIBERS_BRANCH = "watcher-subscribers"


def catch_up(repository: Repository) -> None:
    """Put this clone's branch on top of the remote's, as last fetched, so that it can be pushed."""
    ours = f"refs/heads/{SUBSCRIBERS_BRANCH}"
    theirs = repository.resolve(f"refs/remotes/{repository.remote}/{SUBSCRIBERS_BRANCH}")
    if theirs and not repository.resolve(ours):
        repository.git("update-ref", ours, theirs, writes=True)
