"""Writes and sends mail: one message to one address, with the headers and the way out that a list owes its readers."""

import zlib
from base64 import urlsafe_b64encode
from email.utils import format_datetime
from functools import cache, cached_property
from urllib.parse import quote

import msgspec

from watcher.clock import now
from watcher.errors import WatcherError
from watcher.notify import tokens, wording
from watcher.notify.addresses import is_address
from watcher.notify.audience import Reader, address_in
from watcher.notify.key import has_key, load_key
from watcher.notify.layout import Layout, block
from watcher.notify.mime import Block, assemble, header_text, named
from watcher.notify.report import Report
from watcher.notify.schedule import IN_WORDS
from watcher.notify.settings import has_mailbox, sender
from watcher.notify.topics import Catalogue, watch_id_of
from watcher.notify.transports import Mail, transport_from_environment
from watcher.publish.subscribe import UNSUBSCRIBE_PAGE
from watcher.text import one_line, short_hash

# Gmail clips a message at about 102 KB. This leaves room for the headers.
_LARGEST = 94_000
# The unsubscribe link lists this many watches at most, or it would outgrow what mail programs open.
_MOST_LISTED = 100


class Mailer:
    def __init__(self, catalogue: Catalogue, *, may_sign: bool = True) -> None:
        self._catalogue = catalogue
        self._transport = transport_from_environment(catalogue.history.repository.root)
        self._layout = Layout(catalogue.site)
        self._opening = cache(lambda subject: block("opening", subject=subject))
        self._key = load_key() if may_sign and has_key() and has_mailbox() else None

    def send_report(self, reader: Reader, report: Report) -> None:
        address = address_in(reader.place)
        footer = self.footer(address, reader, first=report.topics)
        blocks = [*self._layout.blocks(report, _LARGEST - footer.size), footer]
        self.send(address, wording.subject(report), blocks, report.facts)

    def send(
        self, address: str, subject: str, blocks: list[Block], facts: list[str], *, answers: str | None = None
    ) -> None:
        """`facts` tell this message from others. `answers` makes it a reply, to that Message-ID if it is not empty."""
        if not is_address(address):
            raise WatcherError("a variable that should hold an e-mail address holds something else.")
        name, own = self._sender
        domain = own.rpartition("@")[2]
        message_id = tokens.message_id(self._key, address, facts, domain)
        headers = {
            "From": named(name, own),
            "To": address,
            "Subject": header_text(subject),
            "Date": format_datetime(now()),
            "Message-ID": message_id,
            "Auto-Submitted": "auto-generated" if answers is None else "auto-replied",
            "X-Auto-Response-Suppress": "OOF, AutoReply",
            "List-Id": named(name, f"watcher-{short_hash(own, self._catalogue.config.title, length=8)}.{domain}"),
            "List-Unsubscribe": f"<{self._mailto(address)}>",
        }
        if answers:
            headers |= {"In-Reply-To": answers, "References": answers}
        data = assemble(headers, [self._opening(subject), *blocks])
        self._transport.send(Mail(own, address, message_id, data))

    def footer(self, address: str, reader: Reader | None = None, first: set[str] | None = None) -> Block:
        """The way out. If the reader has too many watches to list, the `first` are sure of a place."""
        catalogue = self._catalogue
        page = self._unsubscribe_page(address, reader, first or set()) if reader else ""
        return block(
            "footer",
            title=one_line(catalogue.config.title, 100),
            site=catalogue.site,
            page=page,
            mailto=self._mailto(address),
            subject=self._leaving_subject(address),
            sender=self._sender[1],
            is_reader=bool(reader),
            is_signed=bool(self._key),
        )

    def close(self) -> None:
        self._transport.close()

    @cached_property
    def _sender(self) -> tuple[str, str]:
        return sender(self._catalogue.config)

    def _leaving_subject(self, address: str) -> str:
        return f"Unsubscribe {tokens.leave_token(self._key, address)}" if self._key else "Unsubscribe"

    def _mailto(self, address: str) -> str:
        return f"mailto:{quote(self._sender[1], safe='@')}?subject={quote(self._leaving_subject(address))}"

    def _unsubscribe_page(self, address: str, reader: Reader, first: set[str]) -> str:
        if not (self._key and self._catalogue.site):
            return ""
        followed = reader.frequencies.keys() | reader.hears_failures
        topics = sorted(each for each in followed if each in first or watch_id_of(each) not in self._catalogue.removed)
        listed = sorted(topics, key=lambda topic: topic not in first)[:_MOST_LISTED]
        watches = [
            (tokens.topic_code(topic), one_line(self._catalogue.title(topic), 70), _what_comes(reader, topic))
            for topic in sorted(listed)
        ]
        data = msgspec.json.encode([tokens.leave_token(self._key, address), watches, len(topics) - len(listed)])
        return f"{self._catalogue.site}{UNSUBSCRIBE_PAGE}#{urlsafe_b64encode(zlib.compress(data)).decode().rstrip('=')}"


def _what_comes(reader: Reader, topic: str) -> str:
    if topic not in reader.frequencies:
        return "failures"
    return "faults" if topic in reader.faults_only else IN_WORDS[reader.frequencies[topic]]
