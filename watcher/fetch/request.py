"""What to ask a server for, and on which terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.cookiejar import CookieJar
from typing import BinaryIO

from watcher import __version__
from watcher.fetch.addresses import AddressRules
from watcher.fetch.replies import Validators

PRODUCT = "watcher"
USER_AGENT = f"{PRODUCT}/{__version__} (page change monitor)"
MAX_BYTES = 50_000_000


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
    # Sent as a browser would send them. The jar receives those that are set on the way.
    cookies: CookieJar | None = None
    proxy: str | None = None
    validators: Validators | None = None
    # A kept-alive connection would lead to the same one of a site's servers again.
    on_new_connection: bool = False
    max_bytes: int = MAX_BYTES
    # Takes the body in place of `Fetched.body`, so that it need not fit in memory. Secrets are not hidden in it.
    sink: BinaryIO | None = None
    # Decides from the Content-Type whether the body is read at all.
    wants_body: Callable[[str], bool] | None = None
    # Decides whether a redirect is followed. One that is not gives an empty reply with `moved_to` or `final_url` there.
    follows: Callable[[str], bool] | None = None

    @property
    def connection_rules(self) -> AddressRules:
        """For the sockets that we open. That a proxy's address is spelled out lets no page lead there."""
        return self.rules.allowing(self.proxy) if self.proxy else self.rules

    @property
    def body_type(self) -> str:
        is_json = (self.body or b"").lstrip().startswith((b"{", b"["))
        return "application/json" if is_json else "application/x-www-form-urlencoded"
