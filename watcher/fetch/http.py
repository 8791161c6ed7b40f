"""Polite HTTP: waits its turn, follows redirects, and tries again where that may help."""

import time
from contextlib import closing, nullcontext

import requests
import urllib3.exceptions

from watcher.fetch import failures
from watcher.fetch.origins import origin
from watcher.fetch.politeness import REQUESTS_PER_HOST, Hosts
from watcher.fetch.replies import Failure, FetchError, Reply
from watcher.fetch.request import Request
from watcher.fetch.transport import Guard, GuardedAdapter
from watcher.fetch.walk import Walk

MAX_REDIRECTS = 10
_ATTEMPTS = {"down": 2, "busy": 5}
_RETRY_PAUSE = 0.5


class Http:
    """One per process, shared by its threads."""

    def __init__(self) -> None:
        self.hosts = Hosts()
        self._adapter = GuardedAdapter(pool_connections=128, pool_maxsize=REQUESTS_PER_HOST)
        self._unreachable: dict[tuple[object, ...], Failure] = {}

    def fetch(self, request: Request) -> Reply:
        attempt = 1
        while True:
            walk = Walk(request)
            with closing(GuardedAdapter()) if request.on_new_connection else nullcontext(self._adapter) as adapter:
                reply = self._follow(walk, adapter)
            if not isinstance(reply, Failure) or walk.hopeless:
                return reply
            if attempt >= _ATTEMPTS.get(reply.kind, 1) or walk.seconds_left <= 0:
                if reply.kind in ("down", "timeout") and not walk.connected:
                    self._unreachable[walk.route] = reply  # A dead host costs one wait, not one per URL.
                return reply
            time.sleep(_RETRY_PAUSE)
            attempt += 1

    def forget_outages(self) -> None:
        self._unreachable.clear()

    def close(self) -> None:
        self._adapter.close()

    def _follow(self, walk: Walk, adapter: GuardedAdapter) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            try:
                if reply := self._hop(walk, adapter):
                    return reply
            except FetchError as error:
                return error.failure
            except ValueError:
                return Failure("other", "the URL, a redirect's target or a header is not valid")
        return Failure("other", f"more than {MAX_REDIRECTS} redirects")

    def _hop(self, walk: Walk, adapter: GuardedAdapter) -> Reply | None:
        """One request. `None` means that it was redirected, and the walk has moved on."""
        request, prepared = walk.request, walk.prepared()
        scheme, name, port = origin(prepared.url or "")
        host, seconds = self.hosts[name], walk.seconds_left
        if failure := self._unreachable.get(walk.route):
            walk.hopeless = True
            return failure
        with host.turn(request.delay), Guard(request.connection_rules, seconds) as guard:
            if host.closed:
                walk.hopeless = True
                return failures.long_pause(name)
            try:
                if request.proxy:
                    request.rules.check_behind_proxy(name, port, seconds)
                proxies = {scheme: request.proxy} if request.proxy else {}
                with adapter.send(prepared, stream=True, timeout=seconds, proxies=proxies) as response:
                    host.heed(response.status_code, response.headers.get("Retry-After"))
                    reply = walk.answer(prepared, response, guard)
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                reply = _network_failure(error, name)
            finally:
                walk.seconds_left, walk.connected = guard.remaining, guard.connected
        if walk.seconds_left > 0:
            return reply
        # A host that was reached late, with little time left, has not shown itself dead.
        walk.hopeless = seconds < request.timeout / 2
        return failures.too_slow(request.timeout)


def _network_failure(error: Exception, host: str) -> Failure:
    if isinstance(error, requests.exceptions.SSLError):
        root: BaseException = error
        while root.__context__:
            root = root.__context__
        reason = getattr(root, "verify_message", None) or getattr(root, "reason", None) or "handshake failed"
        return failures.insecure(host, reason, _tls_advice(reason))
    if isinstance(error, urllib3.exceptions.DecodeError):
        return Failure("other", "the reply's compression is damaged")
    return failures.PROXY_DOWN if isinstance(error, requests.exceptions.ProxyError) else failures.broken_off(host)


def _tls_advice(reason: str) -> str:
    if reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
        return "It may speak plain HTTP there: start the URL with http://."
    if "issuer" in reason or "signed" in reason:
        return "To trust a private authority, name its certificate in SSL_CERT_FILE."
    return "Check the URL, or tell the site's owner."
