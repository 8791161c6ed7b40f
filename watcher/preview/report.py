"""All that a preview tells of one watch."""

from collections import deque
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from watcher.archive.history import History
from watcher.check.noise import furniture_in
from watcher.check.reading import failure_of, reader_of
from watcher.clock import now
from watcher.compare.volatile import Volatility
from watcher.compare.words import plain_text
from watcher.config.model import Watch
from watcher.extract.patterns import PatternTooSlow
from watcher.extract.values import LeftOut, Unreadable
from watcher.fetch.replies import Failure, Fetched
from watcher.fetch.sources import Fetcher
from watcher.preview.replay import PastAlert, replayed
from watcher.preview.rules import as_toml, with_rules
from watcher.preview.steps import Step, Version
from watcher.preview.suggestion import against_alerts, against_volatility, hidden_by

_VOLATILE_SHOWN, _ALERTS_STUDIED = 20, 5


class Suggestion(Struct, frozen=True):
    """Against a part of the page that has raised several alerts by itself."""

    # Lines of TOML.
    rule: str
    # The lines of the newest such alert's text that it hides, in whole or in part.
    hides: tuple[str, ...]
    # The names of the past alerts that it would have silenced, beyond those that the present rules do.
    silences: tuple[str, ...]


class Preview(Struct, frozen=True, kw_only=True):
    watch_id: str
    url: str
    failure: Failure | None = None
    title: str = ""
    text: str = ""
    left_out: tuple[LeftOut, ...] = ()
    # Lines that are kept, but whose changes raise no alert.
    furniture: tuple[str, ...] = ()
    # Lines that differed between two fetches, and lines of TOML that would hide what varies in them.
    volatile: tuple[str, ...] = ()
    rule: str | None = None
    # Newest first.
    past_alerts: tuple[PastAlert, ...] = ()
    suggestion: Suggestion | None = None

    @property
    def silenced(self) -> list[PastAlert]:
        return [alert for alert in self.past_alerts if alert.fate == "silenced"]


def preview_watch(root: Path, watch: Watch, history: History | None, *, untrusted: bool = False) -> Preview:
    try:
        past, suggestion = _past(watch, history) if history else ((), None)
        with closing(Fetcher(root, untrusted=untrusted)) as fetcher:
            first = _read(fetcher, watch, again=False)
            if isinstance(first, Failure):
                return Preview(watch_id=watch.id, url=watch.shown_url, failure=first, past_alerts=past)
            second = _read(fetcher, watch, again=True)
        fetches = Step(first, first if isinstance(second, Failure) else second)
        rules = against_volatility(watch, fetches)
    except PatternTooSlow as error:
        return Preview(watch_id=watch.id, url=watch.shown_url, failure=Failure("limit", str(error)))
    volatility = Volatility(first.text, [fetches.new.text])
    return Preview(
        watch_id=watch.id,
        url=watch.shown_url,
        title=watch.title or first.reading.title,
        text=first.text,
        left_out=first.reading.left_out,
        furniture=tuple(map(plain_text, furniture_in(first.text, first.reader))),
        volatile=tuple(map(plain_text, volatility.lines[:_VOLATILE_SHOWN])),
        rule=as_toml(watch, rules) or ("sort = true" if volatility.shuffles and not watch.sort else None),
        past_alerts=past,
        suggestion=suggestion,
    )


def _read(fetcher: Fetcher, watch: Watch, *, again: bool) -> Version | Failure:
    reply = fetcher.page(watch, again=again)
    if not isinstance(reply, Fetched):
        assert isinstance(reply, Failure), "an unconditional request is never answered with NotModified"
        return reply
    reader = reader_of(reply, watch)
    reading = reader.read(explain=not again)
    return failure_of(reading) if isinstance(reading, Unreadable) else Version(reader, reading, now())


def _past(watch: Watch, history: History) -> tuple[tuple[PastAlert, ...], Suggestion | None]:
    alerts: list[PastAlert] = []
    steps: deque[Step] = deque(maxlen=_ALERTS_STUDIED)
    for alert, step in replayed(watch, history):
        alerts.insert(0, alert)
        steps += [step.set_aside()] if step else []
    if not (rules := against_alerts(watch, steps)):
        return tuple(alerts), None
    fates = {alert.name: alert.fate for alert, _ in replayed(with_rules(watch, rules), history)}
    silences = tuple(alert.name for alert in alerts if alert.fate != fates[alert.name] == "silenced")
    suggestion = Suggestion(as_toml(watch, rules), hidden_by(rules, watch, steps), silences)
    return tuple(alerts), suggestion if silences else None
