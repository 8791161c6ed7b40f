"""Apprise calls an XMPP message sent whenever the connection ends, even at a bad certificate. This tells the truth."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

import slixmpp

from watcher.errors import WatcherError

_signed_in = Event()


class _WatchedClient(slixmpp.ClientXMPP):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.add_event_handler("session_start", lambda event: _signed_in.set())


@contextmanager
def requiring_session() -> Iterator[None]:
    _signed_in.clear()
    # Apprise looks the class up each time that it connects.
    original, slixmpp.ClientXMPP = slixmpp.ClientXMPP, _WatchedClient  # type: ignore[misc]
    try:
        yield
    finally:
        slixmpp.ClientXMPP = original  # type: ignore[misc]
    if not _signed_in.is_set():
        raise WatcherError("could not sign in to the XMPP server. It needs xmpps://, a valid certificate and a login.")
