"""Tells an address that is dead from one that is only full, slow or guarded."""

import re
from collections.abc import Iterator
from email.message import Message

from watcher.config.values import ADDRESS
from watcher.errors import WatcherError
from watcher.notify.addresses import without_addresses

# RFC 3463 and 7505: no such mailbox, no such system, bad syntax, moved away, takes no mail, disabled.
_DEAD = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
# These say no more than "it failed for good", so the words must tell.
_VAGUE = {"5.0.0", "5.1.0", "5.5.0"}
_STATUS = re.compile(r"(?<![\d.])[245]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_UNKNOWN = re.compile(
    r"(user|recipient|mailbox|address) (unknown|not found)|unknown (user|recipient|mailbox)|unrouteable address"
    r"|no such (user|recipient|mailbox|address)|no mailbox here|(user|mailbox|account|address) does(n't| not) exist",
    re.IGNORECASE,
)
_OTHER_CAUSE = re.compile(r"\b(sender|quota|full|rate|spam|policy|blocked|temporar\w+|delayed)\b", re.IGNORECASE)
_NOT_YET = re.compile(r"\b(delayed|warning|will (be )?retr\w+|not yet)\b", re.IGNORECASE)
# Where our own message begins, whose words are a page's.
_COPY = re.compile(r"^(?:-{3}.*(?:copy|original)|(?:return-path|received|from):)", re.IGNORECASE | re.MULTILINE)
_LONGEST_PROSE = 3_000


class DeadAddress(WatcherError):
    def __init__(self, reply: str) -> None:
        self.reply = reply
        super().__init__(f"the mail server knows no such address ({reply}).")


def means_dead(reply: str) -> bool:
    """Whether a server's words, with any status codes among them, say that an address is gone for good."""
    statuses = set(_STATUS.findall(reply)) - _VAGUE
    if reply.startswith("4") or _OTHER_CAUSE.search(reply):
        return False
    return statuses <= _DEAD if statuses else bool(_UNKNOWN.search(reply))


def dead_addresses(report: Message) -> Iterator[tuple[str, str]]:
    """The addresses that a bounce declares dead, each with the reason. Anyone can write one, so check its marker."""
    parts = report.get_payload() if report.is_multipart() else []
    statuses = [part for part in parts if isinstance(part, Message) and part.get_content_type().endswith("-status")]
    for fields in (each for status in statuses for each in status.walk()):
        reply = without_addresses(f"{fields.get('Status', '')} {fields.get('Diagnostic-Code', '')}")
        if str(fields.get("Action", "")).strip().lower().startswith("failed") and means_dead(reply):
            for name in ("Original-Recipient", "Final-Recipient"):
                yield str(fields.get(name, "")).rpartition(";")[2].strip(" <>\r\n\t"), reply
    if not statuses:
        yield from _in_prose(report)


def _in_prose(report: Message) -> Iterator[tuple[str, str]]:
    payload = next((part.get_payload(decode=True) for part in report.walk() if not part.is_multipart()), None)
    text = payload[:_LONGEST_PROSE].decode(errors="replace") if isinstance(payload, bytes) else ""
    explanation = _COPY.split(text)[0]
    lines = map(without_addresses, explanation.splitlines())
    verdicts = [line for line in lines if _STATUS.search(line) or _UNKNOWN.search(line) or _NOT_YET.search(line)]
    if verdicts and all(map(means_dead, verdicts)):
        yield from ((address[0], verdicts[0]) for address in ADDRESS.finditer(explanation))
