"""Sends each target what it is owed, and moves its cursors only when that has arrived."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from watcher.archive.history import History
from watcher.archive.state import Cursor, State
from watcher.clock import now
from watcher.config.model import Config
from watcher.errors import WatcherError
from watcher.github import alerts
from watcher.notify.audience import CHAT, COMMAND, Audience
from watcher.notify.clearance import clearance_of, cleared
from watcher.notify.courier import Courier
from watcher.notify.ledger import Ledger, carry_over, open_missing
from watcher.notify.removed import remember_watches, removed_watches
from watcher.notify.settings import MAIL, OUTBOX, mail_channel, server
from watcher.notify.store import Position, Subscribers
from watcher.notify.targets import Target
from watcher.notify.topics import Catalogue

# A runner's disk dies with its job, so a long delivery pauses this often for its progress to be pushed.
ROUND_SECONDS = 60.0
_NAMED = 3


@dataclass
class Delivery:
    sent: int = 0
    # Set when mail went there for want of a mail server.
    outbox: Path | None = None
    # Push the state, then call `deliver` again with this.
    unfinished: bool = False
    # By their keys, the targets that this run has tried.
    tried: set[str] = field(default_factory=set)
    # The labels of the targets that got nothing, by cause.
    failures: dict[str, list[str]] = field(default_factory=dict)
    other_problems: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        failures = (f"Nothing was sent to {_listed(labels)}: {cause}" for cause, labels in self.failures.items())
        return [*dict.fromkeys(self.other_problems), *failures]


def check_settings(root: Path) -> None:
    """Raises `UsageError` if the environment's settings for sending make no sense."""
    mail_channel()


def open_cursors(config: Config, history: History, state: State) -> bool:
    """Call before a run commits. Gives new targets a cursor, and returns whether the state must be saved first."""
    is_edited = remember_watches(config, history, state)
    config = replace(config, watches=config.watches + removed_watches(config, history, state))
    targets = Audience(config, mail_channel()).targets(lambda reader, report: None)
    start, is_first = Cursor(history.newest_name, now()), state.cursor_start is None
    if is_first:
        state.cursor_start = start.change
    return open_missing(state, [*targets, *alerts.targets(config, history, state)], start) or is_first or is_edited


def starting_cursor(history: History, state: State) -> Cursor:
    return Cursor(history.newest_name if state.cursor_start is None else state.cursor_start, now())


def deliver(
    config: Config, history: History, state: State, save: Callable[[], None], delivery: Delivery | None = None
) -> Delivery:
    """Given a `Delivery` to add to, it may return with that `unfinished`."""
    deadline = monotonic() + ROUND_SECONDS if delivery else inf
    delivery, start, channel = delivery or Delivery(), starting_cursor(history, state), mail_channel()
    catalogue = Catalogue(config, history, removed_watches(config, history, state))
    audience, ledger = Audience(catalogue.config, channel), Ledger(catalogue, state, start.time)
    with closing(Courier(catalogue)) as courier:
        only = _admit_subscribers(catalogue, state, courier, audience, start, delivery)
        targets = [*audience.targets(courier.send), *alerts.targets(catalogue.config, history, state)]
        open_missing(state, targets, start)
        ready = [target for target in targets if only is None or target.channel != channel or target.identity in only]
        for target in ready:
            carry_over(state, target, start)
        _serve(ready, ledger, courier, delivery, deadline)
        delivery.outbox = courier.outbox or delivery.outbox
    channels = {CHAT, COMMAND, *(target.channel for target in targets)} - {MAIL, OUTBOX}
    ledger.forget(targets, channels=channels | {MAIL, OUTBOX} if only is None else channels)
    if only is None:
        state.cursor_start = history.newest_name
    save()
    ledger.saved()
    return delivery


def _admit_subscribers(
    catalogue: Catalogue, state: State, courier: Courier, audience: Audience, start: Cursor, delivery: Delivery
) -> set[str] | None:
    """If the mailbox or the key fails, returns the identities of those who may get mail all the same."""
    repository, position = catalogue.history.repository, Position()
    try:
        subscribers = courier.subscribers = Subscribers(repository)
        if mailbox := server("imap"):
            from watcher.notify.inbox import Inbox

            inbox = Inbox(catalogue, state, subscribers, start.change)
            position = inbox.read(mailbox)
            delivery.other_problems += inbox.answer(courier)
            delivery.sent += inbox.answered
    except WatcherError as error:
        delivery.other_problems.append(f"{error} Until then, mail waits for anyone who may have left.")
        key_fits, courier.subscribers = courier.subscribers is not None, None
        return cleared(repository, state, audience, key_fits=key_fits)
    state.clearance = clearance_of(audience, subscribers, position)
    audience.admit(subscribers)
    return None


def _serve(targets: list[Target], ledger: Ledger, courier: Courier, delivery: Delivery, deadline: float) -> None:
    delivery.unfinished = False
    # Maintainers come last, so that they hear at once of the addresses that this very run finds dead.
    for target in sorted(targets, key=lambda each: each.hears_suspensions):
        if target.key in delivery.tried:
            continue
        subscribers = courier.subscribers if target.hears_suspensions else None
        debt = ledger.debt(target, subscribers.suspensions() if subscribers else [])
        try:
            if debt.report:
                delivery.tried.add(target.key)
                target.send(debt.report)
                delivery.sent += 1
            ledger.settle(debt)
        except WatcherError as error:
            delivery.failures.setdefault(courier.with_outlook(error), []).append(target.label)
        if debt.report and monotonic() > deadline:
            delivery.unfinished = True
            return


def _listed(labels: list[str]) -> str:
    counts = Counter(labels)
    names = [label if count == 1 else f"{count:,} {label.removeprefix('a ')}s" for label, count in counts.items()]
    rest = sum(list(counts.values())[_NAMED:])
    return ", ".join(names[:_NAMED]) + (f" and {rest:,} more" if rest else "")
