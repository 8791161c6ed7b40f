"""One attempt's way through redirects: what each hop sends, and what its answer means."""

import re
from collections.abc import Iterator
from email.message import Message
from http.cookiejar import CookieJar
from urllib.parse import quote, urljoin, urlsplit

import requests
from requests.cookies import extract_cookies_to_jar
from urllib3.util.request import ACCEPT_ENCODING

from watcher.fetch import failures
from watcher.fetch.conditions import conditions_for, validators_of
from watcher.fetch.origins import SCHEMES, origin, same_origin, without_login
from watcher.fetch.refresh import refresh_target
from watcher.fetch.replies import Failure, Fetched, FetchError, NotModified, Reply
from watcher.fetch.request import USER_AGENT, Request
from watcher.fetch.transport import Guard

# A file may take as long as it needs while it arrives at least this fast.
SLOWEST_BYTES_PER_SECOND = 250_000
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


class Walk:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.url, self.method, self.body = request.url, request.method, request.body
        self.seconds_left = request.timeout
        self.moved_to: str | None = None
        self.connected = self.hopeless = False
        self._all_permanent = True
        self._conditions: dict[str, str] = {}
        self._cookies = CookieJar() if request.cookies is None else request.cookies

    @property
    def route(self) -> tuple[object, ...]:
        return (*origin(self.url), self.request.proxy, self.request.timeout)

    def prepared(self) -> requests.PreparedRequest:
        request = self.request
        if urlsplit(self.url).scheme not in SCHEMES:
            raise FetchError(failures.NOT_WEB)
        headers = {"User-Agent": USER_AGENT, "Accept": _ACCEPT, "Accept-Encoding": ACCEPT_ENCODING}
        if request.sink:
            headers |= {"Accept": "*/*", "Accept-Encoding": "identity"}
        if self.body is not None:
            headers["Content-Type"] = request.body_type
        if request.validators and self.method == "GET":
            self._conditions = conditions_for(self.url, request.validators)
        prepared = requests.PreparedRequest()
        prepared.prepare(self.method, self.url, headers | self._conditions, data=self.body, cookies=self._cookies)
        if same_origin(request.headers_for or request.url, prepared.url or ""):
            earned = prepared.headers.get("Cookie")
            prepared.headers.update({name: value.encode().decode("latin-1") for name, value in request.headers.items()})
            if earned:
                prepared.headers["Cookie"] = _with_cookies(str(prepared.headers["Cookie"]), str(earned))
        return prepared

    def answer(self, prepared: requests.PreparedRequest, response: requests.Response, guard: Guard) -> Reply | None:
        """`None` means that it was redirected, and the walk has moved on."""
        status, headers = response.status_code, response.headers
        if "Set-Cookie" in headers:
            extract_cookies_to_jar(self._cookies, prepared, response.raw)
        if response.is_redirect:
            return self._redirect(status, _location(headers["Location"]))
        if status == 304 and self._conditions:
            response.raw.drain_conn()
            return NotModified(self.moved_to)
        if not 200 <= status < 300 or status == 206:
            return failures.of_status(status, "Retry-After" in headers)
        content_type = headers.get("Content-Type", "")
        wanted = self.method != "HEAD" and (self.request.wants_body is None or self.request.wants_body(content_type))
        body = self._read(response, guard) if wanted else b""
        if target := refresh_target(body, self.url, content_type):
            return self._redirect(303, target)
        return Fetched(
            body=body,
            final_url=without_login(self.url),
            content_type=content_type,
            validators=validators_of(self.url, headers),
            moved_to=self.moved_to,
            file_name=_file_name(headers.get("Content-Disposition")),
        )

    def _redirect(self, status: int, location: str) -> Reply | None:
        target = urljoin(self.url, location)
        if status not in (307, 308) and self.method != "HEAD":
            self.method, self.body = "GET", None
        elif self.body and not same_origin(self.request.url, target):
            return Failure("refused", "a redirect would send the body to another site", "Update the `url`.")
        self._all_permanent &= status in (301, 308)
        self.url, self.moved_to = target, without_login(target) if self._all_permanent else None
        if self.request.follows and not self.request.follows(self.url):
            return Fetched(body=b"", final_url=without_login(self.url), moved_to=self.moved_to)
        return None

    def _read(self, response: requests.Response, guard: Guard) -> bytes:
        sink = self.request.sink
        if not sink:
            return b"".join(self._chunks(response, decode=True))
        sink.seek(0)
        sink.truncate()
        # Some servers call a gzipped file's own compression its Content-Encoding.
        for chunk in self._chunks(response, decode=not urlsplit(self.url).path.lower().endswith((".gz", ".tgz"))):
            sink.write(chunk)
            guard.extend(len(chunk) / SLOWEST_BYTES_PER_SECOND)
        sink.flush()
        return b""

    def _chunks(self, response: requests.Response, *, decode: bool) -> Iterator[bytes]:
        limit, size = self.request.max_bytes, 0
        if (response.raw.length_remaining or 0) > limit:
            raise FetchError(failures.too_large(limit))
        for chunk in response.raw.stream(1 << 17, decode_content=decode):
            size += len(chunk)
            if size > limit:
                raise FetchError(failures.too_large(limit))
            yield chunk


def _with_cookies(configured: str, earned: str) -> str:
    """A configured Cookie header must not push out those that the site sets on the way."""
    pairs = [pair.strip() for pair in configured.split(";") if pair.strip()]
    names = {pair.partition("=")[0] for pair in pairs}
    return "; ".join([*pairs, *(pair for pair in earned.split("; ") if pair.partition("=")[0] not in names)])


def _location(header: str) -> str:
    """Bytes that are not UTF-8 go back to the server as they came."""
    text = header.encode("latin-1").decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: quote(byte[0], errors="surrogateescape"), text).strip()


def _as_utf8(header: str) -> str:
    return header.encode("latin-1").decode(errors="replace")


def _file_name(disposition: str | None) -> str:
    if not disposition:
        return ""
    message = Message()
    message["Content-Disposition"] = _as_utf8(disposition)
    return message.get_filename("")
