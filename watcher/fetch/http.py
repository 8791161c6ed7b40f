"""Polite HTTP with redirects, retries, a deadline and a size cap."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.client import responses as status_names
from typing import BinaryIO
from urllib.parse import urljoin, urlsplit, urlunsplit

import requests
import urllib3.exceptions
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar
from urllib3.util.request import ACCEPT_ENCODING

from watcher import __version__
from watcher.fetch.addresses import AddressRules
from watcher.fetch.politeness import REQUESTS_PER_HOST, Hosts, retry_after
from watcher.fetch.replies import Failure, Fetched, FetchError, NotModified, Reply, Validators
from watcher.fetch.transport import Guard, GuardedAdapter
from watcher.text import one_line

PRODUCT = "watcher"
USER_AGENT = f"{PRODUCT}/{__version__} (page change monitor)"
MAX_BYTES = 50_000_000
MAX_REDIRECTS = 10
_ATTEMPTS = {"down": 2, "busy": 5}
_RETRY_PAUSE = 0.5
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_ADVICE = {
    401: "The page needs a login: send one with `headers`.",
    403: "The site may turn robots away, or need a login.",
    404: "If the page has moved, change its `url` and keep its `id`.",
    429: "Check less often with `every`, or raise `delay`.",
}


@dataclass(frozen=True, kw_only=True)
class Request:
    url: str
    rules: AddressRules
    timeout: float
    delay: float
    method: str = "GET"
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    # The headers go to this URL's origin only. By default that is the origin of `url`.
    headers_for: str | None = None
    proxy: str | None = None
    validators: Validators | None = None
    max_bytes: int = MAX_BYTES
    # Takes the body in place of `Fetched.body`, so that it need not fit in memory.
    sink: BinaryIO | None = None
    # Decides from the Content-Type whether the body is read at all.
    wants_body: Callable[[str], bool] | None = None
    # Decides whether a redirect is followed. One that is not gives an empty reply with `moved_to` or `final_url` there.
    follows: Callable[[str], bool] | None = None


class Http:
    """One per process, shared by its threads."""

    def __init__(self) -> None:
        self.hosts = Hosts()
        self._adapter = GuardedAdapter(pool_connections=128, pool_maxsize=REQUESTS_PER_HOST)
        self._unreachable: dict[tuple[object, ...], Failure] = {}

    def fetch(self, request: Request) -> Reply:
        attempt = 1
        while True:
            walk = _Walk(request)
            reply = self._follow(walk)
            if not isinstance(reply, Failure) or walk.hopeless:
                return reply
            if attempt >= _ATTEMPTS.get(reply.kind, 1) or walk.seconds_left <= 0:
                if reply.kind == "down" and not walk.connected:
                    self._unreachable[walk.route] = reply  # A dead host costs one wait, not one per URL.
                return reply
            time.sleep(_RETRY_PAUSE)
            attempt += 1

    def forget_outages(self) -> None:
        self._unreachable.clear()

    def close(self) -> None:
        self._adapter.close()

    def _follow(self, walk: "_Walk") -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            try:
                if reply := self._hop(walk):
                    return reply
            except FetchError as error:
                return error.failure
            except ValueError:
                return Failure("other", "the URL, a redirect's target or a header is not valid")
        return Failure("other", f"more than {MAX_REDIRECTS} redirects")

    def _hop(self, walk: "_Walk") -> Reply | None:
        """One request. `None` means that it was redirected, and the walk has moved on."""
        request, prepared = walk.request, walk.prepared()
        scheme, name, port = origin(prepared.url or "")
        host = self.hosts[name]
        if failure := self._unreachable.get(walk.route):
            walk.hopeless = True
            return failure
        if request.proxy:
            _check_behind_proxy(request.rules, name, port)
        with host.turn(request.delay), Guard(request.rules, walk.seconds_left) as guard:
            if host.closed:
                walk.hopeless = True
                return Failure("busy", f"{name} asked for a long pause (Retry-After)", _ADVICE[429], 429)
            try:
                proxies = {scheme: request.proxy} if request.proxy else {}
                with self._adapter.send(prepared, stream=True, timeout=walk.seconds_left, proxies=proxies) as response:
                    wait = retry_after(response.headers.get("Retry-After"))
                    if response.status_code == 429 or (response.status_code == 503 and wait is not None):
                        host.pause(2.0 if wait is None else wait)
                    reply = walk.answer(prepared, response)
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                reply = _network_failure(error, name)
            finally:
                walk.seconds_left, walk.connected = guard.remaining, guard.socket is not None
        if walk.seconds_left <= 0:
            advice = "Raise `timeout` if the site is just slow."
            return Failure("timeout", f"no complete reply within {request.timeout:g} s", advice)
        return reply


class _Walk:
    """One attempt's way through redirects."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.url, self.method, self.body = request.url, request.method, request.body
        self.seconds_left = request.timeout
        self.moved_to: str | None = None
        self.connected = self.hopeless = False
        self._all_permanent = True
        self._cookies = RequestsCookieJar()

    @property
    def route(self) -> tuple[object, ...]:
        return (*origin(self.url), self.request.proxy)

    def prepared(self) -> requests.PreparedRequest:
        request = self.request
        if urlsplit(self.url).scheme not in ("http", "https"):
            raise FetchError(Failure("refused", "it leads to an address that is neither HTTP nor HTTPS"))
        headers = {"User-Agent": USER_AGENT, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING}
        if self.body is not None:
            is_json = self.body.lstrip().startswith((b"{", b"["))
            headers["Content-Type"] = "application/json" if is_json else "application/x-www-form-urlencoded"
        if request.validators and self.method == "GET":
            conditions = {
                "If-None-Match": request.validators.etag,
                "If-Modified-Since": request.validators.last_modified,
            }
            headers |= {name: value for name, value in conditions.items() if value}
        prepared = requests.PreparedRequest()
        prepared.prepare(self.method, self.url, headers, data=self.body, cookies=self._cookies)
        if same_origin(request.headers_for or request.url, self.url):
            prepared.headers.update({name: value.encode().decode("latin-1") for name, value in request.headers.items()})
        return prepared

    def answer(self, prepared: requests.PreparedRequest, response: requests.Response) -> Reply | None:
        status, headers = response.status_code, response.headers
        if response.is_redirect:
            extract_cookies_to_jar(self._cookies, prepared, response.raw)
            self._redirect(status, headers["Location"])
            if self.request.follows and not self.request.follows(self.url):
                return Fetched(body=b"", final_url=_without_login(self.url), moved_to=self.moved_to)
            return None
        if status == 304 and self.request.validators:
            response.raw.drain_conn()
            return NotModified(self.moved_to)
        if not 200 <= status < 300 or status == 206:
            return _status_failure(status, "Retry-After" in headers)
        content_type = headers.get("Content-Type", "")
        wanted = self.request.wants_body is None or self.request.wants_body(content_type)
        return Fetched(
            body=_read_body(response, self.request) if wanted else b"",
            final_url=_without_login(self.url),
            content_type=content_type,
            validators=Validators(headers.get("ETag"), headers.get("Last-Modified")),
            moved_to=self.moved_to,
        )

    def _redirect(self, status: int, location: str) -> None:
        target = urljoin(self.url, location.encode("latin-1").decode(errors="replace").strip())
        if status not in (307, 308) and self.method != "HEAD":
            self.method, self.body = "GET", None
        elif self.body and not same_origin(self.request.url, target):
            raise FetchError(Failure("refused", "a redirect would send the body to another site", "Update the `url`."))
        self._all_permanent &= status in (301, 308)
        self.url, self.moved_to = target, _without_login(target) if self._all_permanent else None


def origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def same_origin(home: str, url: str) -> bool:
    """Whether `url` may get what is meant for `home`. An upgrade to HTTPS counts as the same origin."""
    first, second = origin(home), origin(url)
    return first == second or (first, second) == (("http", first[1], 80), ("https", first[1], 443))


def _without_login(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2]))


def _check_behind_proxy(rules: AddressRules, name: str, port: int) -> None:
    try:
        rules.resolve(name, port)
    except FetchError as error:
        if error.failure.kind == "refused":  # A name that only the proxy can resolve is left to the proxy.
            raise


def _read_body(response: requests.Response, request: Request) -> bytes:
    chunks: list[bytes] = []
    size = 0
    if request.sink:
        request.sink.seek(0)
        request.sink.truncate()
    for chunk in response.raw.stream(1 << 18, decode_content=True):
        size += len(chunk)
        if size > request.max_bytes:
            raise FetchError(Failure("limit", f"the reply is larger than {request.max_bytes / 1e6:g} MB"))
        if request.sink:
            request.sink.write(chunk)
        else:
            chunks.append(chunk)
    return b"".join(chunks)


def _status_failure(status: int, has_retry_after: bool) -> Failure:
    cause = f"HTTP {status} {status_names.get(status, '')}".strip()
    advice = _ADVICE.get(404 if status == 410 else status, "")
    if status == 429 or (status == 503 and has_retry_after):
        return Failure("busy", cause, advice, status)
    if status in (404, 410):
        return Failure("gone", cause, advice, status)
    return Failure("down" if status >= 500 or status == 408 else "status", cause, advice, status)


def _network_failure(error: Exception, host: str) -> Failure:
    if isinstance(error, requests.exceptions.SSLError):
        root: BaseException = error
        while root.__context__:
            root = root.__context__
        reason = getattr(root, "verify_message", None) or getattr(root, "reason", None) or "handshake failed"
        advice = "To trust a private authority, name its certificate in SSL_CERT_FILE."
        return Failure("other", one_line(f"no secure connection to {host}: {reason}"), advice)
    if isinstance(error, urllib3.exceptions.DecodeError):
        return Failure("other", "the reply's compression is damaged")
    if isinstance(error, requests.exceptions.ProxyError):
        return Failure("down", "the proxy did not pass the request on")
    return Failure("down", f"{host} broke off its reply")
