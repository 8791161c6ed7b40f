"""What GitHub Actions tells a job about where it runs."""

import json
import os
import re
from pathlib import Path
from typing import Any


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def repository_is_public() -> bool:
    """Whether it is known to be public, which only an Actions event can tell."""
    path = os.environ.get("GITHUB_EVENT_PATH")
    event: dict[str, Any] = json.loads(Path(path).read_bytes()) if in_actions() and path else {}
    return event.get("repository", {}).get("private") is False


def pages_url() -> str | None:
    """The site's address: as the deployment gave it, or else Pages' default for this repository."""
    owner, _, name = os.environ.get("GITHUB_REPOSITORY", "").partition("/")
    if deployed := os.environ.get("WATCHER_SITE_URL"):
        return deployed
    if not (in_actions() and name):
        return None
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"


def inert(text: str) -> str:
    """Text in which the runner finds no workflow command."""
    return re.sub(r"(?m)(?<=##)(?=\[)|(?<=:)(?=:[a-zA-Z])", "\u200b", text) if in_actions() else text
