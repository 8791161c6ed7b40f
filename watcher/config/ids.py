"""Ids: the folder that a watch, or one of its pages, has in the archive."""

import re
import unicodedata
from urllib.parse import unquote, urlsplit

from watcher.text import short_hash

MAX_SLUG = 80
_SEGMENT = re.compile(r"[A-Za-z0-9_]([A-Za-z0-9._-]{0,251}[A-Za-z0-9_-])?")
_PLAIN_SEGMENT = re.compile(r"[a-z0-9]+([._-][a-z0-9]+)*")
# Windows cannot check out a folder with one of these names.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def id_problem(text: str) -> str | None:
    """What to do about an id that is not a safe relative path."""
    segments = text.split("/")
    if len(text) > 400 or not all(_SEGMENT.fullmatch(segment) for segment in segments):
        return "Use ASCII letters, digits, dots, - and _, in parts separated by / that neither start nor end with a dot"
    if any(_RESERVED.fullmatch(segment) for segment in segments):
        return "Windows reserves that name, so choose another"
    return None


def default_id(url: str, *, always_hash: bool = False) -> str:
    """`<host>/<slug>`. A slash in the path becomes `--`; a hash stands for whatever else the slug loses."""
    parts = urlsplit(url)
    name = parts.hostname or ""
    host = slugify(name.encode("idna", "strict").decode() if _is_international(name) else name) or "private"
    path = parts.path.removeprefix("/").removesuffix("/")
    segments = path.split("/") if path else []
    slug = "--".join(filter(None, (slugify(unquote(segment)) for segment in segments))) or "index"
    if _RESERVED.fullmatch(host):
        host = f"_{host}"
    if _RESERVED.fullmatch(slug):
        slug, always_hash = f"_{slug}", True
    lossless = (
        all(_PLAIN_SEGMENT.fullmatch(segment) for segment in segments)
        and parts.netloc.lower() == name
        and "$" not in url
        and not (parts.query or parts.fragment or path == "index" or len(slug) > MAX_SLUG)
    )
    if lossless and not always_hash:
        return f"{host}/{slug}"
    return f"{host}/{slug[: MAX_SLUG - 9].rstrip('-.')}-{short_hash(url, length=8)}"


def slugify(text: str) -> str:
    """The part of a text that is safe in a file name anywhere. It may be empty."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9._-]+", "-", plain)[:200].strip("-._")


def _is_international(host: str) -> bool:
    try:
        return not host.isascii() and bool(host.encode("idna"))
    except UnicodeError:
        return False
