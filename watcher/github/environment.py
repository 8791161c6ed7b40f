"""What GitHub Actions tells a job about where it runs."""

import json
import os
import re
from pathlib import Path
from typing import Any

from watcher.errors import WatcherError


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def repository_name() -> str:
    return os.environ.get("GITHUB_REPOSITORY", "")


def has_api() -> bool:
    return in_actions() and bool(repository_name() and os.environ.get("GITHUB_TOKEN"))


def event() -> dict[str, Any]:
    """What started the workflow."""
    path = os.environ.get("GITHUB_EVENT_PATH")
    return json.loads(Path(path).read_bytes()) if in_actions() and path else {}


def repository_is_public() -> bool:
    """Whether it is known to be public, which only a job on Actions can tell. There, it is never a guess."""
    if not in_actions():
        return False
    # The event of a scheduled run may lack the repository, and that of a repeated run may be out of date.
    if has_api():
        from watcher.github.api import Api

        return not Api().get("")["private"]
    if (private := event().get("repository", {}).get("private")) is None:
        raise WatcherError("Could not tell whether this repository is public. Give this step GITHUB_TOKEN.")
    return not private


def pages_url() -> str | None:
    """The site's address: as the workflow found it, or else Pages' default for this repository."""
    if "WATCHER_SITE_URL" in os.environ:
        return os.environ["WATCHER_SITE_URL"] or None
    owner, _, name = repository_name().partition("/")
    if not (in_actions() and name):
        return None
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"


def site_is_unpublished() -> bool:
    """Whether the workflow has found that Pages does not serve this run's site, so that nothing may link to it."""
    return in_actions() and pages_url() is None


def inert(text: str) -> str:
    """Text in which the runner finds no workflow command."""
    return re.sub(r"(?m)(?<=##)(?=\[)|(?<=:)(?=:[a-zA-Z])", "\u200b", text) if in_actions() else text
