"""From the changes after a cursor to the items of a report. Targets that are owed the same share the same items."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from watcher.archive.history import ANNOUNCED, BASELINES, SILENT_BASELINES, Change
from watcher.archive.state import Cursor
from watcher.config.crawl import Section
from watcher.crawl.sections import section_of
from watcher.notify.audits import AuditItem, Audits
from watcher.notify.report import Item
from watcher.notify.schedule import Frequency
from watcher.notify.targets import Stretch, Target
from watcher.notify.topics import Catalogue, Topic, topics_of

# More changes than this to one watch are a backlog, and are told as their net effect.
_MOST_APART = 3
# Comparing texts from both sides of one of these would show our change as the page's.


class Span(NamedTuple):
    """Some of the changes after a cursor, by their places."""

    cursor: str
    within: tuple[range, ...]


class News:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._audits = catalogue, Audits(catalogue)
        self._since = cache(self._read_since)
        self._items, self._audit = cache(self._make_items), cache(self._make_audit)
        # For each change of each watch, its documents by section.
        self._folders: dict[tuple[str, str], dict[Section | None, set[str]]] = {}

    def after(self, cursor: Cursor, target: Target, frequency: Frequency) -> tuple[list[Item], list[AuditItem]]:
        items, audits, spans = [], [], dict(self._spans(cursor, target, frequency))
        for name, span in spans.items():
            (watch, section), public = self._catalogue.topics[name], name in target.as_public
            # What the whole watch already brings is not told again for one of its sections.
            whole = spans.get(watch.id) if section else None
            if name not in target.faults_only:
                items += self._items(name, span, whole, frequency, public)
            if section or not public:
                is_in_whole = section and not section.owners and watch.id not in target.as_public
                audits.append(self._audit(name, span, whole if is_in_whole else None, public))
        return items, list(filter(None, audits))

    def _spans(self, cursor: Cursor, target: Target, frequency: Frequency) -> Iterator[tuple[str, Span]]:
        topics = target.topics[frequency]
        for start in sorted({cursor.change, *cursor.starts.values()}):
            places, by_topic = self._since(start)
            for topic in filter(topics.__contains__, by_topic):
                if cursor.starts.get(topic, cursor.change) == start:
                    stretches = target.stretches.get((frequency, topic), [Stretch()])
                    yield topic, Span(start, tuple(_places_of(stretch, places) for stretch in stretches))

    def _read_since(self, cursor: str) -> tuple[dict[str | None, int], dict[str, list[Change]]]:
        places: dict[str | None, int] = {}
        by_watch: dict[str, list[Change]] = {}
        for change in self._catalogue.history.since(cursor):
            places.setdefault(change.name, len(places))
            by_watch.setdefault(change.watch_id, []).append(change)
        watches = filter(None, map(self._catalogue.watches.get, by_watch))
        return places, {topic.name: by_watch[watch.id] for watch in watches for topic in topics_of(watch)}

    def _changes(self, topic: str, span: Span, told: Span | None = None) -> list[Change]:
        places, by_topic = self._since(span.cursor)
        names = {change.name for change in self._changes(topic, told)} if told else ()
        untold = (change for change in by_topic[topic] if change.name not in names)
        return [change for change in untold if any(places[change.name] in each for each in span.within)]

    def _make_audit(self, name: str, span: Span, told: Span | None, public: bool) -> AuditItem | None:
        return self._audits.item(self._catalogue.topics[name], self._changes(name, span, told), public)

    def _make_items(self, name: str, span: Span, told: Span | None, frequency: Frequency, public: bool) -> list[Item]:
        topic, places, changes = (
            self._catalogue.topics[name],
            self._since(span.cursor)[0],
            self._changes(name, span, told),
        )
        if topic.section:
            changes = [part for change in changes if (part := self._in_section(change, topic))]
        if public:
            changes = [shown for change in changes if (shown := self._as_on_site(change))]
        groups = [[change] for change in changes if change.event in ANNOUNCED]
        if frequency != "each" or len(groups) > _MOST_APART:
            groups = sorted(_net(changes), key=lambda group: places[group[-1].name])
        items = (Item(topic, group, self._catalogue) for group in groups)
        # Narrowing may have left a change with nothing but minor edits.
        return [item for item in items if item.change.event != "changed" or item.change.summary or item.parts]

    def _in_section(self, change: Change, topic: Topic) -> Change | None:
        if change.event != "changed":
            return change if change.event in SILENT_BASELINES else None
        if (key := (change.watch_id, change.name)) not in self._folders:
            assert topic.watch.crawl
            folders = self._folders[key] = {}
            for folder in change.documents:
                if about := self._catalogue.history.about(change, folder):
                    folders.setdefault(section_of(topic.watch.crawl, about.url), set()).add(folder)
        return _narrowed(change, self._folders[key].get(topic.section, set()))

    def _as_on_site(self, change: Change) -> Change | None:
        if not self._catalogue.is_on_site(change):
            return None
        if change.event != "changed":
            return change
        shown = {folder for folder in change.documents if self._catalogue.is_on_site(change, folder)}
        return change if shown == change.documents.keys() else _narrowed(change, shown)


def _places_of(stretch: Stretch, places: dict[str | None, int]) -> range:
    """A change that is not among these came before the cursor."""
    last = len(places) if stretch.until is None else places.get(stretch.until, -1)
    return range(places.get(stretch.after, -1) + 1, last + 1)


def _narrowed(change: Change, folders: set[str]) -> Change | None:
    if not folders:
        return None
    files = {path: file for path, file in change.files.items() if path.rpartition("/")[0] in folders}
    return replace(change, files=files, summary="")


def _net(changes: list[Change]) -> Iterator[list[Change]]:
    yield from [[change] for change in changes if change.event == "new"][-1:]
    yield from [[change] for change in changes if change.event in ("gone", "back")][-2:]
    for _, between in groupby(changes, key=lambda change: change.event in BASELINES):
        if group := [change for change in between if change.event == "changed"]:
            yield group
