"""What the commands that read the archive share."""

import re
from datetime import datetime, time, timedelta
from pathlib import Path

from watcher.archive.commits import NAME_PATTERN
from watcher.archive.history import Change, History
from watcher.archive.layout import watch_ids_in
from watcher.archive.repository import Repository
from watcher.clock import now
from watcher.config.keys import Invalid, parse_duration
from watcher.config.load import load
from watcher.errors import UsageError


class Archive:
    def __init__(self, root: Path) -> None:
        self.config = load(root)
        self.history = History(Repository(root, self.config.archive_branch))

    def changes_of(self, name: str) -> list[Change]:
        """The changes, oldest first, of the watch with this id or URL. It may have been removed since."""
        try:
            watch_id = self.config.find(name).id
        except UsageError:
            if not (removed := self._removed_watch(name.strip().rstrip("/"))):
                raise
            watch_id = removed
        if changes := self.history.of(watch_id):
            return changes
        raise UsageError(f"{watch_id} has no snapshot yet. Take one with `watcher run {watch_id}`.")

    def last_at(self, changes: list[Change], when: str, *, day_ends: bool) -> Change | None:
        """The change in force at a time as typed. A bare date means the end of that day if `day_ends`, or its start."""
        if re.fullmatch(NAME_PATTERN, when):
            if named := [change for change in changes if change.name == when]:
                return named[0]
            raise UsageError(f"This watch has no change {when}. `watcher log ID` lists them.")
        moment = self._moment(when.strip(), day_ends)
        return next((change for change in reversed(changes) if change.time <= moment), None)

    def local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.config.zone):%Y-%m-%d %H:%M}"

    def _moment(self, when: str, day_ends: bool) -> datetime:
        try:
            return now() - timedelta(seconds=parse_duration(when.replace("yesterday", "1d").removesuffix("ago")))
        except (Invalid, OverflowError):
            pass
        try:
            moment = datetime.fromisoformat(when)
        except ValueError:
            raise UsageError(
                f"{when!r} is not a time. Write 2027-01-31, 2027-01-31T09:00, 7d or a change's name."
            ) from None
        if day_ends and len(when) <= len("2027-01-31"):
            moment = datetime.combine(moment, time.max)
        return moment.replace(tzinfo=moment.tzinfo or self.config.zone)

    def _removed_watch(self, name: str) -> str | None:
        history = self.history
        stored = watch_ids_in(list(history.repository.files(history.tip, "snapshots")))
        for watch_id in [name] if name in stored else stored - {watch.id for watch in self.config.watches}:
            about = history.read_about(history.blob_at(history.tip, watch_id, "about.json"))
            if watch_id == name or (about and about.url.rstrip("/") == name):
                return watch_id
        return None
