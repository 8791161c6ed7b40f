"""One watch's visit, in a browser context that starts clean and is thrown away."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Browser, BrowserContext, Error, Page

from watcher.config.steps import BrowserStep
from watcher.fetch import failures
from watcher.fetch.browser import scripts
from watcher.fetch.browser.cookies import give_cookies, take_cookies
from watcher.fetch.browser.dispatch import Dispatcher
from watcher.fetch.browser.gate import Gate
from watcher.fetch.browser.steps import describe, perform
from watcher.fetch.browser.traffic import Traffic
from watcher.fetch.origins import SCHEMES, origin, without_login
from watcher.fetch.politeness import Hosts
from watcher.fetch.replies import Failure, Fetched, FetchError
from watcher.fetch.request import USER_AGENT, Request
from watcher.text import one_line

# A page has settled once its text has stood still for this long, with nothing under way.
QUIET = 0.5
# One that never stands still is read as it is after this long, or at two thirds of the time that is left.
LONGEST_SETTLING = 8.0
# As without a browser, waiting for a turn at a host does not count against `timeout`. But it must end.
LONGEST_HOLDING = 120.0
_TICK = 0.1
# With less text than this, a page whose data is still on its way is no more than a placeholder.
_PLACEHOLDER = 200
_CRASHED = Failure("down", "the browser crashed on it")
_WAIT_FOR = "If the page is whole without it, end its `steps` with a `wait_for` of the content."


class Visit:
    def __init__(self, request: Request, steps: Sequence[BrowserStep], hosts: Hosts) -> None:
        self._request, self._steps = replace(request, validators=None), steps
        self._gate = Gate(request)
        self._dispatcher = Dispatcher(self._request, hosts, self._gate)
        self._used = 0.0
        self._step = ""
        self._has_crashed = False

    async def run(self, browser: Browser) -> Fetched | Failure | Request:
        async with self._gate:
            context = None
            try:
                context = await asyncio.wait_for(self._new_context(browser), 60)
                await asyncio.wait_for(self._open_page(context), 60)
                return await self._within_limits()
            except FetchError as error:
                return error.failure
            except (Error, TimeoutError):
                return _CRASHED
            finally:
                self._dispatcher.close()
                with suppress(Error, TimeoutError):
                    if context:
                        await asyncio.wait_for(context.close(), 10)

    async def _new_context(self, browser: Browser) -> BrowserContext:
        engine = f"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{browser.version.partition('.')[0]}.0.0.0"
        return await browser.new_context(
            proxy={"server": self._gate.url, "bypass": "<-loopback>"},
            user_agent=f"Mozilla/5.0 (X11; Linux x86_64) {engine} Safari/537.36 {USER_AGENT}",
            # The same on every machine, since pages format dates and numbers by them.
            locale="en-US",
            timezone_id="UTC",
            service_workers="block",
            accept_downloads=False,
        )

    async def _open_page(self, context: BrowserContext) -> None:
        context.set_default_timeout(0)
        await give_cookies(context, self._request.cookies)
        page = self._page = await context.new_page()
        page.on("popup", Page.close)
        page.on("crash", lambda _: setattr(self, "_has_crashed", True))
        self._traffic = Traffic(page, self._gate)
        await asyncio.gather(page.add_init_script(scripts.COUNT_TIMERS), self._dispatcher.attach(page))

    async def _within_limits(self) -> Fetched | Request:
        request, work = self._request, asyncio.create_task(self._browse())
        started = before = time.monotonic()
        try:
            while not work.done():
                await asyncio.wait([work], timeout=_TICK)
                now = time.monotonic()
                if not self._dispatcher.held or now - started - self._used > LONGEST_HOLDING:
                    self._used += now - before
                before = now
                if self._gate.received > request.max_bytes:
                    raise FetchError(failures.too_large(request.max_bytes, "what the page loads"))
                if self._has_crashed:
                    raise FetchError(_CRASHED)
                if self._used >= request.timeout and not work.done():
                    raise FetchError(self._why_late())
                self._raise_if_failed(for_good=True)
            return work.result()
        finally:
            work.cancel()

    async def _browse(self) -> Fetched | Request:
        if origin(self._request.url).scheme not in SCHEMES:
            raise FetchError(failures.NOT_WEB)
        await self._take(BrowserStep(goto=self._request.url), "")
        for number, step in enumerate(self._steps, 1):
            # A login form may well come with one of these.
            if not (self._traffic.document_failure and self._traffic.document_failure.status in (401, 403)):
                self._raise_if_failed()
            self._dispatcher.steps_have_begun = True
            await self._take(step, describe(number, step))
        self._raise_if_failed()
        await take_cookies(self._page.context, self._request.cookies)
        return self._dispatcher.file or await self._read()

    async def _take(self, step: BrowserStep, name: str) -> None:
        self._step = name
        try:
            await perform(self._page, step)
        except (Error, ValueError) as error:
            await asyncio.sleep(_TICK)  # The events that tell why may come after the error.
            if self._dispatcher.file:
                return
            self._raise_if_failed()
            if self._page.is_closed():
                raise FetchError(_CRASHED) from None
            reason = one_line(str(error).partition("\n")[0].split(": ", 1)[-1].partition(" at http")[0])
            cause = f"{name} failed: {reason}" if name else f"the browser could not load it: {reason}"
            raise FetchError(Failure("other", cause)) from None
        self._step = ""
        if not step.fill or step is self._steps[-1]:
            await self._settle()

    async def _settle(self) -> None:
        patience = self._used + min(LONGEST_SETTLING, (self._request.timeout - self._used) * 2 / 3)
        last, quiet_since = None, time.monotonic()
        while not self._dispatcher.file:
            try:
                length, text_hash, is_busy = await self._page.evaluate(scripts.PROBE)
            except Error:  # It is going to another page.
                if self._page.is_closed():
                    raise
                length, text_hash, is_busy = 0, None, True
            is_polled = self._dispatcher.is_polled
            is_busy = is_busy or any(not is_polled(request.url) for request in self._traffic.pending)
            if is_busy or text_hash != last or not (length or self._traffic.document_failure):
                last, quiet_since = text_hash, time.monotonic()
            elif time.monotonic() - quiet_since >= QUIET:
                return
            awaits_data = length < _PLACEHOLDER and any(not is_polled(each.url) for each in self._traffic.awaited)
            if self._used >= patience and not self._traffic.is_loading and (self._is_vouched_for or not awaits_data):
                return
            await asyncio.sleep(_TICK)

    async def _read(self) -> Fetched:
        if self._traffic.missing and not self._is_vouched_for:
            url, failure = next(iter(self._traffic.missing.items()))
            path = "/" + url.partition("?")[0].split("/", 3)[-1]
            raise FetchError(Failure(failure.kind, f"the page could not load {path}: {failure.cause}", _WAIT_FOR))
        limit = self._request.max_bytes
        try:
            body = str(await self._page.evaluate(scripts.SERIALIZE, limit)).encode(errors="replace")
        except Error:
            raise FetchError(Failure("down", "the page was still changing when it was read")) from None
        if len(body) > limit:
            raise FetchError(failures.too_large(limit, "the rendered page"))
        if not self._page.url.startswith(SCHEMES):
            raise FetchError(Failure("other", "the browser ended on no web page"))
        return Fetched(
            body=body,
            final_url=without_login(self._page.url),
            content_type="text/html; charset=utf-8",
            moved_to=self._traffic.moved_to,
        )

    @property
    def _is_vouched_for(self) -> bool:
        """Whether the watch says itself when the page is whole."""
        return bool(self._steps and self._steps[-1].wait_for)

    def _raise_if_failed(self, *, for_good: bool = False) -> None:
        """An error page may yet send the browser on, unless it says that the site is down."""
        failure = self._dispatcher.failure or self._traffic.document_failure
        if failure and not (for_good and failure.kind in ("gone", "status")):
            raise FetchError(failure)

    def _why_late(self) -> Failure:
        if self._traffic.document_failure:
            return self._traffic.document_failure
        if self._step and not self._traffic.is_loading:
            cause = f"{self._step} was not done within {self._request.timeout:g} s"
            return Failure("timeout", cause, "Check that the page still has that element, or raise `timeout`.")
        return failures.too_slow(self._request.timeout)
