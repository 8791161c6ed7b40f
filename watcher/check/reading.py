"""Reading replies and stored sources during a check."""

import threading

from watcher.archive.blobs import Blobs
from watcher.archive.layout import About, Blob
from watcher.check.secrets import RedactingReader
from watcher.config.model import Watch
from watcher.extract.read import Reader
from watcher.extract.values import Source, Unreadable
from watcher.fetch.replies import Failure, Fetched

# Threads that read at the same time only slow each other, and starve those that are fetching against a deadline.
reading_turn = threading.RLock()


def reader_of(reply: Fetched, watch: Watch) -> Reader:
    return RedactingReader(Source(reply.body, reply.final_url, reply.content_type), watch)


def stored_reader(blobs: Blobs, about: About | None, source: Blob | None, watch: Watch) -> Reader | None:
    if not (about and source):
        return None
    return RedactingReader(Source(blobs.read(source), about.final_url, about.source_type), watch)


def failure_of(unreadable: Unreadable) -> Failure:
    return Failure("script_shell" if unreadable.needs_browser else "unreadable", unreadable.cause, unreadable.advice)
