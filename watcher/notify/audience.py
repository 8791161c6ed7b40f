"""Who hears of what: the people of `watches.toml`, and what the subscriber store adds and takes away."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from functools import cached_property, partial
from itertools import zip_longest

from watcher.config.model import Config, Person
from watcher.config.secrets import MissingVariable, expand
from watcher.notify.addresses import masked
from watcher.notify.report import Report
from watcher.notify.schedule import FREQUENCIES, Frequency
from watcher.notify.store import EVERYTHING, REACHABLE, Entry, Subscribers
from watcher.notify.targets import Stretch, Target
from watcher.notify.topics import open_topics, topics_of
from watcher.text import short_hash

CHAT, COMMAND = "chat", "command"


@dataclass
class Reader:
    """One mailbox, chat channel or command, however many ways the file names it."""

    channel: str
    # An address, an Apprise URL or a command, as the file has it.
    place: str
    identity: str
    label: str
    frequencies: dict[str, Frequency] = field(default_factory=dict)
    hears_failures: set[str] = field(default_factory=set)
    is_maintainer: bool = False
    subscriptions: dict[str, Entry] = field(default_factory=dict)
    # The sections that it owns and has not subscribed to.
    faults_only: set[str] = field(default_factory=set)

    def follow(self, topic: str, frequency: Frequency) -> None:
        """Of two frequencies, the faster stands."""
        self.frequencies[topic] = min(self.frequencies.get(topic, frequency), frequency, key=FREQUENCIES.index)


class Audience:
    def __init__(self, config: Config, mail_channel: str) -> None:
        self._config, self._mail_channel = config, mail_channel
        self._readers: dict[tuple[str, str], Reader] = {}
        self._by_name = {name: list(self._readers_of(name, person)) for name, person in config.people.items()}
        for reader in self.named(*config.maintainers):
            reader.is_maintainer = True
        for watch in config.watches:
            for frequency, names in zip(FREQUENCIES, config.hear_changes(watch), strict=True):
                for reader in self.named(*names):
                    reader.follow(watch.id, frequency)
            for reader in self.named(*config.hear_failures(watch)):
                reader.hears_failures.add(watch.id)
            for topic in topics_of(watch):
                for reader in self.named(*topic.section.owners) if topic.section else ():
                    reader.follow(topic.name, reader.frequencies.get(watch.id, "each"))
                    reader.faults_only.add(topic.name)

    def named(self, *names: str) -> Iterator[Reader]:
        """The readers behind people's names and plain addresses."""
        for name in names:
            if name not in self._by_name:
                self._by_name[name] = list(self._readers_of(masked(name), Person(email=name)))
            yield from self._by_name[name]

    @property
    def mailboxes(self) -> dict[str, Reader]:
        """By address, in lower case."""
        return {place: reader for (channel, place), reader in self._readers.items() if channel == self._mail_channel}

    def admit(self, subscribers: Subscribers) -> None:
        """What people chose for themselves overrides the file."""
        for address in subscribers.addresses():
            entries = subscribers.of(address)
            if not (reader := self._readers.get((self._mail_channel, address))):
                written = next((entry.address for entry in entries.values()), address)
                identity = subscribers.key.sign("identity", address, length=16)
                reader = Reader(self._mail_channel, written, identity, "a subscriber")
                self._readers[self._mail_channel, address] = reader
            if EVERYTHING in entries or REACHABLE in entries:
                reader.frequencies, reader.hears_failures, reader.is_maintainer = {}, set(), False
                reader.faults_only = set()
            if REACHABLE not in entries:
                for entry in entries.values():
                    self._apply(reader, entry)

    def targets(self, send: Callable[[Reader, Report], None]) -> list[Target]:
        active = (each for each in self._readers.values() if each.frequencies or each.hears_failures)
        return [_target(reader, partial(send, reader)) for reader in active]

    @cached_property
    def _open_topics(self) -> set[str]:
        return open_topics(self._config)

    def _apply(self, reader: Reader, entry: Entry) -> None:
        if not entry.paces:
            reader.frequencies.pop(entry.topic, None)
            reader.hears_failures.discard(entry.topic)
        elif entry.topic in reader.frequencies:
            reader.frequencies[entry.topic] = entry.paces[-1].frequency
            reader.faults_only -= self._open_topics & {entry.topic}
        elif entry.topic in self._open_topics:
            reader.frequencies[entry.topic] = entry.paces[-1].frequency
            reader.subscriptions[entry.topic] = entry

    def _readers_of(self, label: str, person: Person) -> Iterator[Reader]:
        places = [(self._mail_channel, person.email or "", label), (COMMAND, person.command, f"{label}'s command")]
        places += [(CHAT, url, f"{label}'s channel {number}") for number, url in enumerate(person.channels, 1)]
        for channel, place, shown in places:
            if place:
                identity, same = short_hash(place), place
                if channel == self._mail_channel:
                    identity, same = short_hash(place.lower()), _mailbox(place)
                yield self._readers.setdefault((channel, same), Reader(channel, place, identity, shown))


def address_in(place: str) -> str:
    """Raises `MissingVariable`."""
    return parseaddr(expand(place))[1] if "${" in place else place


def _mailbox(place: str) -> str:
    with suppress(MissingVariable):
        return address_in(place).lower() or place
    return place


def _target(reader: Reader, send: Callable[[Report], None]) -> Target:
    target = Target(reader.identity, reader.channel, reader.label, send, hears_failures=reader.hears_failures)
    target.hears_suspensions, target.as_public = reader.is_maintainer, set(reader.subscriptions)
    target.faults_only = reader.faults_only
    for topic, frequency in reader.frequencies.items():
        target.follow(topic, frequency)
    for topic, entry in reader.subscriptions.items():
        # What happened under an earlier frequency still goes out in that one's next digest.
        for pace, following in zip_longest(entry.paces, entry.paces[1:]):
            target.follow(topic, pace.frequency)
            stretch = Stretch(pace.after, following.after if following else None)
            target.stretches.setdefault((pace.frequency, topic), []).append(stretch)
    return target
