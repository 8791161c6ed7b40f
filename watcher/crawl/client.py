"""Asks for the URLs that a crawl discovers, obeying robots.txt at every redirect."""

import socket
import threading
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from protego import Protego

from watcher.config.model import Watch
from watcher.crawl.memo import Target
from watcher.crawl.scope import Scope
from watcher.crawl.urls import fold, is_web, origin_of, resolve
from watcher.fetch.http import MAX_REDIRECTS
from watcher.fetch.politeness import LONGEST_WAIT
from watcher.fetch.replies import Failure, Fetched, Reply
from watcher.fetch.request import PRODUCT
from watcher.fetch.sources import Fetcher

FORBIDDEN = Failure("refused", "robots.txt forbids it")
LOOP = Target("broken", "it redirects without end")
_EXCLUDED = Failure("refused", "it is excluded")
_ENDLESS = Failure("other", LOOP.cause)
_NO_SUCH_HOST = Failure("other", "there is no host of that name")
_NO_RESOLVER = Failure("other", "the name server gave no answer")
_GIVEN_UP = Failure("other", "not asked, since its host had stopped answering")
_ROBOTS_BYTES = 512_000
_TIMEOUTS_IN_A_ROW = 4


class Answer(NamedTuple):
    # `None` if it was stopped at a redirect.
    reply: Reply | None
    # Folded: where it ended, and how far permanent redirects led.
    url: str
    moved_to: str = ""


class Site:
    """One origin's robots.txt, and how it has been answering."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.robots: Protego | None = None
        self.delay = 0.0
        # Why nothing more is asked of it in this run.
        self.failure: Failure | None = None
        # One is enough for a host that has yet to answer for any link.
        self.timeouts_left = 1


class Client:
    """Shared by a crawl's threads, for one run."""

    def __init__(self, watch: Watch, fetcher: Fetcher, scope: Scope) -> None:
        self._watch, self._fetcher, self._scope = watch, fetcher, scope
        self._sites: dict[str, Site] = {}

    def ask(self, url: str, stops: Callable[[str, bool], bool] = lambda url, moved: False, **options: Any) -> Answer:
        """`stops` is given each redirect's target, and whether it is permanent. The options are `Request`'s."""
        way, moved_to, is_permanent = [url], "", True
        while True:
            here = way[-1]
            is_circle = here in way[:-1]
            # A site may lead round in a circle to set a cookie, which only a single fetch carries along.
            reply, following = self._request(url if is_circle else here, is_circle, options)
            if is_circle and isinstance(reply, Fetched):
                return Answer(reply, fold(reply.final_url))
            if (is_circle and isinstance(reply, Failure) and reply.kind == "other") or len(way) > MAX_REDIRECTS:
                return Answer(_ENDLESS, fold(url))
            if following is None or isinstance(reply, Failure):
                return Answer(reply, fold(here), moved_to)
            if not is_web(following):
                return Answer(Fetched(body=b"", final_url=here), fold(here), moved_to)
            is_permanent &= reply.moved_to is not None
            if is_permanent:
                moved_to = "" if fold(following) == fold(url) else fold(following)
            if fold(following) != fold(url) and stops(fold(following), is_permanent):
                return Answer(None, fold(following), moved_to)
            way.append(following)

    def site(self, url: str) -> Site:
        origin = origin_of(fold(url))
        site = self._sites.get(origin) or self._sites.setdefault(origin, Site())
        with site.lock:
            if site.robots is None and site.failure is None:
                self._read_robots(site, origin)
        return site

    def verdict(self, url: str, failure: Failure) -> Target:
        """What a failure says of a link."""
        if failure == _EXCLUDED or (failure == FORBIDDEN and self._scope.is_on_site(url)):
            return Target("skipped", failure.cause)
        if failure.kind == "gone":
            return Target("gone", failure.cause)
        if failure in (_ENDLESS, _NO_SUCH_HOST):
            return Target("broken", failure.cause, unreached=failure == _NO_SUCH_HOST)
        # A 503 is also how many sites turn robots away.
        is_silent = failure.kind in ("timeout", "down") and failure.status != 503
        unreached = is_silent and not failure.status and not self._scope.is_on_site(url)
        return Target("silent" if is_silent else "unsure", failure.cause, unreached=unreached)

    def _request(self, url: str, follow: bool, options: dict[str, Any]) -> tuple[Reply, str | None]:
        """The reply, and where it redirects to."""
        if self._scope.excludes(fold(url)):
            return _EXCLUDED, None
        site = self.site(url)
        if site.failure:
            return site.failure, None
        if site.robots and not site.robots.can_fetch(url, PRODUCT):
            return FORBIDDEN, None
        redirects: list[str] = []

        def follows(target: str) -> bool:
            redirects.append(target)
            return follow

        delay = max(self._watch.delay, site.delay)
        reply = self._fetcher.linked(self._watch, url, delay=delay, follows=follows, **options)
        timed_out = isinstance(reply, Failure) and reply.kind == "timeout"
        site.timeouts_left = site.timeouts_left - 1 if timed_out else _TIMEOUTS_IN_A_ROW
        if site.timeouts_left <= 0 and not self._scope.is_on_site(url):
            site.failure = _GIVEN_UP
        # The reply's URL, unlike the one that `follows` saw, has secrets hidden.
        if redirects and not follow and isinstance(reply, Fetched):
            return reply, resolve(url, reply.final_url) or reply.final_url
        return reply, None

    def _read_robots(self, site: Site, origin: str) -> None:
        """As RFC 9309 has it: a missing file allows everything, and an unreachable one nothing."""
        reply = self._fetcher.linked(self._watch, f"{origin}/robots.txt")
        if isinstance(reply, Failure) and reply.kind in ("down", "timeout", "busy"):
            if reply.status:
                site.failure = Failure("other", f"its robots.txt could not be read ({reply.cause})")
            else:
                site.failure = (reply.kind == "down" and self._name_failure(origin)) or reply
            return
        body = reply.body[:_ROBOTS_BYTES] if isinstance(reply, Fetched) else b""
        site.robots = Protego.parse(body.decode("utf-8-sig", "replace"))
        site.delay = site.robots.crawl_delay(PRODUCT) or 0.0
        if site.delay > LONGEST_WAIT:
            site.failure = Failure("refused", f"its robots.txt asks for over {LONGEST_WAIT:g} s between requests")

    def _name_failure(self, origin: str) -> Failure | None:
        """A name that does not exist is broken at once. A resolver that fails never makes it so."""
        try:
            if not self._watch.proxy:
                socket.getaddrinfo(urlsplit(origin).hostname, None)
        except socket.gaierror as error:
            return _NO_SUCH_HOST if error.errno in (socket.EAI_NONAME, socket.EAI_NODATA) else _NO_RESOLVER
        except UnicodeError:
            return _NO_SUCH_HOST
        return None
