"""Addresses on GitHub that the site and messages link to."""

import json
import os
import re
from pathlib import Path
from urllib.parse import quote, urlencode

from watcher.github.environment import in_actions, repository_name

_REMOTE = re.compile(r"(?:\w+://)?(?:[^@/]+@)?github\.com(?::\d+)?[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?", re.IGNORECASE)


def repository_url(root: Path) -> str | None:
    """The archive's page on GitHub, if it is kept there."""
    from watcher.archive.repository import Repository

    if in_actions() and repository_name():
        return f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository_name()}"
    return (
        page_of_remote(Repository(root).ask("remote", "get-url", "origin") or "") if (root / ".git").exists() else None
    )


def page_of_remote(remote: str) -> str | None:
    """The page of a git remote on GitHub, without any login that the remote's address holds."""
    found = _REMOTE.fullmatch(remote)
    return f"https://github.com/{found[1]}" if found else None


def add_form(repository_url: str, url: str = "") -> str:
    return _form(repository_url, "add", url=url)


def remove_form(repository_url: str, watch_id: str) -> str:
    return _form(repository_url, "remove", title=f"Stop watching {watch_id}", watch=watch_id)


def subscribe_form(repository_url: str, watch_id: str) -> str:
    return _form(repository_url, "subscribe", title=f"Subscribe to {watch_id}", watch=watch_id)


def bookmarklet(repository_url: str) -> str:
    """A bookmark that opens the form to add the page on show."""
    form = json.dumps(f"{add_form(repository_url)}&url=")
    return f"javascript:void(open({form}+encodeURIComponent(location.href),'_blank','noopener'))"


def commit_url(repository_url: str, commit: str) -> str:
    return f"{repository_url}/commit/{commit}"


def file_url(repository_url: str, commit: str, path: str) -> str:
    return f"{repository_url}/blob/{commit}/{quote(path)}"


def _form(repository_url: str, name: str, **fields: str) -> str:
    query = {"template": f"{name}.yml"} | {field: value for field, value in fields.items() if value}
    return f"{repository_url}/issues/new?{urlencode(query)}"
