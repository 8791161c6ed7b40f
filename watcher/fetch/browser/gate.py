"""A proxy on loopback for one visit.

Whatever a page does, from any frame, worker or WebSocket, the browser asks this proxy to connect. So the address rules
hold for the address that is really connected to, as they do without a browser. The browser's own
errands, such as asking its maker about a form, come here too, and are not let through.
"""

import asyncio
import re
from asyncio import StreamReader, StreamWriter
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Self

from watcher.fetch import failures
from watcher.fetch.origins import authorization, origin
from watcher.fetch.replies import Failure, FetchError
from watcher.fetch.request import Request
from watcher.fetch.transport import connect, trusted_roots

_END_OF_HEAD = b"\r\n\r\n"
_LONGEST_AHEAD = 10.0
_LONGEST_HEAD = 1 << 18
_HOP_HEADERS = re.compile(rb"(?im)^(proxy-connection|connection|keep-alive):[^\n]*\n")
_LENGTH = re.compile(rb"(?im)^content-length: *(\d+)")
_BROKEN = (OSError, EOFError, ValueError, asyncio.LimitOverrunError)
_connecting = ThreadPoolExecutor(64)


class Gate:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._tasks: set[asyncio.Task[None]] = set()
        # Why a host and port could not be reached, which the browser does not get to know.
        self.failures: dict[tuple[str, int], Failure] = {}
        self.received = 0
        self._expected: dict[str, asyncio.Event] = defaultdict(asyncio.Event)

    def expect(self, url: str) -> None:
        """Open the way to a host that the page has asked for."""
        with suppress(ValueError):
            self._expected[origin(url).host].set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_LONGEST_HEAD)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *error: object) -> None:
        self._server.close()
        for task in self._tasks:
            task.cancel()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._tasks.add(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, browser: StreamReader, to_browser: StreamWriter) -> None:
        with ExitStack() as stack, suppress(*_BROKEN):
            stack.callback(to_browser.close)
            first_line, _, headers = (await browser.readuntil(_END_OF_HEAD)).partition(b"\r\n")
            method, target, _ = first_line.decode().split(" ")
            _, host, port = origin(f"https://{target}" if method == "CONNECT" else target)
            # The browser may connect ahead of the request, and then uses that connection for it.
            await asyncio.wait_for(self._expected[host].wait(), _LONGEST_AHEAD)
            try:
                site, to_site = await self._open(host, port)
                stack.callback(to_site.close)
                if self._request.proxy:
                    if login := authorization(self._request.proxy):
                        headers = f"Proxy-Authorization: {login}\r\n".encode() + headers
                    if method == "CONNECT":
                        await _tunnel_through(site, to_site, first_line + b"\r\n" + headers)
            except FetchError as error:
                self.failures[host, port] = error.failure
                return
            if method == "CONNECT":
                to_browser.write(b"HTTP/1.1 200 OK" + _END_OF_HEAD)
                stack.callback(asyncio.create_task(_send(browser, to_site, float("inf"))).cancel)
            else:
                # One exchange a connection: the browser would send its next request here whatever host that is for.
                path = target if self._request.proxy else "/" + target.split("/", 3)[-1]
                to_site.write(_closing(f"{method} {path} HTTP/1.1\r\n".encode() + headers))
                length = _LENGTH.search(headers)
                stack.callback(asyncio.create_task(_send(browser, to_site, int(length[1]) if length else 0)).cancel)
                to_browser.write(_closing(await _final_head(site)))
            while self.received <= self._request.max_bytes and (chunk := await site.read(1 << 16)):
                self.received += len(chunk)
                to_browser.write(chunk)
                await to_browser.drain()

    async def _open(self, host: str, port: int) -> tuple[StreamReader, StreamWriter]:
        request, run = self._request, asyncio.get_running_loop().run_in_executor
        scheme = ""
        if request.proxy:
            await run(_connecting, request.rules.check_behind_proxy, host, port, request.timeout)
            scheme, host, port = origin(request.proxy)
        connection, _ = await run(_connecting, connect, request.connection_rules, host, port, request.timeout)
        tls, name = (trusted_roots(), host) if scheme == "https" else (None, None)
        return await asyncio.open_connection(sock=connection, ssl=tls, server_hostname=name, limit=_LONGEST_HEAD)


async def _tunnel_through(proxy: StreamReader, to_proxy: StreamWriter, head: bytes) -> None:
    to_proxy.write(head)
    if not re.match(rb"HTTP/\S+ 2", await _final_head(proxy)):
        raise FetchError(failures.PROXY_DOWN)


async def _final_head(site: StreamReader) -> bytes:
    while True:
        head = await site.readuntil(b"\n")
        while not head.endswith((b"\n\r\n", b"\n\n")):
            head += await site.readuntil(b"\n")
            if len(head) > _LONGEST_HEAD:
                raise EOFError
        if not re.match(rb"HTTP/\S+ 1", head):
            return head


def _closing(head: bytes) -> bytes:
    first_line, _, headers = _HOP_HEADERS.sub(b"", head).partition(b"\n")
    return first_line + b"\nConnection: close\r\n" + headers


async def _send(browser: StreamReader, to_site: StreamWriter, most: float) -> None:
    """Pass on up to so many bytes, and hang up when the browser does."""
    with suppress(*_BROKEN):
        while (chunk := await browser.read(1 << 16)) and len(chunk) <= most:
            most -= len(chunk)
            to_site.write(chunk)
            await to_site.drain()
    to_site.close()
