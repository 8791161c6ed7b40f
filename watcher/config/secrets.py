"""`${WATCH_*}` variables: putting their values in, and keeping them out of what is stored."""

import html
import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from watcher.errors import WatcherError

VARIABLE = re.compile(r"\$\{(WATCH_[A-Z0-9_]+)\}")
# Shorter values occur in ordinary text by chance, and hiding them there would garble it.
SHORTEST_HIDDEN = 4


class MissingVariable(WatcherError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not set. Set it in the environment or the --env-file.")


def expand(text: str) -> str:
    def value(match: re.Match[str]) -> str:
        if found := os.environ.get(match[1], "").strip():
            return found
        raise MissingVariable(match[1])

    return VARIABLE.sub(value, text)


def variables_in(texts: Iterable[str]) -> list[str]:
    return sorted({name for text in texts for name in VARIABLE.findall(text)})


class Redactor:
    """Replaces the values of some variables by their names, in the spellings that a site may echo."""

    def __init__(self, names: Iterable[str]) -> None:
        spellings: dict[str, str] = {}
        for name in names:
            value = os.environ.get(name, "").strip()
            # A site echoes the token of "Bearer token" or "session=token" without its label.
            parts = [part for part in re.split(r"[\s;=&?]+", value) if len(part) >= 12 and "://" not in part]
            for secret in (value, *parts) if len(value) >= SHORTEST_HIDDEN else ():
                encoded = (quote(secret), quote(secret, safe=""), quote_plus(secret), html.escape(secret))
                quoted = json.dumps(secret)[1:-1]
                for spelling in (secret, *encoded, html.escape(secret, False), quoted, quoted.replace("/", "\\/")):
                    spellings[spelling] = f"${{{name}}}"
        self._spellings = sorted(spellings.items(), key=lambda pair: -len(pair[0]))

    def text(self, text: str) -> str:
        for spelling, name in self._spellings:
            text = text.replace(spelling, name)
        return text

    def data(self, data: bytes) -> bytes:
        for spelling, name in self._spellings:
            data = data.replace(spelling.encode(), name.encode())
        return data
