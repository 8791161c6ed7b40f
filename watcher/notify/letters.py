"""What an incoming mail says. Anyone can write one, so nothing here takes it to be well formed."""

import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import MessageError
from email.message import Message
from email.policy import default
from email.utils import getaddresses
from functools import cached_property
from typing import NamedTuple

from watcher.notify.addresses import is_address
from watcher.notify.schedule import FREQUENCIES, Frequency
from watcher.text import one_line

_TAGS = r"(?:\[[^\]]{1,20}\]\s*)*"
_REQUEST = re.compile(rf"{_TAGS}subscribe[ +]+([^\s+#]+(?:#.+?)?)(?:[ +]+(each|daily|weekly))?", re.IGNORECASE)
_LEAVING = re.compile(rf"{_TAGS}(?:\w{{1,4}}: ?)?unsubscribe(?: me| all| leave-\w*.*)?[.!]?", re.IGNORECASE)
_ROBOT = re.compile(
    r"(mailer-daemon|postmaster|no-?reply|do-?not-?reply|bounces?|owner-.*|.*-(request|bounces))[@+]", re.IGNORECASE
)
_ROBOT_HEADERS = ("List-Id", "X-Autoreply", "X-Autorespond", "X-Failed-Recipients")
# A person's mail program puts no more than "Re:", in some language, before our subject.
_REPLY = re.compile(
    rf"{_TAGS}(?:(?!auto|ooo|oof|away|read)[^\W\d]{{1,5}}\.?(?:\[\d+\])? ?[:：]\s*{_TAGS})*confirm\b", re.IGNORECASE
)
# What the standard library raises on some damaged mail.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, MessageError)


class Request(NamedTuple):
    topic: str
    frequency: Frequency


class Letter:
    def __init__(self, data: bytes) -> None:
        self.message: Message = message_from_bytes(data)
        self._headers = {name.lower(): value for name, value in reversed(list(self.message.raw_items()))}
        self.subject = _decoded(self._header("Subject"))
        senders = getaddresses([self._header("From")]) if self._header("From").count("(") < 20 else []
        name, address = senders[0] if len(senders) == 1 else ("", "")
        self.sender, self.sender_name = address if is_address(address) else "", _decoded(name)
        found = re.fullmatch(r"<[!-;=?-~]{1,200}>", self._header("Message-ID"))
        self.message_id = found[0] if found else ""

    @property
    def is_automatic(self) -> bool:
        """After RFC 3834, and the habits of the programs that ignore it."""
        return (
            self._header("Auto-Submitted").partition(";")[0].strip().lower() not in ("", "no")
            or self._header("Precedence").lower() in ("bulk", "junk", "list", "auto_reply")
            or self._header("X-Auto-Response-Suppress").lower() == "all"
            or any(name.lower() in self._headers for name in _ROBOT_HEADERS)
            or bool(_ROBOT.match(self.sender))
            or self.may_be_bounce
        )

    @property
    def may_be_bounce(self) -> bool:
        return (
            self.message.get_content_type() == "multipart/report"
            or self._header("Return-Path") == "<>"
            or bool(re.search(r"(?i)\b(mailer-daemon|postmaster)\b", self._header("From")))
        )

    @property
    def request(self) -> Request | None:
        if not (found := _REQUEST.fullmatch(self.subject)):
            return None
        frequency = next((each for each in FREQUENCIES if each == (found[2] or "").lower()), FREQUENCIES[0])
        return Request(found[1].replace("+", " "), frequency)

    @property
    def asks_to_leave(self) -> bool:
        return bool(_LEAVING.fullmatch(self.subject))

    @property
    def is_plain_reply(self) -> bool:
        return bool(_REPLY.match(self.subject))

    @cached_property
    def text(self) -> str:
        """Every text part, and the headers of any message within."""
        pieces = []
        for part in self.message.walk():
            pieces += [str(value) for value in part.get_all("Message-ID", [])]
            if isinstance(payload := part.get_payload(decode=True), bytes):
                with suppress(LookupError, ValueError):
                    pieces.append(payload.decode(part.get_content_charset("utf-8"), "replace"))
        return "\n".join(pieces)

    @property
    def given_name(self) -> str:
        """From the form's `Name:` line, or else from the address."""
        found = re.search(r"(?:^|>)Name: ?([^<\r\n]*)", self.text, re.MULTILINE)
        return one_line((found[1].strip() if found else "") or self.sender_name, 80)

    def _header(self, name: str) -> str:
        raw = str(self._headers.get(name.lower(), ""))[:2000]
        return one_line(raw.encode(errors="surrogateescape").decode(errors="replace"))


def _decoded(header: str) -> str:
    try:
        return one_line(str(default.header_factory("Subject", header)))
    except (ValueError, LookupError):
        return header
