"""What each target has been told, and so what it is owed."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from watcher.archive.state import Cursor, Notice, State
from watcher.notify.news import News
from watcher.notify.report import Report
from watcher.notify.schedule import FREQUENCIES, Frequency, is_due
from watcher.notify.settings import MAIL, OUTBOX
from watcher.notify.store import Entry
from watcher.notify.targets import Target
from watcher.notify.topics import Catalogue, watch_id_of

_NOTICE_LIFE = timedelta(days=30)
# A maintainer's cursor through the suspensions, which holds the last one's stamp.
_SUSPENSIONS = "suspensions"


class Receipt(Struct):
    """How the state changes once a target has had its report."""

    target: str
    cursors: dict[str, Cursor]
    notices: set[str]


class Debt(NamedTuple):
    report: Report
    receipt: Receipt


def open_missing(state: State, targets: Iterable[Target], start: Cursor) -> bool:
    """Returns whether any cursor was missing."""
    before = len(state.cursors)
    for target in targets:
        for frequency in target.topics:
            state.cursors.setdefault(target.cursor_key(frequency), start)
    return len(state.cursors) > before


def carry_over(state: State, target: Target, start: Cursor) -> None:
    """A topic that has moved to another frequency goes on from where the old one had got to."""
    old = {each: cursor for each in FREQUENCIES if (cursor := state.cursors.get(target.cursor_key(each)))}
    in_digests = {topic: cursor for cursor in old.values() for topic in cursor.topics}
    for frequency, topics in target.topics.items() if in_digests or target.digests else ():
        cursor, starts = old[frequency], {}
        for topic in topics:
            if topic in cursor.topics or topic in target.as_public:
                source = cursor  # A subscription knows by itself where each of its frequencies starts and ends.
            else:
                # A section that is new, or has a new name, has been told as far as its watch.
                inherited = in_digests.get(watch_id_of(topic)) if frequency != "each" else None
                source = in_digests.get(topic) or inherited or old.get("each", start)
            if (reached := source.starts.get(topic, source.change)) != cursor.change:
                starts[topic] = reached
        covered = frozenset(() if frequency == "each" else topics)
        if (covered, starts) != (cursor.topics, cursor.starts):
            changed = replace(cursor, topics=covered, starts=starts, moves=cursor.moves + 1)
            state.cursors[target.cursor_key(frequency)] = changed


class Ledger:
    def __init__(self, catalogue: Catalogue, state: State, time: datetime) -> None:
        self._catalogue, self._state, self._time = catalogue, state, time
        self._news = News(catalogue)
        # Saving the state after every message would be slow. This file spares them being sent again after a kill.
        self._journal = catalogue.history.repository.scratch / "receipts"
        with suppress(FileNotFoundError, msgspec.DecodeError):
            for line in self._journal.read_bytes().splitlines():
                self._apply(msgspec.json.decode(line, type=Receipt))

    def waiting(self, target: Target, frequency: Frequency) -> Report:
        items, audits = self._news.after(self._state.cursors[target.cursor_key(frequency)], target, frequency)
        return Report(self._catalogue.config, self._time, items, [], frequency=frequency, audits=audits)

    def debt(self, target: Target, suspensions: list[Entry]) -> Debt:
        catalogue, newest = self._catalogue, self._catalogue.history.newest_name
        due: list[Report] = []
        moved: dict[str, Cursor] = {}
        for frequency in filter(target.topics.__contains__, FREQUENCIES):
            cursor = self._state.cursors[target.cursor_key(frequency)]
            if is_due(frequency, cursor.time, self._time, catalogue.config.zone):
                due += filter(None, [self.waiting(target, frequency)])
                if frequency != "each" or cursor.change != newest or cursor.starts:
                    moved[target.cursor_key(frequency)] = Cursor(newest, self._time, cursor.moves + 1, cursor.topics)
        told = self._state.cursors.get(target.cursor_key(_SUSPENSIONS), Cursor("0", self._time))
        untold = [
            entry
            for entry in (suspensions if target.hears_suspensions else ())
            if entry.stamp > int(told.change) and self._time - entry.time < _NOTICE_LIFE
        ]
        if untold:
            last = max(entry.stamp for entry in untold)
            moved[target.cursor_key(_SUSPENSIONS)] = Cursor(str(last), self._time, told.moves + 1)
        notices = [each for each in self._state.notices if _is_owed(each, target.key, target.hears_failures)]
        watched = [(catalogue.watches[notice.watch_id], notice) for notice in notices]
        items, audits = [item for each in due for item in each.items], [audit for each in due for audit in each.audits]
        report = Report(
            catalogue.config, self._time, items, watched, untold, due[-1].frequency if due else "each", audits
        )
        return Debt(report, Receipt(target.key, moved, set(map(_name, notices))))

    def settle(self, debt: Debt) -> None:
        self._apply(debt.receipt)
        if debt.report:
            with self._journal.open("ab") as journal:
                journal.write(msgspec.json.encode(debt.receipt) + b"\n")

    def saved(self) -> None:
        self._journal.unlink(missing_ok=True)

    def forget(self, targets: list[Target], *, channels: set[str]) -> None:
        """Drop what nobody is owed any more. `targets` has everyone on these channels; other cursors stay."""
        state, present = self._state, {target.key for target in targets}
        carers: dict[str, set[str]] = {}
        needed: set[str] = set()
        for target in targets:
            # A real mailbox's cursor outlives a run that used the outbox, and so does what it is owed.
            for channel in (MAIL, OUTBOX) if target.channel in (MAIL, OUTBOX) else (target.channel,):
                key = f"{target.identity}/{channel}"
                in_use = target.topics if channel == target.channel else FREQUENCIES
                kinds = [target.cursor_key(each).removeprefix(target.key) for each in (*in_use, _SUSPENSIONS)]
                kept = state.cursors.keys() & [key + kind for kind in kinds]
                needed |= kept
                if target.hears_failures and (key in present or (channel == MAIL and kept)):
                    carers[key] = target.hears_failures
        state.cursors = {
            key: cursor for key, cursor in state.cursors.items() if key in needed or key.split("/")[1] not in channels
        }
        state.notices = [
            notice
            for notice in state.notices
            if self._time - notice.time < _NOTICE_LIFE and any(_is_owed(notice, *carer) for carer in carers.items())
        ]

    def _apply(self, receipt: Receipt) -> None:
        for key, cursor in receipt.cursors.items():
            self._state.cursors[key] = max(self._state.cursors.get(key, cursor), cursor, key=lambda each: each.moves)
        for notice in self._state.notices if receipt.notices else ():
            if _name(notice) in receipt.notices:
                notice.told.add(receipt.target)


def _is_owed(notice: Notice, target_key: str, watch_ids: set[str]) -> bool:
    return notice.watch_id in watch_ids and target_key not in notice.told


def _name(notice: Notice) -> str:
    return f"{notice.watch_id} {notice.kind} {notice.since.timestamp()}"
