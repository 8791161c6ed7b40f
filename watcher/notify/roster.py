"""The subscribers as a maintainer sees and edits them."""

from collections.abc import Sequence
from email.utils import parseaddr
from typing import NamedTuple, cast

from watcher.archive.history import History
from watcher.archive.repository import Repository
from watcher.config.model import Config
from watcher.errors import UsageError
from watcher.notify.addresses import is_address
from watcher.notify.audience import Audience
from watcher.notify.schedule import Frequency
from watcher.notify.settings import MAIL
from watcher.notify.store import EVERYTHING, REACHABLE, Subscribers
from watcher.notify.topics import find_topic, open_topics, watch_id_of
from watcher.text import one_line


class Row(NamedTuple):
    address: str
    name: str
    watch: str
    # A frequency, "left" or "suspended".
    status: str
    since: str
    reason: str


class Roster:
    def __init__(self, config: Config, repository: Repository) -> None:
        self._config, self._repository = config, repository
        self._named = Audience(config, MAIL).mailboxes
        self.subscribers = Subscribers(repository)

    def rows(self) -> list[Row]:
        """Someone who has left is listed only if `watches.toml` names them, where leaving overrides the file."""
        rows = []
        for address in sorted(self.subscribers.addresses()):
            entries = self.subscribers.of(address)
            for topic, entry in sorted(entries.items()):
                if entry.status != "left" or address in self._named:
                    watch = "(all)" if topic in (EVERYTHING, REACHABLE) else topic
                    status = "suspended" if entry.paces and REACHABLE in entries else entry.status
                    since = f"{entry.time.astimezone(self._config.zone):%Y-%m-%d}"
                    rows.append(Row(entry.address, entry.name, watch, status, since, entry.reason))
        return rows

    def add(self, words: Sequence[str], frequency: str, name: str) -> int:
        """Returns how many subscriptions are new."""
        addresses, topics = self._sorted_out(words)
        topics = [find_topic(self._config, topic).name for topic in topics]
        if not topics:
            raise UsageError("Name the watches to subscribe to, after the addresses. `watcher list` shows them.")
        if closed := min(set(topics) - open_topics(self._config), default=""):
            key = "`notify`" if closed == watch_id_of(closed) else "the section's `owners`"
            raise UsageError(f"{closed} is private or withheld. Name its readers under {key} in watches.toml.")
        after, pace = History(self._repository).newest_name, cast(Frequency, frequency)
        return sum(
            self.subscribers.subscribe(address, topic, pace, after=after, name=one_line(name or given, 80))
            for address, given in addresses.items()
            for topic in topics
        )

    def remove(self, words: Sequence[str]) -> int:
        addresses, topics = self._sorted_out(words)
        for address in addresses:
            entries, reader = self.subscribers.of(address), self._named.get(address.lower())
            if not (entries or reader):
                raise UsageError(f"{address} gets no mail. `watcher subscribers list` shows the subscribers.")
            followed = {*entries, *(reader.frequencies.keys() | reader.hears_failures if reader else ())}
            for typed in topics:
                topic = typed if typed in entries else find_topic(self._config, typed).name
                # To leave a watch is to leave its sections too.
                if not (ended := [each for each in sorted(followed) if topic in (each, watch_id_of(each))]):
                    raise UsageError(f"{address} does not follow {topic}. `watcher subscribers list` shows who does.")
                for each in ended:
                    self.subscribers.leave(address, each)
            if not topics:
                self.subscribers.leave(address)
        return len(addresses)

    def _sorted_out(self, words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
        """The addresses with their names, and the other words."""
        addresses, others = {}, []
        for word in map(str.strip, words):
            name, address = parseaddr(word.removeprefix("mailto:").rstrip(",;"))
            if "@" not in word or "://" in word:
                others.append(word)
            elif is_address(address) and word.count("@") == 1:
                addresses[address] = name
            else:
                raise UsageError(f"{word!r} is not one e-mail address. Write it like ana@example.org.")
        if not addresses:
            raise UsageError("No e-mail address is given. Write it like ana@example.org.")
        return addresses, others
