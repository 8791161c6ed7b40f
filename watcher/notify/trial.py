"""Looking before sending: a test of the settings, and what is owed."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from watcher.archive.history import History
from watcher.archive.state import State
from watcher.config.model import Config
from watcher.errors import UsageError, WatcherError
from watcher.github import alerts
from watcher.notify import imap, wording
from watcher.notify.addresses import is_address
from watcher.notify.audience import CHAT, COMMAND, Audience, Reader, address_in
from watcher.notify.deliver import starting_cursor
from watcher.notify.key import load_key
from watcher.notify.layout import block
from watcher.notify.ledger import Ledger, carry_over, open_missing
from watcher.notify.mail import Mailer
from watcher.notify.removed import removed_watches
from watcher.notify.report import Report
from watcher.notify.schedule import is_due, next_due
from watcher.notify.settings import OUTBOX, mail_channel, server
from watcher.notify.store import Subscribers
from watcher.notify.topics import Catalogue

_PROOF = "If you can read this, watcher can reach you."


class Owed(NamedTuple):
    to: str
    # `None` for now.
    due: datetime | None
    subject: str
    watches: list[str]


def owed(config: Config, history: History, state: State) -> Iterator[Owed]:
    """What `deliver` would send now, and the digests that are gathering. The mailbox is not read."""
    catalogue = Catalogue(config, history, removed_watches(config, history, state))
    config = catalogue.config
    audience, start = Audience(config, mail_channel()), starting_cursor(history, state)
    subscribers = Subscribers(history.repository)
    audience.admit(subscribers)
    targets = [*audience.targets(lambda reader, report: None), *alerts.targets(config, history, state)]
    ledger = Ledger(catalogue, state, start.time)
    open_missing(state, targets, start)
    for target in targets:
        carry_over(state, target, start)
        reports: list[tuple[datetime | None, Report]] = [(None, ledger.debt(target, subscribers.suspensions()).report)]
        for frequency in target.digests:
            last = state.cursors[target.cursor_key(frequency)].time
            if not is_due(frequency, last, start.time, config.zone):
                reports.append((next_due(frequency, last, config.zone), ledger.waiting(target, frequency)))
        for due, report in reports:
            if report:
                yield Owed(target.label, due, wording.subject(report), sorted(report.topics))


def prove_settings(config: Config, history: History, who: str) -> Iterator[str | WatcherError]:
    """Try each setting, and tell how it went. `who` is an address, or a person with their address and channels."""
    if who not in config.people and not is_address(who):
        raise UsageError(f"{who!r} is neither an e-mail address nor a name under [people].")
    readers = [each for each in Audience(config, mail_channel()).named(who) if each.channel != COMMAND]
    if not readers:
        raise UsageError(f"{who} has no `email` and no `channels`, so there is nothing to test.")
    for reader in readers:
        try:
            yield _send_test(Catalogue(config, history), reader)
        except WatcherError as error:
            yield WatcherError(f"Nothing was sent to {reader.label}: {error}")
    try:
        Subscribers(history.repository)
        if mailbox := server("imap"):
            load_key()
            with imap.opened(mailbox):
                yield f"The mailbox on {mailbox.host} opens, and WATCHER_KEY fits."
    except WatcherError as error:
        yield error


def _send_test(catalogue: Catalogue, reader: Reader) -> str:
    subject = f"A test from {catalogue.config.title}"
    if reader.channel == CHAT:
        from watcher.notify.chat import post

        post(reader.place, subject, [[_PROOF]])
    else:
        with closing(Mailer(catalogue)) as mailer:
            address, letter = address_in(reader.place), block("letter", title=subject, paragraphs=[_PROOF], action={})
            mailer.send(address, subject, [letter, mailer.footer(address, reader)], [uuid4().hex])
    if reader.channel == OUTBOX:
        return f"No mail server is set (WATCHER_SMTP_URL), so nothing was sent. The test mail is in {OUTBOX}/."
    return f"Sent a test message to {reader.label}."
