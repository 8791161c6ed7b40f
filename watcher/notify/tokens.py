"""The signed words that we put in mail, and how they are known again."""

import re
from datetime import timedelta
from typing import NamedTuple

from watcher.notify.key import Key
from watcher.notify.schedule import FREQUENCIES, Frequency
from watcher.text import short_hash

CONFIRMATION_LIFE = timedelta(days=7)
_LEAVE = re.compile(r"\bleave-([0-9a-f]{24})\b", re.IGNORECASE)
_STOP = re.compile(r"\bstop-([0-9a-f]{10})\b", re.IGNORECASE)
_CONFIRM = re.compile(r"\bconfirm-([0-2])([0-9a-f]{10})([0-9a-f]{11})([0-9a-f]{24})\b", re.IGNORECASE)
_MARKER = re.compile(r"<([0-9a-f]{16})\.([0-9a-f]{24})@")


class Confirmation(NamedTuple):
    frequency: Frequency
    topic_code: str
    # The store's stamp when it was asked for.
    stamp: int


def topic_code(topic: str) -> str:
    """Stands for a topic where an id would be too long, or be broken across lines."""
    return short_hash(topic.lower(), length=10)


def leave_token(key: Key, address: str) -> str:
    return f"leave-{key.sign('leave', address.lower())}"


def leave_token_in(subject: str) -> str | None:
    found = _LEAVE.search(subject)
    return found[0].lower() if found else None


def stop_codes_in(text: str) -> set[str]:
    return {code.lower() for code in _STOP.findall(text)}


def confirm_token(key: Key, address: str, confirmation: Confirmation) -> str:
    facts = f"{FREQUENCIES.index(confirmation.frequency)}{confirmation.topic_code}{confirmation.stamp:011x}"
    return f"confirm-{facts}{key.sign('confirm', address.lower(), facts)}"


def confirmation_in(key: Key, address: str, subject: str) -> Confirmation | None:
    """What a subject confirms, if we sent its token to this very address."""
    found = _CONFIRM.search(subject.lower())
    if not found or not key.verify(found[4], "confirm", address.lower(), "".join(found.groups()[:3])):
        return None
    return Confirmation(FREQUENCIES[int(found[1])], found[2], int(found[3], 16))


def message_id(key: Key | None, address: str, facts: list[str], domain: str) -> str:
    """The same for the same news. It is signed, and so marks a bounce as being about mail of ours."""
    if key is None:
        return f"<{short_hash(address.lower(), *facts, length=32)}@{domain}>"
    digest = key.sign("digest", address.lower(), *facts, length=16)
    return f"<{digest}.{key.sign('sent', address.lower(), digest)}@{domain}>"


def quotes_mail_to(key: Key, address: str, text: str) -> bool:
    return any(key.verify(signature, "sent", address.lower(), digest) for digest, signature in _MARKER.findall(text))
