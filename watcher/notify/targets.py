"""Who hears of what."""

from collections.abc import Callable
from dataclasses import dataclass, field

from watcher.config.model import Config
from watcher.config.secrets import MissingVariable, expand
from watcher.notify.report import Report
from watcher.text import short_hash


@dataclass
class Target:
    """One place that messages go to. It has its own cursor, and fails alone."""

    # Stays the same from run to run, and reveals no address.
    identity: str
    channel: str
    # For error messages, which may reach a public log.
    label: str
    # Raises `WatcherError` if the report did not arrive.
    send: Callable[[Report], None]
    follows: set[str] = field(default_factory=set)
    hears_failures: set[str] = field(default_factory=set)

    @property
    def key(self) -> str:
        return f"{self.identity}/{self.channel}"


def mail_targets(config: Config, channel: str, sender_for: Callable[[str], Callable[[Report], None]]) -> list[Target]:
    """One target per mailbox, however many ways the file names it."""
    by_mailbox: dict[str, Target] = {}
    by_name: dict[str, Target | None] = {}

    def target(name: str) -> Target | None:
        if name not in by_name:
            address = config.people[name].email if name in config.people else name
            by_name[name] = None
            if address:
                made = Target(short_hash(address.lower()), channel, _label(name), sender_for(address))
                by_name[name] = by_mailbox.setdefault(_mailbox(address), made)
        return by_name[name]

    for name in config.people:
        target(name)
    for watch in config.watches:
        for follower in filter(None, map(target, watch.notify or config.maintainers)):
            follower.follows.add(watch.id)
        for carer in filter(None, map(target, config.maintainers or watch.notify)):
            carer.hears_failures.add(watch.id)
    return [each for each in by_mailbox.values() if each.follows or each.hears_failures]


def _mailbox(address: str) -> str:
    try:
        return expand(address).lower()
    except MissingVariable:
        return address


def _label(name: str) -> str:
    local, at, domain = name.partition("@")
    return f"{local[0]}…@{domain}" if at else name
