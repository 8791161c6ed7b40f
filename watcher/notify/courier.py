"""Hands a report to a reader's channel. Each channel's code is loaded when something first goes through it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from watcher.errors import WatcherError
from watcher.notify.audience import CHAT, COMMAND, Reader, address_in
from watcher.notify.bounces import DeadAddress
from watcher.notify.key import has_key
from watcher.notify.report import Report
from watcher.notify.settings import OUTBOX
from watcher.notify.store import Subscribers
from watcher.notify.topics import Catalogue

if TYPE_CHECKING:
    from watcher.notify.mail import Mailer


class Courier:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._root = catalogue.history.repository.root
        # `None` while the mailbox or the key fails.
        self.subscribers: Subscribers | None = None
        # Set once mail has gone there.
        self.outbox: Path | None = None

    @cached_property
    def mailer(self) -> "Mailer":
        from watcher.notify.mail import Mailer

        return Mailer(self._catalogue, may_sign=self.subscribers is not None)

    def send(self, reader: Reader, report: Report) -> None:
        if reader.channel == CHAT:
            from watcher.notify.chat import send_chat

            send_chat(reader.place, report)
        elif reader.channel == COMMAND:
            from watcher.notify.command import tell_command

            tell_command(reader.place, self._root, report)
        else:
            self._mail(reader, report)

    def with_outlook(self, error: WatcherError) -> str:
        suspended = isinstance(error, DeadAddress) and self.subscribers and has_key()
        return f"{error} {'The address is now suspended.' if suspended else 'The next run tries again.'}"

    def close(self) -> None:
        if "mailer" in vars(self):
            self.mailer.close()

    def _mail(self, reader: Reader, report: Report) -> None:
        try:
            self.mailer.send_report(reader, report)
        except DeadAddress as error:
            if self.subscribers and has_key():
                self.subscribers.suspend(address_in(reader.place), error.reply)
                self.subscribers.save()
            raise
        if reader.channel == OUTBOX:
            self.outbox = self._root / OUTBOX
