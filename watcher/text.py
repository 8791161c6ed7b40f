"""Small helpers for text that is shown to people."""

import hashlib
import re

# What XML forbids, what terminals obey, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def uncoloured(text: str) -> str:
    return _COLOUR.sub("", text)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, limit: int | None = None) -> str:
    """Text that is safe in a header, a commit subject or a table cell, cut at a word if it is too long."""
    line = printable(" ".join(text.split()))
    if limit is None or len(line) <= limit:
        return line
    cut = line[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut).rstrip(" ,;:") + "…"


def plural(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith(("ch", "ss")) else "s"
    return f"{count:,} {noun}{ending}"


def short_hash(*parts: str, length: int = 16) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]
