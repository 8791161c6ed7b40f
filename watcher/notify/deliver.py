"""Sends each target what it is owed, and moves its cursor only when that has arrived."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache, partial
from pathlib import Path

from watcher.archive.history import ANNOUNCED, History
from watcher.archive.state import Cursor, State
from watcher.clock import now
from watcher.config.model import Config
from watcher.errors import WatcherError
from watcher.notify.mail import send_mail
from watcher.notify.report import Item, Report, items_for
from watcher.notify.targets import Target, mail_targets
from watcher.notify.transports import Outbox, Transport, transport_from_environment

_NOTICE_LIFE = timedelta(days=30)


@dataclass
class Delivery:
    sent: int = 0
    # Set when mail went there for want of a mail server.
    outbox: Path | None = None
    problems: list[str] = field(default_factory=list)


def check_settings(root: Path) -> None:
    """Raises `UsageError` if the environment's mail settings make no sense."""
    transport_from_environment(root)


def open_cursors(config: Config, history: History, state: State) -> bool:
    """Call before a run commits. Gives new targets a cursor, and returns whether the state must be saved first."""
    targets = _targets(config, transport_from_environment(history.repository.root))
    missing = [target for target in targets if target.key not in state.cursors]
    state.cursor_start = history.newest_name
    state.cursors |= {target.key: Cursor(state.cursor_start, now()) for target in missing}
    return bool(missing)


def deliver(config: Config, history: History, state: State, save: Callable[[], None]) -> Delivery:
    delivery, time = Delivery(), now()
    start = Cursor(history.newest_name if state.cursor_start is None else state.cursor_start, time)
    watches = {watch.id: watch for watch in config.watches}

    @cache
    def news_since(cursor: str) -> list[Item]:
        return items_for(config, history, [change for change in history.since(cursor) if change.event in ANNOUNCED])

    with closing(transport_from_environment(history.repository.root)) as transport:
        targets = _targets(config, transport)
        for target in targets:
            cursor = state.cursors.setdefault(target.key, start)
            items = [item for item in news_since(cursor.change) if item.watch.id in target.follows]
            notices = [
                each for each in state.notices if each.watch_id in target.hears_failures and target.key not in each.told
            ]
            if items or notices:
                try:
                    target.send(Report(config, time, items, [(watches[each.watch_id], each) for each in notices]))
                except WatcherError as error:
                    delivery.problems.append(f"Nothing was sent to {target.label}: {error} The next run tries again.")
                    continue
                delivery.sent += 1
            for notice in notices:
                notice.told.add(target.key)
            if cursor.change != history.newest_name:
                state.cursors[target.key] = Cursor(history.newest_name, time, cursor.moves + 1)
        if isinstance(transport, Outbox) and delivery.sent:
            delivery.outbox = transport.folder
    _forget_what_is_settled(state, targets)
    state.notices = [notice for notice in state.notices if time - notice.time < _NOTICE_LIFE]
    save()
    return delivery


def _targets(config: Config, transport: Transport) -> list[Target]:
    return mail_targets(config, transport.channel, lambda address: partial(send_mail, transport, address))


def _forget_what_is_settled(state: State, targets: list[Target]) -> None:
    carers = {target.identity: target.hears_failures for target in targets}
    # A real mailbox's cursor outlives a run that used the outbox, and so does what it is owed.
    state.cursors = {key: cursor for key, cursor in state.cursors.items() if key.partition("/")[0] in carers}
    owed = [key for key in state.cursors if not key.endswith("/outbox") or key in {target.key for target in targets}]
    state.notices = [
        notice
        for notice in state.notices
        if any(key not in notice.told and notice.watch_id in carers[key.partition("/")[0]] for key in owed)
    ]
    state.cursor_start = None
