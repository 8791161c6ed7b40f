"""The one Chromium of a run. Playwright is bound to a thread, so it gets its own and checks hand it their visits."""

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import TypeVar

from playwright.async_api import Browser, Error, Playwright, async_playwright

from watcher.config.environment import for_commands
from watcher.config.steps import BrowserStep
from watcher.fetch.browser.visit import Visit
from watcher.fetch.politeness import Hosts
from watcher.fetch.replies import Failure, Fetched
from watcher.fetch.request import Request

# Most of a visit is waiting, but more than this would make pages miss their deadlines.
PAGES_AT_ONCE = min(3 * (os.cpu_count() or 1), 12)
_ATTEMPTS_WHEN_BUSY = 5
_PROGRAMS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
# Besides Playwright's own, which turn off updates, sync and other background traffic.
_FLAGS = (
    # The only way out is each visit's gate: no name resolves, no UDP is sent, and the default proxy does not exist.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # The requests of a frame in a process of its own would pass the dispatcher by.
    "--disable-site-isolation-trials",
    "--no-pings",
    "--disable-gpu",
)
_Result = TypeVar("_Result")


class Chromium:
    def __init__(self, hosts: Hosts) -> None:
        self._hosts = hosts
        self._playwright: Playwright | None = None
        self._browser: Browser | Failure | None = None
        self._starting, self._pages = asyncio.Lock(), asyncio.Semaphore(PAGES_AT_ONCE)
        self._loop = asyncio.new_event_loop()
        # Playwright's own tasks for a page that we have closed end in errors that nobody waits for.
        self._loop.set_exception_handler(lambda loop, context: None)
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def visit(self, request: Request, steps: Sequence[BrowserStep]) -> Fetched | Failure | Request:
        """A `Request` is for a document that turned out to be no web page, and is better fetched as it is."""
        for _ in range(_ATTEMPTS_WHEN_BUSY):
            outcome = self._call(self._visit(request, steps))
            if not (isinstance(outcome, Failure) and outcome.kind == "busy"):
                break
        return outcome

    def close(self) -> None:
        self._call(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _call(self, work: Coroutine[None, None, _Result]) -> _Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _visit(self, request: Request, steps: Sequence[BrowserStep]) -> Fetched | Failure | Request:
        async with self._pages:
            async with self._starting:
                if self._browser is None or (isinstance(self._browser, Browser) and not self._browser.is_connected()):
                    self._browser = await self._start()
                browser = self._browser
            return browser if isinstance(browser, Failure) else await Visit(request, steps, self._hosts).run(browser)

    async def _start(self) -> Browser | Failure:
        self._playwright = self._playwright or await async_playwright().start()
        named = os.environ.get("WATCHER_BROWSER")
        candidates = [named] if named else [*_PROGRAMS, self._playwright.chromium.executable_path]
        if not (program := next(filter(None, map(shutil.which, candidates)), None)):
            cause = "WATCHER_BROWSER names no program" if named else "neither Chromium nor Chrome is installed"
            return Failure("other", cause, "Install one of them, or put its path in WATCHER_BROWSER.")
        # Chromium refuses to sandbox itself for root.
        sandboxed = os.geteuid() != 0 and os.environ.get("WATCHER_BROWSER_SANDBOX") != "off"
        try:
            return await self._playwright.chromium.launch(
                executable_path=program,
                args=_FLAGS,
                chromium_sandbox=sandboxed,
                env={name: value for name, value in for_commands().items() if not name.startswith("WATCH_")},
                timeout=60_000,
            )
        except Error:
            advice = "Where its sandbox cannot work, as in many containers, set WATCHER_BROWSER_SANDBOX=off."
            return Failure("other", f"{program} did not start", advice if sandboxed else "Try it with --headless.")

    async def _stop(self) -> None:
        with suppress(Error, TimeoutError):
            if isinstance(self._browser, Browser):
                await asyncio.wait_for(self._browser.close(), 10)
        if self._playwright:
            await self._playwright.stop()
