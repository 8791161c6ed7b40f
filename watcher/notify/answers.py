"""Our answers to mail. Anyone can ask in anyone's name, so they are few, and repeat nothing that the asker wrote."""

from collections import Counter
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal

import msgspec
from msgspec import Struct

from watcher.archive.blobs import MissingBlob
from watcher.archive.repository import Repository
from watcher.archive.state import State
from watcher.notify.key import Key, WrongKey
from watcher.notify.schedule import Frequency
from watcher.notify.store import Position
from watcher.notify.tokens import CONFIRMATION_LIFE

_MEMO = "inbox"
_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)
# Answers to one inbox in a day, not counting those that it confirms, and to all inboxes. More wait their turn.
_PER_INBOX, _PER_HOUR, _PER_DAY = 5, 50, 200
# Past these, requests are dropped.
_WAITING_PER_INBOX, _WAITING = 20, 2_000

Kind = Literal["confirm", "welcome", "unknown", "expired", "leaving"]


class Answer(Struct, omit_defaults=True):
    kind: Kind
    address: str
    asked: datetime
    in_reply_to: str = ""
    topic: str = ""
    frequency: Frequency = "each"
    name: str = ""
    sent: datetime | None = None


class _Memo(Struct):
    position: Position = Position()
    answers: list[Answer] = []
    unclaimed: list[tuple[str, list[str]]] = []


class Answers:
    """Those that wait and those sent lately, kept encrypted in the run state beside our place in the mailbox."""

    def __init__(self, repository: Repository, state: State, key: Key, time: datetime) -> None:
        self._repository, self._state, self._key, self._time = repository, state, key, time
        try:
            self._stored = key.unseal(repository.blobs.read(state.memos[_MEMO]))
        except (KeyError, WrongKey, MissingBlob):
            self._stored = b"{}"
        memo = msgspec.json.decode(self._stored, type=_Memo)
        self.position = memo.position
        # Leavers' tokens, with what they leave, that may belong to an address whose variable is not set.
        self.unclaimed = memo.unclaimed
        self._answers = [each for each in memo.answers if time - (each.sent or each.asked) < CONFIRMATION_LIFE]

    def add(self, answer: Answer) -> None:
        earlier = self._to(answer.address)
        is_repeat = any(
            _gist(each) == _gist(answer) and (not each.sent or self._time - each.sent < _HOUR) for each in earlier
        )
        is_flood = _waiting(earlier) >= _WAITING_PER_INBOX or _waiting(self._answers) >= _WAITING
        if answer.kind == "welcome" or not (is_repeat or is_flood):
            self._answers.append(answer)

    def take_name(self, address: str, topic: str) -> str:
        """The name that came with a request, which is now confirmed and no longer counts against the limits."""
        asked = [each for each in self._to(address) if each.kind == "confirm" and each.topic == topic]
        self._answers = [each for each in self._answers if each not in asked]
        return asked[-1].name if asked else ""

    def due(self) -> list[Answer]:
        """A welcome is always due: whoever gets one has confirmed."""
        due = [each for each in self._answers if each.kind == "welcome" and not each.sent]
        limited = [each for each in self._answers if each.kind != "welcome"]
        today = [(self._time - each.sent, each) for each in limited if each.sent and self._time - each.sent < _DAY]
        room = min(_PER_HOUR - sum(age < _HOUR for age, _ in today), _PER_DAY - len(today))
        counts = Counter(_inbox_of(each.address) for _, each in today)
        for answer in limited:
            if room > 0 and not answer.sent and counts[_inbox_of(answer.address)] < _PER_INBOX:
                counts[_inbox_of(answer.address)] += 1
                room -= 1
                due.append(answer)
        return due

    def save(self) -> None:
        if (
            data := msgspec.json.encode(_Memo(self.position, self._answers, self.unclaimed[-_WAITING:]))
        ) != self._stored:
            self._state.memos[_MEMO] = self._repository.blobs.write(self._key.seal(data))
            self._stored = data

    def _to(self, address: str) -> list[Answer]:
        inbox = _inbox_of(address)
        return [each for each in self._answers if _inbox_of(each.address) == inbox]


def _waiting(answers: list[Answer]) -> int:
    return sum(not each.sent for each in answers)


def _gist(answer: Answer) -> tuple[str, ...]:
    return answer.kind, answer.address.lower(), answer.topic, answer.frequency


@lru_cache(maxsize=4096)
def _inbox_of(address: str) -> str:
    """Tags and dots make many addresses of one inbox."""
    local, _, domain = address.lower().partition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"
