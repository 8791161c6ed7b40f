"""A place that messages go to, and what it follows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from watcher.notify.report import Report
from watcher.notify.schedule import Frequency


class Stretch(NamedTuple):
    """The changes after one, up to and including another."""

    after: str | None = None
    until: str | None = None


@dataclass
class Target:
    """It has its own cursors, and fails alone. A topic is a watch's id, or `id#section`."""

    # Stays the same from run to run, and reveals no address.
    identity: str
    channel: str
    # For error messages, which may reach a public log.
    label: str
    # Raises `WatcherError` if the report did not arrive.
    send: Callable[[Report], None]
    # The topics that it hears of in each run.
    follows: set[str] = field(default_factory=set)
    hears_failures: set[str] = field(default_factory=set)
    digests: dict[Frequency, set[str]] = field(default_factory=dict)
    # For a topic that was joined, or given another frequency, between two moves of a cursor.
    stretches: dict[tuple[Frequency, str], list[Stretch]] = field(default_factory=dict)
    hears_suspensions: bool = False
    # The topics that it joined as a member of the public, and of which it sees only what the site shows.
    as_public: set[str] = field(default_factory=set)
    # The sections of which it hears the audit's news, but not the changes to pages.
    faults_only: set[str] = field(default_factory=set)

    @property
    def key(self) -> str:
        return f"{self.identity}/{self.channel}"

    @property
    def topics(self) -> dict[Frequency, set[str]]:
        """By the frequencies that it needs a cursor for."""
        return {"each": self.follows, **self.digests} if self.follows or not self.digests else self.digests

    def cursor_key(self, frequency: str) -> str:
        return self.key if frequency == "each" else f"{self.key}/{frequency}"

    def follow(self, topic: str, frequency: Frequency) -> None:
        (self.follows if frequency == "each" else self.digests.setdefault(frequency, set())).add(topic)
