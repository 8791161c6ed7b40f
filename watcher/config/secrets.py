"""`${WATCH_*}` variables: putting their values in, and keeping them out of what is stored."""

import json
import os
import re
from collections.abc import Callable, Iterable
from urllib.parse import quote

from watcher.errors import WatcherError

VARIABLE = re.compile(r"\$\{(WATCH_[A-Z0-9_]+)\}")
# What comes before a variable that stands in a URL's login, in a parameter's value, or in a JSON string.
_IN_LOGIN = re.compile(r"[^/]*://[^/?#@]*")
_IN_QUERY = re.compile(r"[^?]*\?(.*&)?[^&=]*=[^&]*", re.DOTALL)
_IN_FORM = re.compile(r"([^\s<]*&)?[^\s<&=]+=[^&]*")
_IN_JSON_STRING = re.compile(r'\s*[{\[](?:[^"]|"(?:[^"\\]|\\.)*+")*+"(?:[^"\\]|\\.)*+')


class MissingVariable(WatcherError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not set. Set it in the environment or the --env-file.")


def expand(text: str, escape: Callable[[str, str, str], str] = lambda before, value, after: value) -> str:
    def value(match: re.Match[str]) -> str:
        if found := os.environ.get(match[1], "").strip():
            return escape(text[: match.start()], found, text[match.end() :])
        raise MissingVariable(match[1])

    return VARIABLE.sub(value, text)


def expand_url(url: str) -> str:
    """A password or a parameter arrives whole, whatever is in it. Elsewhere a value may be any part of a URL."""

    def escape(before: str, value: str, after: str) -> str:
        if _IN_LOGIN.fullmatch(before) and re.match(r"[^/?#]*@", after):
            return _quoted(value, safe=":")
        return _quoted(value) if _IN_QUERY.fullmatch(before) else value

    return expand(url, escape)


def expand_body(body: str) -> str:
    def escape(before: str, value: str, after: str) -> str:
        if _IN_JSON_STRING.fullmatch(before):
            return json.dumps(value, ensure_ascii=False)[1:-1]
        is_form = not body.lstrip().startswith(("{", "[")) and _IN_FORM.fullmatch(before)
        return _quoted(value) if is_form else value

    return expand(body, escape)


def _quoted(value: str, safe: str = "") -> str:
    """A value that was copied out of a URL is escaped already."""
    return quote(value, safe if re.search(r"%(?![0-9A-Fa-f]{2})", value) else f"{safe}%", errors="surrogateescape")


def variables_in(texts: Iterable[str]) -> list[str]:
    return sorted({name for text in texts for name in VARIABLE.findall(text)})
