"""Replaces the values of variables by their names, in the spellings that a site may echo."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html.entities import html5
from urllib.parse import quote, unquote

# Shorter values occur in ordinary text by chance, and hiding them there would garble it.
SHORTEST_HIDDEN = 4
_SHORTEST_PART, _SHORTEST_URL_PART = 12, 8


class Redactor:
    def __init__(self, names: Iterable[str], derived: Mapping[str, str] = {}) -> None:
        """`derived` gives further texts that betray a variable, each with that variable's name."""
        secrets = {secret: name for name in names for secret in _secrets_in(os.environ.get(name, "").strip())}
        longest_first = sorted({**secrets, **derived}.items(), key=lambda pair: -len(pair[0]))
        self._names = {secret: f"${{{name}}}".encode() for secret, name in longest_first}

    def __bool__(self) -> bool:
        return bool(self._names)

    def prose(self, text: str) -> str:
        """For text as it was read, in which a long value may be broken across lines."""
        data = self.text(text).encode(errors="surrogatepass")
        for secret, name in self._names.items():
            if sum(map(str.isalnum, secret)) >= _SHORTEST_PART:
                data = _broken_pattern(secret).sub(name, data)
        return data.decode(errors="surrogatepass")

    def text(self, text: str) -> str:
        data = text.encode(errors="surrogatepass")
        return text if (hidden := self.data(data)) == data else hidden.decode(errors="replace")

    def data(self, data: bytes) -> bytes:
        for secret, name in self._names.items():
            data = _pattern(secret).sub(name, data)
        return data


def redactor_for_commands() -> Redactor:
    """A command can read every one of these."""
    return Redactor(name for name in os.environ if name.startswith("WATCH_"))


def _secrets_in(value: str) -> Iterator[str]:
    if len(value) < SHORTEST_HIDDEN:
        return
    # A site echoes the token of "Bearer token" or "session=token" without its label.
    parts = [part for part in re.split(r"[\s;=&?]+", value) if len(part) >= _SHORTEST_PART and "://" not in part]
    if url := re.fullmatch(r"\w+://(?:([^/]*)@)?[^/?]*(.*)", value):
        # The token in a secret URL comes back in redirects and links. Its plain words are the page's too.
        pieces = re.split(r"[/?&=;:#.]", f"{url[1] or ''}/{url[2]}")
        parts += [piece for piece in pieces if len(piece) >= _SHORTEST_URL_PART and _looks_random(piece)]
    for secret in (value, *parts):
        yield secret
        if len(plain := unquote(secret, errors="surrogateescape")) >= SHORTEST_HIDDEN:
            yield plain


def _looks_random(piece: str) -> bool:
    return bool(re.search(r"\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z].*[a-z][A-Z]", piece))


@lru_cache(maxsize=1024)
def _pattern(secret: str) -> re.Pattern[bytes]:
    # No two programs agree on which characters need escaping, so each one is matched on its own.
    return re.compile(b"".join(map(_spellings, secret)))


@lru_cache(maxsize=1024)
def _broken_pattern(secret: str) -> re.Pattern[bytes]:
    # A hyphen at the end of a line is taken for the typesetter's, and dropped.
    return re.compile(rb"[\s-]{0,8}+".join(map(_spellings, re.sub(r"[\s-]", "", secret))))


@lru_cache(maxsize=1024)
def _spellings(character: str) -> bytes:
    if character.isascii() and character.isalnum():
        return character.encode()
    raw, code = character.encode(errors="surrogateescape"), ord(character)
    escapes = [
        "".join(f"%(?:25)*{byte:02x}" for byte in raw),
        f"&(?:amp;)?#(?:0*{code}|x0*{code:x});",
        *(f"&(?:amp;)?{name}" for name, text in html5.items() if text == character and name.endswith(";")),
        rf"\\(?:u{code:04x}|x{code:02x})",
    ]
    literals = [json.dumps(character)[1:-1], *(("+", quote("+")) if character == " " else ())]
    # Servers read headers as Latin-1, and old pages are written in it.
    encoded = [raw.decode("latin-1").encode(), raw, character.encode("latin-1", "ignore")]
    exact = dict.fromkeys([*(literal.encode(errors="surrogateescape") for literal in literals), *encoded])
    longest_first = sorted(filter(None, exact), key=len, reverse=True)
    # JSON and Markdown put a backslash first, and HTML may then escape what follows it.
    return rb"\\{0,3}(?:(?i:%s)|%s)" % ("|".join(escapes).encode(), b"|".join(map(re.escape, longest_first)))
