"""A watch that has left `watches.toml` lives on for delivery, until everyone has been told of its last change."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import chain
from math import inf

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from watcher.archive.blobs import MissingBlob
from watcher.archive.commits import time_of
from watcher.archive.history import History
from watcher.archive.state import State
from watcher.clock import now
from watcher.config.crawl import Crawl
from watcher.config.model import RECIPIENT_KEYS, Config, Watch
from watcher.notify.settings import MAIL, OUTBOX, mail_channel
from watcher.text import short_hash

_MEMO = "watches"
Names = tuple[str, ...]


class _Kept(Struct, array_like=True):
    """What messages need of a watch. Its recipients and owners are hashes, which only the file can resolve."""

    id: str
    url: str
    title: str
    private: bool | None
    recipients: tuple[Names, ...]
    crawl: Crawl | None
    removed: datetime | None = None


def remember_watches(config: Config, history: History, state: State) -> bool:
    """Returns whether the state has changed."""
    kept = _recalled(history, state)
    missing = [replace(each, removed=each.removed or now()) for each in _missing(kept, config)]
    present = (
        _Kept(
            watch.id,
            watch.shown_url,
            watch.title,
            watch.is_private or watch.private,
            tuple(map(_hashed, watch.recipients)),
            _with_owners(watch.crawl, _hashed),
        )
        for watch in config.watches
    )
    told = _told_until(history, state) if missing else inf
    renewed = [*present, *(each for each in missing if each.removed and each.removed.timestamp() >= told)]
    if renewed != kept:
        state.memos[_MEMO] = history.repository.blobs.write(msgspec.json.encode(renewed))
    return renewed != kept


def removed_watches(config: Config, history: History, state: State) -> tuple[Watch, ...]:
    """Each with those of its recipients whom the file still names somewhere."""
    if not (missing := _missing(_recalled(history, state), config)):
        return ()
    names = _names_in(config)
    by_hash = dict(zip(_hashed(names), names, strict=True))

    def still_named(hashes: Names) -> Names:
        return tuple(filter(None, map(by_hash.get, hashes)))

    def revived(kept: _Kept) -> Watch:
        crawl = _with_owners(kept.crawl, still_named)
        watch = Watch(id=kept.id, url=kept.url, title=kept.title, private=kept.private, crawl=crawl)
        return replace(watch, **dict(zip(RECIPIENT_KEYS, map(still_named, kept.recipients), strict=True)))

    return tuple(map(revived, missing))


def _recalled(history: History, state: State) -> list[_Kept]:
    with suppress(KeyError, MissingBlob, msgspec.DecodeError):
        return msgspec.json.decode(history.repository.blobs.read(state.memos[_MEMO]), type=list[_Kept])
    return []


def _missing(kept: list[_Kept], config: Config) -> list[_Kept]:
    present = {watch.id for watch in config.watches}
    return [each for each in kept if each.id not in present]


def _told_until(history: History, state: State) -> float:
    """The time of the change that the slowest cursor is at. Beside a mail server, the outbox is owed nothing."""
    unused = OUTBOX if mail_channel() == MAIL else None
    cursors = [cursor for key, cursor in state.cursors.items() if key.split("/")[1] != unused]
    names = {state.cursor_start, *(name for each in cursors for name in (each.change, *each.starts.values()))}
    return min((time_of(name).timestamp() if name else 0 for name in names - {history.newest_name}), default=inf)


def _names_in(config: Config) -> Names:
    audiences = (getattr(each, key) for each in (*config.tags.values(), *config.watches) for key in RECIPIENT_KEYS)
    owners = (section.owners for watch in config.watches if watch.crawl for section in watch.crawl.sections)
    addresses = filter(None, (person.email for person in config.people.values()))
    return tuple({*config.people, *addresses, *config.maintainers, *chain(*audiences, *owners)})


@cache
def _hashed(names: Names) -> Names:
    return tuple(short_hash(name.lower() if "@" in name else name) for name in names)


def _with_owners(crawl: Crawl | None, renamed: Callable[[Names], Names]) -> Crawl | None:
    if not crawl:
        return None
    return Crawl(
        accept=crawl.accept, sections=tuple(replace(each, owners=renamed(each.owners)) for each in crawl.sections)
    )
