"""URLs as a browser resolves them, and as a crawl tells them apart."""

import re
from functools import lru_cache

from ada_url import join_url
from requests.utils import unquote_unreserved

from watcher.extract.links import clean

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_ESCAPED_VARIABLE = re.compile(r"\$%7B(WATCH_\w+)%7D")
_LOGIN = re.compile(r"^(https?://)[^/]*@")
_SITE_PREFIX = re.compile(r"https?://(?:www\.)?")
_INDEX = re.compile(r"/(?:(?:index|default)\.(?:s?html?|php|aspx?|jsp|cfm))?$", re.IGNORECASE)


def resolve(base: str, href: str) -> str | None:
    """The absolute URL without its fragment, or `None` if a browser would find it invalid."""
    try:
        url = join_url(base, href).partition("#")[0]
    except ValueError:
        return None
    # A hidden secret keeps its spelling, by which the fetcher knows to put it back.
    return _ESCAPED_VARIABLE.sub(r"${\1}", url) if "$%7B" in url else url


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


@lru_cache(maxsize=16384)
def fold(url: str) -> str:
    """One spelling for a resolved URL, without a login, session ids or tracking parameters."""
    url = clean(_LOGIN.sub(r"\1", url))
    return _ESCAPE.sub(lambda escape: unquote_unreserved(escape[0].upper()), url).replace("`", "%60")


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def without_scheme(url: str) -> str:
    """Sites link to themselves over HTTP and HTTPS, with and without `www.`."""
    return _SITE_PREFIX.sub("", url, count=1)


def stem(url: str) -> str:
    """What is left of the spellings that most servers, though not all, answer with the same page."""
    path, _, query = without_scheme(url).partition("?")
    return f"{_INDEX.sub('', path)}?{'&'.join(sorted(query.split('&')))}"
