"""From the changes after a cursor to the items of a report. Targets that are owed the same share the same items."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from msgspec.structs import replace

from watcher.archive.history import Change
from watcher.notify.report import Item
from watcher.notify.schedule import Frequency
from watcher.notify.targets import Stretch, Target
from watcher.notify.topics import Catalogue

# More changes than this to one watch are a backlog, and are told as their net effect.
_MOST_APART = 3
# Comparing texts from both sides of one of these would show our change as the page's.
_BASELINES = ("new", "rebaselined", "baseline")


class News:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._since = cache(self._read_since)
        self._items = cache(self._make_items)

    def items(self, target: Target, frequency: Frequency, cursor: str) -> Iterator[Item]:
        topics = target.topics[frequency]
        places, by_topic = self._since(cursor)
        for topic in filter(topics.__contains__, by_topic):
            # A change that is not among these came before the cursor.
            after, until = target.stretches.get((frequency, topic), Stretch())
            first, last = places.get(after, -1) + 1, len(places) if until is None else places.get(until, -1)
            yield from self._items(cursor, topic, range(first, last + 1), frequency, topic in target.as_public)

    def _read_since(self, cursor: str) -> tuple[dict[str | None, int], dict[str, list[Change]]]:
        places: dict[str | None, int] = {}
        by_topic: dict[str, list[Change]] = {}
        for change in self._catalogue.history.since(cursor):
            places.setdefault(change.name, len(places))
            if change.watch_id in self._catalogue.watches:
                by_topic.setdefault(change.watch_id, []).append(change)
        return places, by_topic

    def _make_items(self, cursor: str, topic: str, within: range, frequency: Frequency, public: bool) -> list[Item]:
        places, by_topic = self._since(cursor)
        changes = [change for change in by_topic[topic] if places[change.name] in within]
        if public:
            changes = [shown for change in changes if (shown := self._as_on_site(change))]
        groups = [[change] for change in changes if change.event in ("new", "changed", "gone", "back")]
        if frequency != "each" or len(groups) > _MOST_APART:
            groups = sorted(_net(changes), key=lambda group: places[group[-1].name])
        return [Item(self._catalogue.watches[topic], group, self._catalogue) for group in groups]

    def _as_on_site(self, change: Change) -> Change | None:
        hidden = {folder for folder in change.documents if not self._catalogue.is_on_site(change, folder)}
        if not self._catalogue.is_on_site(change) or (hidden and hidden == change.documents.keys()):
            return None
        files = {path: file for path, file in change.files.items() if path.rpartition("/")[0] not in hidden}
        return replace(change, files=files, summary="") if hidden else change


def _net(changes: list[Change]) -> Iterator[list[Change]]:
    yield from [[change] for change in changes if change.event == "new"][-1:]
    yield from [[change] for change in changes if change.event in ("gone", "back")][-2:]
    for _, between in groupby(changes, key=lambda change: change.event in _BASELINES):
        if group := [change for change in between if change.event == "changed"]:
            yield group
