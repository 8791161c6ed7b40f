"""The archive as a list of changes. The site, feeds, mail and `log` all read it here."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, cast, get_args

from msgspec import Struct

from watcher.archive.commits import CHANGE_TRAILER, NAME_PATTERN, Event, mint_name, summary_in, time_of
from watcher.archive.layout import ABOUT, CONTENT, SNAPSHOTS, About, Blob, decode_about, join, owner, watch_ids_in
from watcher.archive.log import Commit, read_commits
from watcher.archive.repository import Repository
from watcher.compare.diff import Diff

# What recipients and feeds hear of.
ANNOUNCED = ("new", "changed", "gone", "back")
# Where comparison starts afresh.
SILENT_BASELINES = ("baseline", "rebaselined")
BASELINES = ("new", *SILENT_BASELINES)
_LOST = "a newer snapshot, whose diff was lost when the history was squashed"


class Versions(NamedTuple):
    """A file before and after. `None` where it did not exist."""

    old: Blob | None
    new: Blob | None


class Change(Struct, frozen=True):
    """One watch's part of one commit. Watches that share a commit share its `name`."""

    name: str
    commit: str
    watch_id: str
    # A `baseline` is a snapshot in a commit that watcher did not make.
    event: Event | Literal["baseline"]
    summary: str
    # By path within the watch's folder.
    files: dict[str, Versions]

    @property
    def time(self) -> datetime:
        return time_of(self.name)

    @property
    def documents(self) -> dict[str, Versions]:
        """The texts that changed, by their document's folder, which is "" for the page itself."""
        paths = ((path.rpartition("/"), versions) for path, versions in self.files.items())
        return {folder: versions for (folder, _, name), versions in paths if name == CONTENT}


class History:
    """The archive as it stands when this is made."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.tip = repository.tip()
        self.text = repository.blobs.text
        self.read_about = lru_cache(maxsize=4096)(self._read_about)
        self.diff = lru_cache(maxsize=16)(self._diff)

    @cached_property
    def newest_name(self) -> str:
        """A cursor that has seen everything. It is "" in an archive without changes."""
        found = self._find(f"^{CHANGE_TRAILER}: ")
        return found[1] if found else ""

    def since(self, cursor: str) -> list[Change]:
        """The changes after the one that a cursor names, oldest first."""
        if cursor == self.newest_name:
            return []
        if not cursor:
            return self.after(None)
        if (found := self._find(f"^{CHANGE_TRAILER}: {cursor}$")) and found[1] == cursor:
            return self.after(found[0])
        # That change was rewritten away, so its time must serve.
        return [each for change in self.after(None) for each in self._later_than(time_of(cursor), change)]

    def _later_than(self, time: datetime, change: Change) -> Iterator[Change]:
        """Of the changes that a squash has made into a baseline, only the time of the last is left."""
        if change.event == "baseline":
            abouts = (self.read_about(each.new) for path, each in change.files.items() if path.endswith(ABOUT))
            if (fetched := max((about.fetched for about in abouts if about), default=time)) > time:
                yield Change(mint_name(fetched, change.watch_id), change.commit, change.watch_id, "changed", _LOST, {})
        if change.event == "baseline" or change.time > time:
            yield change

    def after(self, commit: str | None) -> list[Change]:
        """The changes after an ancestor of the tip, or all of them, oldest first."""
        if self.tip is None or commit == self.tip:
            return []
        if commit is None:
            self.repository.deepen()
        commits = read_commits(self.repository, f"{commit}..{self.tip}" if commit else self.tip, "--")
        return [change for each in commits for change in _changes(each)]

    def of(self, watch_id: str) -> list[Change]:
        """One watch's changes, oldest first. For many watches, read `after` once instead."""
        return [change for change in self._under(join(SNAPSHOTS, watch_id)) if change.watch_id == watch_id]

    def newest(self, count: int) -> list[Change]:
        """The last few changes, oldest first."""
        changes = self._under(SNAPSHOTS, f"--max-count={count}")
        return (changes if len(changes) >= count else self.after(None))[-count:]

    def _under(self, folder: str, *options: str) -> list[Change]:
        self.repository.deepen()
        commits = read_commits(self.repository, *options, self.tip, "--", folder) if self.tip else []
        return [change for each in commits for change in _changes(each)]

    def reaches(self, commit: str) -> bool:
        """Whether a commit is an ancestor of the tip, deepening a shallow clone as far as it takes."""
        depth = 100
        while self.tip and self.repository.ask("merge-base", "--is-ancestor", commit, self.tip) is None:
            if not self.repository.deepen(depth):
                return False
            depth *= 10
        return self.tip is not None

    def about(self, change: Change, document: str = "") -> About | None:
        """What was known of a document at a change, or just before it if the change removed it."""
        path = join(document, ABOUT)
        if versions := change.files.get(path):
            return self.read_about(versions.new or versions.old)
        return self.read_about(self.blob_at(change.commit, change.watch_id, path))

    def announced_versions(self, change: Change, document: str = "") -> Versions:
        """A document's texts for an alert: from the last announced one, so that minor edits since then show too."""
        versions, about = change.documents[document], change.files.get(join(document, ABOUT))
        before = self.read_about(about.old) if about else None
        if before and before.announced and self.repository.ask("cat-file", "-e", before.announced) is not None:
            return Versions(before.announced, versions.new)
        return versions

    def blob_at(self, commit: str | None, watch_id: str, path: str) -> Blob | None:
        return commit and self.repository.blobs.find(f"{commit}:{join(SNAPSHOTS, watch_id, path)}")

    def _read_about(self, blob: Blob | None) -> About | None:
        return decode_about(self.repository.blobs.read(blob)) if blob else None

    def _diff(self, versions: Versions) -> Diff:
        return Diff(self.text(versions.old), self.text(versions.new))

    def _find(self, pattern: str) -> tuple[str, str] | None:
        """The newest commit with such a trailer, and its name."""
        depth = 100
        while self.tip:
            search = ("--basic-regexp", f"--grep={pattern}", "--no-show-signature", "--format=%H%n%B")
            found = self.repository.git("log", "-1", *search, self.tip, "--")
            if names := re.findall(rf"^{CHANGE_TRAILER}: ({NAME_PATTERN})$", found, re.MULTILINE):
                return found[:40], names[-1]
            if not self.repository.deepen(depth):
                break
            depth *= 10
        return None


def _changes(commit: Commit) -> Iterator[Change]:
    ours = commit.name is not None and commit.event in get_args(Event)
    watch_ids = set(commit.watch_ids) if ours else watch_ids_in(list(commit.files))
    files: dict[str, dict[str, Versions]] = {}
    for path, file in commit.files.items():
        if owned := owner(path, watch_ids):
            files.setdefault(owned[0], {})[owned[1]] = Versions(file.old, file.new)
    subject = commit.message.partition("\n")[0]
    for watch_id, versions in files.items():
        if ours and commit.name:
            event = cast(Event, commit.event)
            yield Change(commit.name, commit.id, watch_id, event, summary_in(subject, watch_id), versions)
        elif (content := versions.get(CONTENT)) and content.new:
            name = mint_name(datetime.fromtimestamp(commit.timestamp, UTC), watch_id, content.new)
            yield Change(name, commit.id, watch_id, "baseline", "", versions)
