"""E-mail addresses in text from outside."""

import re

from watcher.config.values import ADDRESS
from watcher.text import one_line

_LONGEST = 254


def is_address(text: str) -> bool:
    return len(text) <= _LONGEST and bool(ADDRESS.fullmatch(text))


def masked(address: str) -> str:
    """Enough for a maintainer to know it by, in a log that may be public."""
    local, at, domain = address.partition("@")
    return f"{local[:1]}…@{domain}" if at else address


def without_addresses(text: str) -> str:
    """One short line of what a server or a program said."""
    return one_line(re.sub(r"\S+@\S+", "…", one_line(text, 1000)), 200)
