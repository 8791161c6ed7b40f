"""A watch as the site introduces it: its settings, its history and its health in one value."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from watcher.archive.state import State, WatchState
from watcher.config.crawl import Crawl
from watcher.config.model import RECIPIENT_KEYS, Config, Watch
from watcher.publish.records import Card
from watcher.text import one_line, printable

STATES = {"fine": "Fine", "failing": "Failing", "paused": "Paused", "waiting": "Not checked yet", "removed": "Removed"}


class Profile(Struct, frozen=True, kw_only=True):
    """It holds no time of a run, so that a quiet run rewrites no watch's pages."""

    id: str
    title: str
    # As set in `watches.toml`. Lists of changes otherwise use the title that the page had at the time.
    own_title: str = ""
    url: str
    note: str = ""
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    every: float = 0.0
    state: Literal["fine", "failing", "paused", "waiting", "removed"]
    cause: str = ""
    # Its sections' owners are only those in `[people]`.
    crawl: Crawl | None = None
    is_crawling: bool = False


def profiles(config: Config, state: State, cards: dict[str, Card]) -> list[Profile]:
    """Of every watch that is shown, by title."""
    watches, unchecked = {watch.id: watch for watch in config.watches}, WatchState()
    found = [
        _profile(config, watches[watch_id], card, state.watches.get(watch_id, unchecked))
        if watch_id in watches
        else Profile(id=watch_id, title=card.title or card.url or watch_id, url=card.url, state="removed")
        for watch_id, card in cards.items()
    ]
    return sorted(found, key=lambda profile: (profile.title.casefold(), profile.id))


def _profile(config: Config, watch: Watch, card: Card, state: WatchState) -> Profile:
    own_title, url = watch.title and one_line(watch.title), watch.shown_url
    recipients = [name for key in RECIPIENT_KEYS for name in getattr(watch, key)] or config.maintainers
    cause = one_line(state.failure.cause, 300) if state.failure else f"HTTP {card.gone}" if card.gone else ""
    return Profile(
        id=watch.id,
        title=own_title or card.title or one_line(url, 200) or watch.id,
        own_title=own_title,
        url=url,
        note=printable(watch.note),
        tags=tuple(dict.fromkeys(watch.tags)),
        people=_people(config, recipients),
        every=watch.every,
        state="paused" if watch.paused else "failing" if cause else "fine" if card.revision else "waiting",
        cause="" if watch.paused else cause,
        crawl=watch.crawl and _without_addresses(config, watch.crawl),
        is_crawling=watch.crawl is not None and state.unfinished,
    )


def _without_addresses(config: Config, crawl: Crawl) -> Crawl:
    return replace(crawl, sections=tuple(replace(each, owners=_people(config, each.owners)) for each in crawl.sections))


def _people(config: Config, recipients: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(recipients) if name in config.people)
