"""Subscriptions, opt-outs and suspensions. Of two entries about one address and topic, the later stands."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from watcher.archive.repository import Repository
from watcher.archive.subscribers import add_record, read_records
from watcher.clock import now
from watcher.errors import UsageError
from watcher.notify.key import Key, WrongKey, load_key
from watcher.notify.schedule import FREQUENCIES, Frequency

# Topics that no watch can have: all of an address's mail, and whether it can be reached.
EVERYTHING, REACHABLE = "*", "!"
_MOST_RECORDS = 40
_PACES_KEPT = 10

Status = Frequency | Literal["left", "suspended", "lifted"]


class Pace(Struct, frozen=True, array_like=True):
    """A frequency, which holds for the changes after the one named."""

    frequency: Frequency
    after: str


class Entry(Struct, frozen=True, omit_defaults=True):
    address: str
    topic: str
    status: Status
    # Milliseconds since 1970, raised above every stamp known when it was made.
    stamp: int
    name: str = ""
    # The present one is last. The others may still be owed a digest.
    paces: tuple[Pace, ...] = ()
    reason: str = ""

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.stamp // 1000, UTC)


class Position(Struct, frozen=True, array_like=True):
    """One message in a mailbox."""

    mailbox: str = ""
    uid: int = 0


class _Record(Struct):
    stamp: int
    entries: list[Entry]
    position: Position


class Subscribers:
    """Raises `UsageError` if there are any and the key does not open them."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._entries: dict[str, dict[str, Entry]] = {}
        self._unsaved: list[Entry] = []
        self._stamp = 0
        # The last mail that changed the entries. If the run state is lost, mail up to here must not be applied again.
        self.position = Position()
        sealed = read_records(repository)
        self.records = list(sealed)
        for record in sorted(_opened(sealed), key=lambda each: each.stamp):
            self._stamp, self.position = record.stamp, record.position
            for entry in record.entries:
                self._adopt(entry)

    @property
    def key(self) -> Key:
        return load_key()

    @property
    def stamp(self) -> int:
        """Whatever is entered from now on has a higher one."""
        return max(self._stamp, int(now().timestamp()) * 1000)

    def has_applied(self, position: Position) -> bool:
        return position.mailbox == self.position.mailbox and position.uid <= self.position.uid

    @contextmanager
    def applying(self, position: Position) -> Iterator[None]:
        before = len(self._unsaved)
        yield
        if len(self._unsaved) > before:
            self.position = position

    def addresses(self) -> list[str]:
        return list(self._entries)

    def of(self, address: str) -> dict[str, Entry]:
        """An address's entries by topic, but for those that leaving everything has ended."""
        entries = self._entries.get(address.lower(), {})
        since = entries[EVERYTHING].stamp if EVERYTHING in entries else 0
        current = (entry for entry in entries.values() if entry.stamp >= since or entry.topic == REACHABLE)
        return {entry.topic: entry for entry in current if entry.status != "lifted"}

    def suspensions(self) -> list[Entry]:
        entries = (topics.get(REACHABLE) for topics in self._entries.values())
        return [entry for entry in entries if entry and entry.status == "suspended"]

    def subscribe(self, address: str, topic: str, frequency: Frequency, *, after: str, name: str = "") -> bool:
        """`after` names the last change that is backlog. Returns whether anything is new."""
        entries = self.of(address)
        known = entries.get(topic) or Entry(address, topic, "left", 0)
        if known.status == frequency and name in ("", known.name) and REACHABLE not in entries:
            return False
        self._lift(entries, [REACHABLE])
        paces = known.paces if known.status == frequency else (*known.paces, Pace(frequency, after))
        self._enter(Entry(address, topic, frequency, 0, name or known.name, paces[-_PACES_KEPT:]))
        return True

    def leave(self, address: str, topic: str = EVERYTHING) -> None:
        self._enter(Entry(address, topic, "left", 0))

    def has_left_since(self, address: str, topic: str, stamp: int) -> bool:
        entries = self._entries.get(address.lower(), {})
        found = filter(None, (entries.get(topic), entries.get(EVERYTHING)))
        return any(entry.status not in FREQUENCIES and entry.stamp > stamp for entry in found)

    def suspend(self, address: str, reason: str) -> None:
        if REACHABLE not in self.of(address):
            self._enter(Entry(address, REACHABLE, "suspended", 0, reason=reason))

    def resume(self, address: str) -> bool:
        """Lift a suspension and the opt-outs. Returns whether there were any."""
        entries = self.of(address)
        barred = [topic for topic, entry in entries.items() if entry.status not in FREQUENCIES]
        self._lift(entries, barred)
        if EVERYTHING in barred:  # Lifting it also ends what came after it, so that is entered again.
            for topic in entries.keys() - barred:
                self._enter(entries[topic])
        return bool(barred)

    def save(self, *, even_if_empty: bool = False) -> None:
        """An empty store serves to tell a wrong key from the right one."""
        if not self._unsaved and (self.records or not even_if_empty):
            return
        replaced = self.records if len(self.records) >= _MOST_RECORDS else []
        entries = [entry for each in self._entries.values() for entry in each.values()] if replaced else self._unsaved
        sealed = self.key.seal(msgspec.json.encode(_Record(self.stamp, entries, self.position)))
        name = add_record(self._repository, sealed, replacing=replaced)
        self.records, self._unsaved = [name] if replaced else [*self.records, name], []

    def _lift(self, entries: dict[str, Entry], topics: Iterable[str]) -> None:
        for entry in filter(None, map(entries.get, topics)):
            self._enter(Entry(entry.address, entry.topic, "lifted", 0))

    def _enter(self, entry: Entry) -> None:
        self._stamp = self.stamp + 1
        self._unsaved.append(replace(entry, stamp=self._stamp))
        self._adopt(self._unsaved[-1])

    def _adopt(self, entry: Entry) -> None:
        entries = self._entries.setdefault(entry.address.lower(), {})
        # When two clones disagree at the same moment, leaving wins.
        entries[entry.topic] = max(
            entries.get(entry.topic, entry), entry, key=lambda each: (each.stamp, each.status == "left", each.status)
        )


def _opened(sealed: dict[str, bytes]) -> list[_Record]:
    records, unreadable = [], []
    for name, data in sealed.items():
        try:
            records.append(msgspec.json.decode(load_key().unseal(data), type=_Record))
        except WrongKey:
            unreadable.append(name)
    if records and unreadable:
        raise UsageError(
            f"{unreadable[0]} on the branch watcher-subscribers is damaged, or was written under another WATCHER_KEY. "
            "Revert the commit that brought it."
        )
    if unreadable:
        raise WrongKey
    return records
