"""Where an archive's workflows get watcher from: always a git URL at a full commit."""

import json
import re
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from watcher.archive.origins import checkout_origin, remote_commit
from watcher.errors import UsageError
from watcher.github.links import page_of_remote

CHECKOUT = Path(__file__).parents[2]
_COMMIT = re.compile(r"[0-9a-f]{40}")
# Nothing that YAML, a shell or a workflow expression would read.
_URL = re.compile(r"(https?|file)://[\w.~:/%+-]+", re.ASCII)
_EXAMPLE = "--from https://github.com/OWNER/watcher@COMMIT"


def pinned_source(given: str | None) -> str:
    url, revision = _split(given) if given else _running_installation()
    url = url if given else page_of_remote(url) or (Path(url).as_uri() if url.startswith("/") else url)
    if not _URL.fullmatch(url):
        raise UsageError(f"The workflows install watcher from a git URL that needs no login. Write {_EXAMPLE}.")
    commit = revision.lower() if _COMMIT.fullmatch(revision.lower()) else remote_commit(url, revision or "HEAD")
    if not commit:
        raise UsageError(f"Could not find {revision or 'HEAD'!r} at {url}. Give a branch, a tag or a full commit.")
    return f"git+{url}@{commit}"


def remaining_step(pinned: str) -> str | None:
    """What to do about a source that only this machine has."""
    if pinned.startswith("git+file:"):
        return f"GitHub's runners cannot reach that folder. Before you push, run `watcher init --update {_EXAMPLE}`."
    return None


def _split(given: str) -> tuple[str, str]:
    """A URL, and what follows the @ in its path."""
    found = re.fullmatch(r"(?:git\+)?((?:\w+://)?[^/]*/[^@]*)(?:@(.*))?", given.strip())
    url, revision = (found[1], found[2] or "") if found else (given, "")
    is_plain = url.startswith("http") and "@" not in url
    return (url if is_plain else page_of_remote(url) or url), revision


def _running_installation() -> tuple[str, str]:
    found = checkout_origin(CHECKOUT) if (CHECKOUT / "pyproject.toml").exists() else _as_installed()
    if not found:
        raise UsageError(f"This watcher was not installed from a commit that a remote has. Add {_EXAMPLE}.")
    return found


def _as_installed() -> tuple[str, str] | None:
    try:
        record = json.loads(metadata.distribution("watcher-archive").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "vcs_info" in record:
        return record["url"], record["vcs_info"]["commit_id"]
    return checkout_origin(Path(url2pathname(urlsplit(record["url"]).path))) if "dir_info" in record else None
