"""What one target is owed: changes from the archive, and notices."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from watcher.archive.history import Change, Versions
from watcher.archive.layout import FILES, About
from watcher.archive.state import Notice
from watcher.compare.diff import Diff
from watcher.config.model import Config, Watch
from watcher.crawl.findings import AUDIT
from watcher.notify.audits import AuditItem
from watcher.notify.reversals import changed_back
from watcher.notify.schedule import Frequency
from watcher.notify.store import Entry
from watcher.notify.topics import Catalogue, Topic
from watcher.text import one_line, plural

CREATED, CHANGED, REMOVED, CHANGED_BACK, PASSING = "created", "changed", "removed", "changed back", "came and went"
_ORDER = (CREATED, CHANGED, REMOVED, CHANGED_BACK, PASSING)


@dataclass(frozen=True, eq=False)
class Part:
    """What some changes did to one document, all told."""

    folder: str
    changes: list[Change]
    catalogue: Catalogue

    @cached_property
    def versions(self) -> Versions:
        first = self.catalogue.history.announced_versions(self.changes[0], self.folder)
        return Versions(first.old, self.changes[-1].documents[self.folder].new)

    @property
    def outcome(self) -> str:
        old, new = self.versions
        if old == new:
            return CHANGED_BACK if old else PASSING
        return CHANGED if old and new else CREATED if new else REMOVED

    @property
    def is_undone(self) -> bool:
        return self.versions.old == self.versions.new

    @property
    def pattern(self) -> str | None:
        return self.about.pattern if self.about else None

    @cached_property
    def about(self) -> About | None:
        return self.catalogue.history.about(self.changes[-1], self.folder)

    @property
    def title(self) -> str:
        return one_line((self.about and (self.about.title or self.about.url)) or self.folder, 120)

    @property
    def diff(self) -> Diff:
        """The net change. If that is none, what it was changed to for a while."""
        old, new = self.versions
        return self.catalogue.history.diff(Versions(old, self._between[-1] if old == new and self._between else new))

    @cached_property
    def reversals(self) -> list[str]:
        """Lines that changed and changed back while others stayed changed."""
        if self.outcome != CHANGED or not self._between:
            return []
        text = self.catalogue.history.text
        return changed_back(text(self.versions.old), map(text, set(self._between)), text(self.versions.new))

    @property
    def links(self) -> dict[str, str]:
        last, exists = self.changes[-1], bool(self.versions.new)
        return _links(
            self.about.url if self.about and exists else "",
            {
                "Stored copy": self.catalogue.stored_copy(last, self.folder) if exists else "",
                "Diff": self.catalogue.diff_page(last, self.folder),
            },
        )

    @cached_property
    def _between(self) -> list[str | None]:
        texts = [change.documents[self.folder].new for change in self.changes[:-1]]
        return [text for text in texts if text != self.versions.new] or texts


@dataclass(frozen=True, eq=False)
class Item:
    """One event of one topic or, in a digest or a backlog, the net effect of several changes."""

    topic: Topic
    changes: list[Change]
    catalogue: Catalogue

    @property
    def watch(self) -> Watch:
        return self.topic.watch

    @property
    def change(self) -> Change:
        return self.changes[-1]

    @property
    def title(self) -> str:
        return self.catalogue.title(self.topic.name)

    @cached_property
    def parts(self) -> list[Part]:
        """The documents that changed: the page first, then the others by what happened to them."""
        touched: dict[str, list[Change]] = {}
        for change in self.changes if self.change.event == "changed" else ():
            for folder in change.documents:
                about = self.catalogue.history.about(change, folder)
                if not (about and about.announced and change.documents[folder].new):
                    touched.setdefault(folder, []).append(change)
        parts = (Part(folder, changes, self.catalogue) for folder, changes in touched.items())
        return sorted(parts, key=lambda part: (bool(part.folder), _ORDER.index(part.outcome)))

    @property
    def page(self) -> Part | None:
        return next((part for part in self.parts[:1] if not part.folder), None)

    @cached_property
    def summary(self) -> str:
        summary = self.change.summary
        if self.parts and AUDIT in self.change.files:
            # It ends with the whole site's faults, of which each reader is told their own.
            summary = summary.rpartition("; ")[0]
        # It would also speak of the minor edits that came along.
        is_fitting = len(self.changes) == 1 and len(self.parts) == len(self.change.documents)
        if (summary and is_fitting) or not self.parts:
            return one_line(summary or ("first snapshot" if self.change.event == "new" else "changed"))
        if self.page and len(self.parts) == 1:
            return "changed and changed back" if self.page.outcome == CHANGED_BACK else self.page.diff.gist()
        kinds = Counter(("file" if part.folder.startswith(FILES) else "page", part.outcome) for part in self.parts)
        return ", ".join(f"{plural(count, noun)} {outcome}" for (noun, outcome), count in kinds.items())

    @property
    def diff_link(self) -> str:
        return self.catalogue.diff_page(self.change) if self.change.event == "changed" and self.change.files else ""

    @property
    def links(self) -> dict[str, str]:
        is_net = len(self.changes) > 1
        if self.topic.section:
            return _links("", {"Section": self.catalogue.page_of(self.topic.name)})
        return _links(
            self.watch.shown_url,
            {
                "Stored copy": self.catalogue.stored_copy(self.change),
                "Latest diff" if is_net else "Diff": self.diff_link,
                "All changes": self.catalogue.page_of(self.watch.id) if is_net else "",
            },
        )


@dataclass(frozen=True)
class Report:
    config: Config
    time: datetime
    items: list[Item]
    notices: list[tuple[Watch, Notice]]
    # Addresses that no longer get mail, for a maintainer.
    suspensions: list[Entry] = field(default_factory=list)
    # Of the slowest cursor that gave it items.
    frequency: Frequency = "each"
    audits: list[AuditItem] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.items or self.audits or self.notices or self.suspensions)

    @property
    def topics(self) -> set[str]:
        named = {item.topic.name for item in self.items} | {audit.topic.name for audit in self.audits}
        return named | {watch.id for watch, _ in self.notices}

    @property
    def facts(self) -> list[str]:
        """What tells this report from every other, and is the same when it is sent again."""
        return [
            *(f"{item.topic.name} {item.changes[0].name} {item.change.name}" for item in self.items),
            *(f"audit {each.topic.name} {each.changes[0].name} {each.change.name}" for each in self.audits),
            *(f"{notice.watch_id} {notice.kind} {notice.time}" for _, notice in self.notices),
            *(f"suspended {entry.stamp}" for entry in self.suspensions),
        ]


def _links(page: str, others: dict[str, str]) -> dict[str, str]:
    # A command has no URL, and one with a secret in it is not filled in.
    is_plain = page.lower().startswith(("http://", "https://")) and "${" not in page
    return {label: url for label, url in {"Page": page if is_plain else "", **others}.items() if url}
