"""Holds each request of a page until it is its turn, and gives it the watch's headers if it goes to their origin.

This speaks the DevTools protocol itself, because Playwright's routes skip redirects and carry added headers along them.
"""

import asyncio
import base64
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from watcher.fetch import failures
from watcher.fetch.browser.gate import Gate
from watcher.fetch.origins import origin, same_origin
from watcher.fetch.politeness import Hosts
from watcher.fetch.replies import Failure
from watcher.fetch.request import Request

MAX_REQUESTS = 1000
_BLOCKED = ("Image", "Media", "Font", "Ping", "Prefetch", "Manifest", "CSPViolationReport")
# A request that has had no answer by then may be a long poll, which must not keep all others from the host.
_LONGEST_TURN = 5.0
# A path that is asked for more often than this is being polled.
_REPEATS = 8
Event = dict[str, Any]


class Dispatcher:
    def __init__(self, request: Request, hosts: Hosts, gate: Gate) -> None:
        self._request, self._hosts, self._gate = request, hosts, gate
        self._queues: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._turns: dict[str, Callable[[], None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._paths: Counter[str] = Counter()
        self._has_page = False
        # How many requests that matter are waiting for their turn.
        self.held = 0
        self.failure: Failure | None = None
        # The document that the page has gone to, if that is no web page.
        self.file: Request | None = None
        self.steps_have_begun = False

    async def attach(self, page: Page) -> None:
        self._session: CDPSession = await page.context.new_cdp_session(page)
        self._main_frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._session.on("Fetch.requestPaused", self._paused)
        self._session.on("Network.webSocketCreated", lambda event: self._gate.expect(event["url"]))
        await self._session.send("Network.enable", {"maxTotalBufferSize": 1, "maxResourceBufferSize": 1})
        stages = [{"requestStage": stage} for stage in ("Request", "Response")]
        await self._session.send("Fetch.enable", {"patterns": stages})

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for request_id in list(self._turns):
            self._end_turn(request_id)

    def is_polled(self, url: str) -> bool:
        return self._paths[url.partition("?")[0]] > _REPEATS

    def _paused(self, event: Event) -> None:
        self._tasks.add(task := asyncio.create_task(self._resume(event)))
        task.add_done_callback(self._tasks.discard)

    async def _resume(self, event: Event) -> None:
        is_answer = "responseStatusCode" in event or "responseErrorReason" in event
        try:
            changes = self._answered(event) if is_answer else await self._admitted(event)
        except ValueError:
            changes = None
        with suppress(Error):
            if changes is None:
                await self._session.send(
                    "Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"}
                )
            else:
                await self._session.send("Fetch.continueRequest", {"requestId": event["requestId"], **changes})

    async def _admitted(self, event: Event) -> Event | None:
        """What to change in a request that may now go out."""
        request, url = self._request, event["request"]["url"]
        is_icon = event["resourceType"] == "Other" and event["request"]["headers"].get("Accept", "").startswith(
            "image/"
        )
        if is_icon or event["resourceType"] in _BLOCKED:
            return None
        self._gate.expect(url)
        is_first = not self._paths
        self._paths[url.partition("?")[0]] += 1
        if self._paths.total() > MAX_REQUESTS:
            self.failure = Failure("limit", f"the page makes more than {MAX_REQUESTS:,} requests")
            return None
        if not await self._take_turn(event["requestId"], url):
            if self._is_document(event):
                self.failure = failures.long_pause(origin(url).host)
            return None
        changes: Event = {}
        added = dict(request.headers) if same_origin(request.headers_for or request.url, url) else {}
        if is_first and request.method != "GET":
            changes = {"method": request.method, "postData": base64.b64encode(request.body or b"").decode()}
            added = {"Content-Type": request.body_type} | added
        if added:
            pairs = [*event["request"]["headers"].items(), *added.items()]
            changes["headers"] = list({name.lower(): {"name": name, "value": value} for name, value in pairs}.values())
        return changes

    def _answered(self, event: Event) -> Event | None:
        self._end_turn(event["requestId"])
        url, status = event["request"]["url"], event.get("responseStatusCode", 0)
        headers = {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}
        self._hosts[origin(url).host].heed(status, headers.get("retry-after"))
        if not (self._is_document(event) and 200 <= status < 300):
            return {}
        if "html" in headers.get("content-type", "html").lower():
            self._has_page, self.file = True, None
            return {}
        if not self._has_page and not event.get("redirectedRequestId") and url == self._request.url:
            self.file = self._request
        elif self.steps_have_begun or not self._has_page:  # A download that a page starts by itself is no news.
            home = self._request.headers_for or self._request.url
            sent = event["request"]
            body = sent["postData"].encode() if "postData" in sent else None
            self.file = replace(self._request, url=url, headers_for=home, method=sent["method"], body=body)
        return None

    def _is_document(self, event: Event) -> bool:
        return bool(event["resourceType"] == "Document" and event["frameId"] == self._main_frame)

    async def _take_turn(self, request_id: str, url: str) -> bool:
        name = origin(url).host
        host, matters = self._hosts[name], not self.is_polled(url)
        self.held += matters
        try:
            async with self._queues[name]:
                while True:
                    if host.closed:
                        return False
                    if host.take_turn(self._request.delay):
                        break
                    await asyncio.sleep(0.01)
        finally:
            self.held -= matters
        self._end_turn(request_id)
        self._turns[request_id] = host.end_turn
        asyncio.get_running_loop().call_later(_LONGEST_TURN, self._end_turn, request_id)
        return True

    def _end_turn(self, request_id: str) -> None:
        if end := self._turns.pop(request_id, None):
            end()
