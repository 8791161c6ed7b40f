"""This repository's part of GitHub's REST API, used at the pace that GitHub asks for."""

import os
import time
from collections.abc import Iterator
from typing import Any

import requests

from watcher import __version__
from watcher.errors import UsageError, WatcherError
from watcher.github.environment import has_api, repository_name
from watcher.text import one_line

# The author of whatever a workflow's token writes.
BOT = "github-actions[bot]"
# GitHub allows 80 new things a minute.
WRITE_GAP = 1.0
LONGEST_WAIT = 90.0
_ATTEMPTS = 4


class ApiError(WatcherError):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


def is_ours(thing: dict[str, Any]) -> bool:
    """Whether a workflow wrote this issue, comment or pull request. Anyone else could imitate its text."""
    return (thing.get("user") or {}).get("login") == BOT


class Api:
    """Paths are relative to the repository's own."""

    def __init__(self) -> None:
        if not has_api():
            raise UsageError("This works in a GitHub Actions step that has GITHUB_TOKEN. docs/github.md shows how.")
        self._host = os.environ.get("GITHUB_API_URL", "https://api.github.com").rstrip("/")
        self._next_write = 0.0
        self._session = requests.Session()
        self._session.headers.update(
            {
                "Accept": "application/vnd.github+json",
                "Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}",
                "User-Agent": f"watcher/{__version__}",
                "X-GitHub-Api-Version": "2022-11-28",
            }
        )

    def get(self, path: str, **query: object) -> Any:
        return self._request("GET", self._url(path), params=query).json()

    def find(self, path: str) -> Any:
        """Like `get`, but `None` for what is not there."""
        try:
            return self.get(path)
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def file(self, path: str, commit: str) -> bytes:
        raw = {"Accept": "application/vnd.github.raw+json"}
        return self._request("GET", self._url(f"contents/{path}"), params={"ref": commit}, headers=raw).content

    def each(self, path: str, **query: object) -> Iterator[dict[str, Any]]:
        """A list's items. A page is only requested when it is reached."""
        reply = self._request("GET", self._url(path), params=query | {"per_page": 100})
        yield from reply.json()
        while (url := reply.links.get("next", {}).get("url", "")).startswith(f"{self._host}/"):
            reply = self._request("GET", url)
            yield from reply.json()

    def post(self, path: str, **fields: object) -> Any:
        return self._write("POST", path, fields)

    def patch(self, path: str, **fields: object) -> Any:
        return self._write("PATCH", path, fields)

    def _write(self, method: str, path: str, fields: dict[str, object]) -> Any:
        time.sleep(max(0.0, self._next_write - time.monotonic()))
        self._next_write = time.monotonic() + WRITE_GAP
        return self._request(method, self._url(path), json=fields).json()

    def _url(self, path: str) -> str:
        return f"{self._host}/repos/{repository_name()}/{path}".rstrip("/")

    def _request(self, method: str, url: str, **options: Any) -> requests.Response:
        for attempt in range(_ATTEMPTS):
            try:
                reply = self._session.request(method, url, timeout=30, **options)
            except requests.RequestException as error:
                raise ApiError(f"GitHub's API did not answer ({type(error).__name__}).") from None
            if reply.ok:
                return reply
            wait = _rate_limit_wait(reply)
            # A write that failed on the server may have been made all the same.
            if wait is None and reply.status_code >= 500 and method == "GET":
                wait = attempt
            if wait is None or wait > LONGEST_WAIT or attempt == _ATTEMPTS - 1:
                break
            time.sleep(wait)
        raise _refusal(reply)


def _rate_limit_wait(reply: requests.Response) -> float | None:
    headers = reply.headers
    if reply.status_code not in (403, 429):
        return None
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        return max(0.0, float(headers.get("x-ratelimit-reset", 0)) - time.time()) + 1
    return 60.0 if reply.status_code == 429 else None


def _refusal(reply: requests.Response) -> ApiError:
    if _rate_limit_wait(reply) is not None:
        return ApiError("GitHub's rate limit is used up for now.", 429)
    try:
        reason = str(reply.json()["message"])
    except (ValueError, KeyError, TypeError):
        reason = reply.reason
    return ApiError(f"GitHub answered {reply.status_code}: {one_line(reason, 300).rstrip('.')}.", reply.status_code)
