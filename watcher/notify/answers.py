"""Our answers to mail. Anyone can ask in anyone's name, so they are few, and repeat nothing that the asker wrote."""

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
# To one address in a day, while it confirms none. More requests are dropped.
_PER_ADDRESS = 5
# To all addresses. More requests wait their turn.
_PER_HOUR, _PER_DAY, _MOST_WAITING = 50, 200, 2_000

Kind = Literal["confirm", "welcome", "unknown", "expired", "leaving"]


class Answer(Struct, omit_defaults=True):
    kind: Kind
    address: str
    asked: datetime
    in_reply_to: str = ""
    topic: str = ""
    frequency: Frequency = "each"
    name: str = ""
    # The store's, when it was asked for.
    stamp: int = 0
    sent: datetime | None = None


class _Memo(Struct):
    position: Position = Position()
    answers: list[Answer] = []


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
        self._answers = [each for each in memo.answers if time - (each.sent or each.asked) < CONFIRMATION_LIFE]

    def add(self, answer: Answer) -> None:
        earlier = self._to(answer.address)
        recent = [each for each in earlier if self._time - each.asked < _DAY and each.kind != "welcome"]
        is_repeat = any(_gist(each) == _gist(answer) and self._time - each.asked < _HOUR for each in recent)
        is_flood = len(recent) >= _PER_ADDRESS or sum(not each.sent for each in self._answers) >= _MOST_WAITING
        if answer.kind == "welcome" or not (is_repeat or is_flood):
            self._answers.append(answer)

    def take_name(self, address: str, topic: str) -> str:
        """The name that came with a request, which is now confirmed and no longer counts against the limits."""
        asked = [each for each in self._to(address) if each.kind == "confirm" and each.topic == topic]
        self._answers = [each for each in self._answers if each not in asked]
        return asked[-1].name if asked else ""

    def due(self) -> list[Answer]:
        ages = [self._time - each.sent for each in self._answers if each.sent and each.kind != "welcome"]
        room = min(_PER_HOUR - sum(age < _HOUR for age in ages), _PER_DAY - sum(age < _DAY for age in ages))
        waiting = [each for each in self._answers if not each.sent]
        limited = [each for each in waiting if each.kind != "welcome"]
        return [each for each in waiting if each.kind == "welcome"] + limited[: max(room, 0)]

    def save(self) -> None:
        if (data := msgspec.json.encode(_Memo(self.position, self._answers))) != self._stored:
            self._state.memos[_MEMO] = self._repository.blobs.write(self._key.seal(data))
            self._stored = data

    def _to(self, address: str) -> list[Answer]:
        inbox = _inbox_of(address)
        return [each for each in self._answers if _inbox_of(each.address) == inbox]


def _gist(answer: Answer) -> tuple[str, ...]:
    return answer.kind, answer.address.lower(), answer.topic, answer.frequency


@lru_cache(maxsize=4096)
def _inbox_of(address: str) -> str:
    """Tags and dots make many addresses of one inbox."""
    local, _, domain = address.lower().partition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"
