"""Connections that obey the address rules and end at a wall-clock deadline."""

import socket
import ssl
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, Self

import certifi
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.response import HTTPResponse

from watcher.fetch.addresses import AddressRules
from watcher.fetch.replies import Failure, FetchError

# An address that does not answer must leave time to try the host's next one.
_SECONDS_PER_ADDRESS = 5.0


class Guard:
    """Governs the one request that this thread makes inside `with`.

    Socket timeouts count from the last byte, so a dripping reply would never end. A timer cuts the socket instead.
    """

    def __init__(self, rules: AddressRules, seconds: float) -> None:
        self.rules = rules
        self.socket: socket.socket | None = None
        self._deadline = time.monotonic() + seconds
        self._timer = threading.Timer(seconds, self._cut)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        _guard.set(self)
        self._timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()

    @property
    def remaining(self) -> float:
        return self._deadline - time.monotonic()

    def _cut(self) -> None:
        if self.socket:
            with suppress(OSError):
                socket.socket.shutdown(self.socket, socket.SHUT_RDWR)


_guard: ContextVar[Guard] = ContextVar("guard")


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        guard = _guard.get()
        addresses = guard.rules.resolve(self.host, self.port)
        cause = "no answer"
        for address in addresses:
            seconds = guard.remaining if address == addresses[-1] else min(guard.remaining / 2, _SECONDS_PER_ADDRESS)
            try:
                guard.socket = socket.create_connection((address, self.port), max(seconds, 0.01))
            except OSError as error:
                cause = (error.strerror or "no answer").lower()
                continue
            guard.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            guard.socket.settimeout(max(guard.remaining, 0.01))
            self._peer = address
            return guard.socket
        raise FetchError(Failure("down", f"could not connect to {self.host}: {cause}"))

    def request(self, *arguments: Any, **options: Any) -> None:
        # A kept-alive connection may have been opened for a watch with looser rules.
        if self.sock and (refusal := _guard.get().rules.refusal(self.host, self._peer)):
            raise FetchError(refusal)
        super().request(*arguments, **options)

    def getresponse(self) -> HTTPResponse:  # type: ignore[override]
        guard = _guard.get()
        guard.socket = self.sock
        if guard.remaining <= 0:
            raise TimeoutError
        return super().getresponse()


class _SecureConnection(_Connection, HTTPSConnection):
    def connect(self) -> None:
        self.ssl_context = _trusted_roots()
        super().connect()


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


@cache
def _trusted_roots() -> ssl.SSLContext:
    """Loaded once, since that takes longer than most fetches."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class GuardedAdapter(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        _guarded(self.poolmanager)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return _guarded(super().proxy_manager_for(proxy, **options))

    def cert_verify(self, *arguments: Any, **options: Any) -> None:
        """The shared context verifies. The base class would load the roots again for each connection."""


def _guarded(manager: PoolManager) -> PoolManager:
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return manager
