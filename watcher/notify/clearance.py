"""Who may get mail while the mailbox or the key fails: those who are known not to have left."""

from contextlib import suppress

from watcher.archive.repository import Repository
from watcher.archive.state import Clearance, State
from watcher.archive.subscribers import read_records
from watcher.errors import WatcherError
from watcher.notify.audience import Audience
from watcher.notify.settings import server
from watcher.notify.store import Position, Subscribers


def clearance_of(audience: Audience, subscribers: Subscribers, read_up_to: Position) -> Clearance | None:
    if not subscribers.records:
        return None
    known = (each for each in audience.mailboxes.items() if "${" not in each[0])
    identities = frozenset(reader.identity for address, reader in known if not subscribers.of(address))
    return Clearance(identities, frozenset(subscribers.records), read_up_to.mailbox, read_up_to.uid)


def cleared(repository: Repository, state: State, audience: Audience, *, key_fits: bool) -> set[str]:
    """Their identities."""
    records, last = read_records(repository), state.clearance
    # The store begins when the mailbox is first read. Until then no mail carries a signed way out.
    if not records:
        return {reader.identity for reader in audience.mailboxes.values()}
    with suppress(WatcherError):
        if not key_fits and last and last.records == records.keys() and not _has_leaver(last):
            return set(last.identities)
    return set()


def _has_leaver(last: Clearance) -> bool:
    """A signed request counts from any address, so without the key it may be anyone's."""
    if not (settings := server("imap")):
        return False
    from watcher.notify import imap, tokens
    from watcher.notify.letters import DAMAGE, Letter

    with imap.opened(settings) as mailbox:
        for _, header in mailbox.headers_after(mailbox.start(Position(last.mailbox, last.uid))):
            with suppress(*DAMAGE):
                if tokens.leave_token_in(Letter(header).subject):
                    return True
    return False
