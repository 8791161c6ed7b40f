"""Whose a URL is."""

from base64 import b64encode
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit, urlunsplit

from urllib3.util import parse_url

SCHEMES = ("http", "https")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def origin(url: str) -> Origin:
    """As the library that connects reads it, so with the host in ASCII. Raises `ValueError`."""
    parts = parse_url(url)
    scheme = parts.scheme or ""
    return Origin(scheme, (parts.host or "").strip("[]"), parts.port or (443 if scheme == "https" else 80))


def same_origin(home: str, url: str) -> bool:
    """Whether `url` may get what is meant for `home`. An upgrade to HTTPS counts as the same origin."""
    try:
        first, second = origin(home), origin(url)
    except ValueError:
        return False
    return first == second or (first, second) == (("http", first.host, 80), ("https", first.host, 443))


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2])) if "@" in parts.netloc else url


def authorization(url: str) -> str | None:
    """The header value that stands for the login in a URL."""
    parts = urlsplit(url)
    if parts.username is None:
        return None
    return "Basic " + b64encode(unquote_to_bytes(f"{parts.username}:{parts.password or ''}")).decode()
