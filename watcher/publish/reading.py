"""Brings the index up to date with the archive, reading only the commits that it has not seen."""

from typing import NamedTuple

from watcher.archive.history import Change, History
from watcher.config.ids import id_problem
from watcher.config.model import Config
from watcher.publish.chronicle import Chronicle
from watcher.publish.index import Index, Month
from watcher.publish.records import Card, Contents, Entry, Round
from watcher.publish.visibility import Visibility
from watcher.publish.workers import spread
from watcher.text import short_hash

_CHANGES_WORTH_PROCESSES = 200


class _Read(NamedTuple):
    card: Card
    contents: Contents
    entries: list[Entry]
    rounds: list[Round]
    used_withholds: set[int]


def catch_up(index: Index, config: Config, history: History, code: str) -> list[str]:
    """Returns the entries of `withhold` that name nothing."""
    visibility = Visibility(config)
    stamp = short_hash(code, config.timezone, *config.withhold)
    commit = index.status.commit
    is_continued = index.status.stamp == stamp and (commit in (None, history.tip) or history.reaches(commit or ""))
    if not (is_continued and _read(index, config, history, visibility)):
        index.forget_history()
        _read(index, config, history, visibility)
    index.status.stamp, index.status.commit = stamp, history.tip
    index.status.used_withholds |= visibility.used
    return [entry for position, entry in enumerate(config.withhold) if position not in index.status.used_withholds]


def _read(index: Index, config: Config, history: History, visibility: Visibility) -> bool:
    """False if what may be shown has changed, so that the history must be read from its start."""
    status, known = index.status, set(index.cards)
    if any(_is_outdated(watch_id, card, visibility) for watch_id, card in index.cards.items()):
        return False
    changes: dict[str, list[Change]] = {watch_id: [] for watch_id in visibility.watches if watch_id not in known}
    for change in history.after(status.commit):
        status.origin = status.origin or change.name
        changes.setdefault(change.watch_id, []).append(change)
    # A commit made by hand may hold a folder whose name is no id, and so no safe URL.
    shown = [each for each in changes if not (visibility.hides_watch(each) or id_problem(each))]
    if any(_mark(watch_id) in status.omitted for watch_id in shown if watch_id not in known):
        return False
    for watch_id in changes.keys() - shown:
        for change in changes[watch_id]:
            status.omitted.add(_mark(watch_id))
            visibility.hides_change(watch_id, change.name)  # An entry that names it is no mistake.
    tasks = [
        Chronicle(each, index.cards.get(each, Card()), index.contents(each), history, visibility) for each in shown
    ]

    def read(chronicle: Chronicle) -> _Read:
        entries = filter(None, map(chronicle.add, changes[chronicle.watch_id]))
        return _Read(chronicle.card, chronicle.contents, list(entries), chronicle.rounds, chronicle.finish())

    ends = {name: month.newest for name, month in status.months.items()}
    is_large = sum(map(len, changes.values())) >= _CHANGES_WORTH_PROCESSES
    for watch_id, found in zip(shown, spread(read, tasks, is_large=is_large), strict=True):
        visibility.used |= found.used_withholds
        if not _is_outdated(watch_id, found.card, visibility):
            _store(index, config, watch_id, found, ends)
        elif watch_id in known:
            return False
        else:
            status.omitted.add(_mark(watch_id))
    for watch_id in [
        each for each, card in index.cards.items() if not card.revision and each not in visibility.watches
    ]:
        index.drop_card(watch_id)
    return True


def _is_outdated(watch_id: str, card: Card, visibility: Visibility) -> bool:
    if card.is_sealed and watch_id not in visibility.watches:
        return True
    return visibility.hides_watch(watch_id) or card.is_opened not in (None, visibility.opens(watch_id))


def _store(index: Index, config: Config, watch_id: str, found: _Read, ends: dict[str, int]) -> None:
    index.store_card(watch_id, found.card)
    if found.card.revision:
        index.store_contents(watch_id, found.contents)
    for round_ in found.rounds:
        index.store_round(watch_id, round_)
    for entry in found.entries:
        time = entry.item.time
        name = f"{time.astimezone(config.zone):%Y-%m}" if entry.item.is_news else None
        index.store_entry(entry, name)
        if name:
            month = index.status.months.setdefault(name, Month())
            month.news += 1
            month.newest = max(month.newest, int(time.timestamp()))
            month.reorderings += time.timestamp() <= ends.get(name, -1)


def _mark(watch_id: str) -> str:
    """Two ids that share a mark cost no more than one needless reading of the history."""
    return short_hash(watch_id, length=4)
