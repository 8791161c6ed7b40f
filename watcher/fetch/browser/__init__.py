"""Pages as a browser shows them. Nothing heavy is loaded until a watch needs it."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from watcher.config.steps import BrowserStep
from watcher.fetch.http import Http
from watcher.fetch.replies import Failure, Reply
from watcher.fetch.request import Request

if TYPE_CHECKING:
    from watcher.fetch.browser.chromium import Chromium


class Browser:
    """Starts Chromium at the first fetch, and shares it between threads."""

    def __init__(self, http: Http) -> None:
        self._http = http
        self._lock = threading.Lock()
        self._chromium: Chromium | None = None

    def fetch(self, request: Request, steps: Sequence[BrowserStep]) -> Reply:
        with self._lock:
            try:
                from watcher.fetch.browser.chromium import Chromium
            except ImportError:
                advice = "Install watcher with its `browser` extra, as in `pip install '.[browser]'`."
                return Failure("other", "reading it in a browser needs Playwright", advice)
            chromium = self._chromium = self._chromium or Chromium(self._http.hosts)
        outcome = chromium.visit(request, steps)
        return self._http.fetch(outcome) if isinstance(outcome, Request) else outcome

    def close(self) -> None:
        if self._chromium:
            self._chromium.close()
            self._chromium = None
