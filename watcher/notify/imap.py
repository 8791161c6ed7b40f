"""Reads the archive's mailbox. It is opened read-only, so mail that is not ours stays exactly as it was."""

import imaplib
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import quote
from typing import Any

from watcher.errors import WatcherError
from watcher.notify.settings import Server
from watcher.notify.store import Position
from watcher.notify.transports import TIMEOUT, cause_of
from watcher.text import short_hash

# How far back to look in a mailbox that we have no position in.
_FIRST_LOOK = timedelta(days=14)
_BATCH = 200
# A request is short, and a bounce has its report and our headers near the start.
_HEADER_BYTES, _MESSAGE_BYTES = 64_000, 256_000


class Mailbox:
    def __init__(self, connection: imaplib.IMAP4, server: Server) -> None:
        self._connection = connection
        _checked(connection.select(_quoted(server.folder), readonly=True))
        validity = str(connection.response("UIDVALIDITY")[1][0])
        # Message numbers mean something only as long as this stays the same.
        self.name = short_hash(server.host, server.folder, validity)

    def start(self, *known: Position) -> Position:
        """Where to read on from: the first of these that is in this mailbox, or else before its recent mail."""
        if found := [position for position in known if position.mailbox == self.name]:
            return found[0]
        newest = max(self._search("UID *"), default=0)
        # The server stamped its mail by the real clock, whatever ours is set to.
        since = imaplib.Time2Internaldate(datetime.now(UTC) - _FIRST_LOOK)[1:12].strip()
        return Position(self.name, min(self._search(f"SINCE {since}"), default=newest + 1) - 1)

    def headers_after(self, position: Position) -> Iterator[tuple[int, bytes]]:
        """Each new message's number and header, oldest first."""
        numbers = sorted(uid for uid in self._search(f"UID {position.uid + 1}:*") if uid > position.uid)
        for start in range(0, len(numbers), _BATCH):
            yield from sorted(self._fetch(numbers[start : start + _BATCH], f"[HEADER]<0.{_HEADER_BYTES}>").items())

    def message(self, uid: int) -> bytes:
        return self._fetch([uid], f"[]<0.{_MESSAGE_BYTES}>").get(uid, b"")

    def _search(self, wanted: str) -> list[int]:
        found = _checked(self._connection.uid("SEARCH", wanted))
        return [int(uid) for line in found if line for uid in line.split()]

    def _fetch(self, numbers: list[int], section: str) -> dict[int, bytes]:
        pieces = _checked(self._connection.uid("FETCH", ",".join(map(str, numbers)), f"(UID BODY.PEEK{section})"))
        fetched = {}
        for piece, following in zip(pieces, [*pieces[1:], b""], strict=True):
            # A server may name the number before the content or after it.
            if isinstance(piece, tuple) and (uid := re.search(rb"UID (\d+)", piece[0] + following)):
                fetched[int(uid[1])] = piece[1]
        return fetched


@contextmanager
def opened(server: Server) -> Iterator[Mailbox]:
    connection: imaplib.IMAP4 | None = None
    try:
        if server.implicit_tls:
            context = ssl.create_default_context()
            connection = imaplib.IMAP4_SSL(server.host, server.port, ssl_context=context, timeout=TIMEOUT)
        else:
            connection = imaplib.IMAP4(server.host, server.port, timeout=TIMEOUT)
            if "STARTTLS" in connection.capabilities or not server.is_loopback:
                connection.starttls(ssl.create_default_context())
        if (server.user + server.password).isascii():
            connection.login(_quoted(server.user), server.password)
        else:
            connection.authenticate("PLAIN", lambda challenge: f"\0{server.user}\0{server.password}".encode())
        yield Mailbox(connection, server)
    except (OSError, UnicodeError, imaplib.IMAP4.error) as error:
        raise WatcherError(
            f"Could not read the mailbox on {server.host} ({cause_of(error)}). {server.advice}"
        ) from None
    finally:
        with suppress(OSError, imaplib.IMAP4.error):
            if connection:
                connection.logout()


def _checked(reply: tuple[str, list[Any]]) -> list[Any]:
    if reply[0] != "OK":
        raise imaplib.IMAP4.error(reply[1][-1])
    return reply[1]


def _quoted(text: str) -> str:
    return f'"{quote(text)}"'
