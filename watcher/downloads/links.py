"""A document's links, and the `download` patterns that match them. No I/O."""

import fnmatch
import html
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

import turbohtml
from msgspec import Struct

from watcher.config.downloads import is_regex
from watcher.extract.kinds import Content
from watcher.extract.patterns import Matcher
from watcher.extract.values import Source
from watcher.fetch.origins import SCHEMES, without_login
from watcher.fetch.replies import Fetched, Reply
from watcher.text import printable

_LINKING = "a[href], area[href], iframe[src], embed[src], object[data], audio[src], video[src], source[src]"
_BARE_URL = re.compile(r"https?://(?:\$\{\w+\}|[^\s\"'<>\\\]{}])+")
_FILE_NAME = re.compile(r"[^/\\]+\.[A-Za-z0-9]{1,8}$")
_SCRIPT = re.compile(r"\.(php|aspx?|ashx|jsp|cgi|cfm|do)$", re.IGNORECASE)
_LONGEST_URL = 4000


class Link(Struct, frozen=True, array_like=True, omit_defaults=True):
    url: str
    # Its `download` attribute.
    save_as: str = ""

    @property
    def name(self) -> str:
        """What the file is called, as far as the link tells. It may be empty, or anything."""
        parts = urlsplit(self.url)
        name = unquote(parts.path.rstrip("/").rpartition("/")[2].partition(";")[0])
        if _FILE_NAME.match(name) and not _SCRIPT.search(name):
            return name
        in_query = (match[0] for _, value in parse_qsl(parts.query) if (match := _FILE_NAME.search(value[-200:])))
        return self.save_as or next(in_query, name)

    @property
    def place(self) -> str:
        return self.url.partition("?")[0]


def links_in(source: Source) -> list[Link]:
    """In the document's order, from all of it, whatever the watch's rules keep."""
    content = Content(source)
    base, found = source.url, []
    if content.kind == "html":
        page = turbohtml.parse(source.body, encoding=content.charset, detect_encoding=True, positions=False)
        with suppress(ValueError):
            base = page.base_url(base)
        for element in page.select(_LINKING):
            target = element.attr("href") or element.attr("src") or element.attr("data") or ""
            found.append((target, element.attr("download") or ""))
    elif content.kind not in ("pdf", "file"):
        text = html.unescape(content.text) if content.kind == "xml" else content.text
        text = text.replace("\\/", "/").replace("\\u0026", "&")
        found = [(url.rstrip(".,;:!?)"), "") for url in _BARE_URL.findall(text)]
    links: dict[str, Link] = {}
    for target, save_as in found:
        if (url := _absolute(base, target)) and (save_as or url not in links):
            links[url] = Link(url, save_as[:200])
    return list(links.values())


def links_of(reply: Reply) -> list[Link] | None:
    return links_in(Source(reply.body, reply.final_url, reply.content_type)) if isinstance(reply, Fetched) else None


def matching(links: Iterable[Link], patterns: Sequence[str]) -> dict[Link, str]:
    """The links that a pattern matches, each with the first that does. Raises `PatternTooSlow`."""
    tests = [(pattern, _test_for(pattern)) for pattern in patterns]
    matches = ((link, next((pattern for pattern, test in tests if test(link)), None)) for link in links)
    return {link: pattern for link, pattern in matches if pattern}


def _absolute(base: str, target: str) -> str | None:
    target = printable(target.strip().partition("#")[0])
    if not target or len(target) > _LONGEST_URL:
        return None
    try:
        url = without_login(urljoin(base, target))
    except ValueError:
        return None
    # Where the page's own address is a secret, a link stays relative and the fetcher completes it.
    return url if urlsplit(url).scheme in (*SCHEMES, "") else None


def _test_for(pattern: str) -> Callable[[Link], bool]:
    if is_regex(pattern):
        search = Matcher(pattern).search
        return lambda link: any(map(search, {link.url, unquote(link.place), link.name, link.save_as} - {""}))
    anchored = "/" not in pattern or "://" in pattern
    match = re.compile(fnmatch.translate(pattern if anchored else f"*/{pattern.lstrip('/')}"), re.IGNORECASE).match
    if "/" in pattern:
        return lambda link: any(map(match, {link.url, link.place, unquote(link.place)}))
    return lambda link: any(map(match, {link.name, link.save_as, link.url.rpartition("/")[2]} - {""}))
