"""Puts a message together from pieces that are already encoded, so that a thousand recipients can share them."""

from binascii import b2a_qp
from collections.abc import Iterable, Mapping
from email.header import Header
from email.utils import quote
from functools import lru_cache
from typing import NamedTuple

from watcher.text import one_line, printable

# Quoted-printable never contains "=_".
_BOUNDARY = "=_watcher"


class Block(NamedTuple):
    """Whole lines of the text part and of the HTML part, in quoted-printable."""

    text: bytes
    html: bytes

    @classmethod
    def of(cls, text: str, html: str) -> "Block":
        lines = (f"{each}\n" if each and not each.endswith("\n") else each for each in (text, html))
        return cls(*(b2a_qp(printable(each).encode()) for each in lines))

    @property
    def size(self) -> int:
        """As it is sent, with two bytes to a line's end."""
        return sum(len(part) + part.count(b"\n") for part in (self.text, self.html))


@lru_cache(maxsize=256)
def header_text(text: str) -> str:
    """Any text as a header's value. What looks like an encoded word is encoded itself, and so stays as it is."""
    line = one_line(text)
    return line if line.isascii() and "=?" not in line else Header(line, "utf-8", header_name="Subject").encode()


def named(name: str, address: str) -> str:
    phrase = header_text(name)
    return f"{phrase} <{address}>" if phrase.startswith("=?") else f'"{quote(phrase)}" <{address}>'


def assemble(headers: Mapping[str, str], blocks: Iterable[Block]) -> bytes:
    """With bare line feeds."""
    fields = {**headers, "MIME-Version": "1.0", "Content-Type": f'multipart/alternative; boundary="{_BOUNDARY}"'}
    pieces = [f"{name}: {value}\n".encode() for name, value in fields.items()]
    for subtype, parts in zip(("plain", "html"), zip(*blocks, strict=True), strict=True):
        head = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: quoted-printable"
        pieces += [f"\n--{_BOUNDARY}\n{head}\n\n".encode(), *parts]
    return b"".join([*pieces, f"\n--{_BOUNDARY}--\n".encode()])
