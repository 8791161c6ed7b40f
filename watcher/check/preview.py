"""What a watch would keep, and how its rules would have done in the past. Nothing is recorded."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from watcher.archive.history import Change, History
from watcher.archive.layout import ABOUT, About
from watcher.check.noise import furniture_in, is_noise
from watcher.check.reading import failure_of, reader_of, stored_reader
from watcher.check.significance import is_significant
from watcher.compare.volatile import Volatility
from watcher.compare.words import plain_text
from watcher.config.edit import toml_value
from watcher.config.model import Watch
from watcher.extract.patterns import PatternTooSlow
from watcher.extract.read import Reader
from watcher.extract.values import LeftOut, Reading, Unreadable
from watcher.fetch.replies import Failure, Fetched
from watcher.fetch.sources import Fetcher

ALERTS_REPLAYED = 30
_VOLATILE_SHOWN = 20


class PastAlert(Struct, frozen=True):
    name: str
    summary: str
    # "silenced", "announced", or "unreadable" when the new rules cannot read the stored source.
    fate: str


class Preview(Struct, frozen=True, kw_only=True):
    watch_id: str
    url: str
    failure: Failure | None = None
    title: str = ""
    text: str = ""
    left_out: tuple[LeftOut, ...] = ()
    # Lines that are kept, but whose changes raise no alert.
    furniture: tuple[str, ...] = ()
    # Lines that differed between two fetches, and a line of TOML that would hide what varies in them.
    volatile: tuple[str, ...] = ()
    rule: str | None = None
    # Newest first.
    past_alerts: tuple[PastAlert, ...] = ()

    @property
    def silenced(self) -> list[PastAlert]:
        return [alert for alert in self.past_alerts if alert.fate == "silenced"]


def preview_watch(root: Path, watch: Watch, history: History | None, *, untrusted: bool = False) -> Preview:
    try:
        past = tuple(_replayed(watch, history))[::-1] if history else ()
    except PatternTooSlow as error:
        return Preview(watch_id=watch.id, url=watch.shown_url, failure=Failure("limit", str(error)))
    with closing(Fetcher(root, untrusted=untrusted)) as fetcher:
        first = _read(fetcher, watch, explain=True)
        if isinstance(first, Failure):
            return Preview(watch_id=watch.id, url=watch.shown_url, failure=first, past_alerts=past)
        second = _read(fetcher, watch, explain=False)
    reader, reading = first
    volatility = Volatility(reading.text, [] if isinstance(second, Failure) else [second[1].text])
    lines = volatility.lines[:_VOLATILE_SHOWN]
    patterns = list(dict.fromkeys(filter(None, map(volatility.pattern, lines))))
    rule = f"ignore = {toml_value([*watch.ignore, *patterns])}" if patterns else None
    return Preview(
        watch_id=watch.id,
        url=watch.shown_url,
        title=watch.title or reading.title,
        text=reading.text,
        left_out=reading.left_out,
        furniture=tuple(map(plain_text, furniture_in(reading.text, reader))),
        volatile=tuple(map(plain_text, lines)),
        rule=rule or ("sort = true" if volatility.shuffles and not watch.sort else None),
        past_alerts=past,
    )


class _Version(NamedTuple):
    reader: Reader
    text: str
    fetched: datetime


def _read(fetcher: Fetcher, watch: Watch, *, explain: bool) -> tuple[Reader, Reading] | Failure:
    reply = fetcher.page(watch)
    if not isinstance(reply, Fetched):
        assert isinstance(reply, Failure), "an unconditional request is never answered with NotModified"
        return reply
    reader = reader_of(reply, watch)
    reading = reader.read(explain=explain)
    return failure_of(reading) if isinstance(reading, Unreadable) else (reader, reading)


def _replayed(watch: Watch, history: History) -> Iterator[PastAlert]:
    """Goes through the stored sources in order, as runs under these rules would have."""
    changes = [change for change in history.of(watch.id) if ABOUT in change.files and "" in change.documents]
    alerts = [at for at, change in enumerate(changes) if change.event == "changed"][-ALERTS_REPLAYED:]
    kept: _Version | None = None
    announced = ""
    for change in changes[max(alerts[0] - 1, 0) :] if alerts else ():
        about = history.about(change)
        reader = about and _source_at(watch, history, change, about)
        reading = reader and reader.read()
        fate = "silenced"
        if not (about and reader and isinstance(reading, Reading)):
            fate = "unreadable"
        elif kept is None or change.event not in ("changed", "minor"):
            fate, kept, announced = "announced", _Version(reader, reading.text, about.fetched), reading.text
        elif not _is_noise(watch, kept, _Version(reader, reading.text, about.fetched)):
            if is_significant(watch, announced, kept.text, reading.text):
                fate, announced = "announced", reading.text
            kept = _Version(reader, reading.text, about.fetched)
        if change.event == "changed" and change is not changes[alerts[0] - 1 if alerts[0] else 0]:
            yield PastAlert(change.name, change.summary, fate)


def _is_noise(watch: Watch, old: _Version, new: _Version) -> bool:
    return is_noise(watch, old.text, new.text, lambda: old.reader, new.reader, (old.fetched, new.fetched))


def _source_at(watch: Watch, history: History, change: Change, about: About) -> Reader | None:
    source = history.blob_at(change.commit, watch.id, about.source) if about.source else None
    return stored_reader(history.repository.blobs, about, source, watch)
