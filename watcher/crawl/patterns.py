"""The URL patterns of the `crawl` table.

`*` stands for any text, and nothing else is special, since URLs hold `?` and `[`. A pattern may start at the scheme,
the host or the path. One that ends in `/` covers the whole folder.
"""

import fnmatch
import re
from functools import cache
from urllib.parse import unquote

_HOST_FIRST = re.compile(r"(\*\.)?[\w-]+(\.[\w-]+)+(:\d+)?(/|$)")


def matches(patterns: tuple[str, ...], text: str) -> bool:
    return bool(patterns) and _compiled(patterns).match(unquote(text)) is not None


def names_host(pattern: str) -> bool:
    """`*.html` and `*/news/*` do not."""
    return "://" in pattern or ("/" in pattern and _HOST_FIRST.match(pattern) is not None)


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(_expression(unquote(pattern.strip())) for pattern in patterns), re.IGNORECASE)


def _expression(pattern: str) -> str:
    if pattern.startswith("/"):
        return "(?:https?://[^/]*)?" + _glob(pattern)
    if not names_host(pattern):
        is_bare_host = _HOST_FIRST.fullmatch(pattern)
        return _glob(pattern) + (f"|{_expression(pattern + '/')}" if is_bare_host else "")
    scheme, _, rest = pattern.partition("://") if "://" in pattern else ("*", "", pattern)
    host, slash, path = rest.partition("/")
    if not slash and host.endswith("*"):
        return _glob(pattern)
    # A * in the host stays within it: *.example.org must not match a path on another site.
    start = "://".join(re.escape(part).replace(r"\*", "[^/]*") for part in (scheme, host))
    return start + _glob(f"/{path}")


def _glob(pattern: str) -> str:
    return fnmatch.translate(re.sub(r"[?[]", r"[\g<0>]", pattern) + "*" * pattern.endswith("/"))
