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

    Socket timeouts count from the last byte, so a dripping reply would never end. A thread cuts the socket instead.
    """

    def __init__(self, rules: AddressRules, seconds: float) -> None:
        self.rules = rules
        self.connected = False
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        self._socket: socket.socket | None = None
        self._lock, self._ended = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        _guard.set(self)
        threading.Thread(target=self._cut_when_due, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.hold(None)
        self._ended.set()

    @property
    def remaining(self) -> float:
        return self._deadline - time.monotonic()

    def extend(self, seconds: float) -> None:
        """A fast start earns no right to drip later, so no more is ever left than at first."""
        if self.remaining > 0:
            self._deadline = min(self._deadline + seconds, time.monotonic() + self._seconds)

    def hold(self, descriptor: int | None) -> None:
        """Keep a handle of our own, since each layer of TLS takes the socket over."""
        with self._lock:
            if self._socket:
                self._socket.close()
            self._socket = None if descriptor is None else socket.socket(fileno=socket.dup(descriptor))
            self.connected |= descriptor is not None

    def _cut_when_due(self) -> None:
        while self.remaining > 0:
            if self._ended.wait(self.remaining):
                return
        with self._lock, suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)


_guard: ContextVar[Guard] = ContextVar("guard")


def connect(rules: AddressRules, host: str, port: int, seconds: float) -> tuple[socket.socket, str]:
    """A socket to an address of the host that the rules allow, and that address. Raises `FetchError`."""
    deadline = time.monotonic() + seconds
    addresses = rules.resolve(host, port, seconds)
    cause = "no answer"
    for address in addresses:
        left = max(deadline - time.monotonic(), 0.01)
        try:
            patience = left if address == addresses[-1] else min(left / 2, _SECONDS_PER_ADDRESS)
            connection = socket.create_connection((address, port), patience)
        except OSError as error:
            cause = (error.strerror or "no answer").lower()
            continue
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection, address
    raise FetchError(Failure("down", f"could not connect to {host}: {cause}"))


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        guard = _guard.get()
        connection, self._peer = connect(guard.rules, self.host, self.port, guard.remaining)
        guard.hold(connection.fileno())
        connection.settimeout(max(guard.remaining, 0.01))
        return connection

    def request(self, *arguments: Any, **options: Any) -> None:
        if self.sock:
            guard = _guard.get()
            # A kept-alive connection may have been opened for a watch with looser rules.
            if refusal := guard.rules.refusal(self.host, self._peer):
                raise FetchError(refusal)
            guard.hold(self.sock.fileno())
        super().request(*arguments, **options)

    def getresponse(self) -> HTTPResponse:  # type: ignore[override]
        if _guard.get().remaining <= 0:
            raise TimeoutError
        return super().getresponse()


class _SecureConnection(_Connection, HTTPSConnection):
    def connect(self) -> None:
        self.ssl_context = trusted_roots()
        super().connect()


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


@cache
def trusted_roots() -> ssl.SSLContext:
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
