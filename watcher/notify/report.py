"""What one target is owed: changes from the archive, and notices of health."""

from dataclasses import dataclass
from datetime import datetime

from watcher.archive.history import Change, History
from watcher.archive.state import Notice
from watcher.compare.diff import Diff
from watcher.config.model import Config, Watch
from watcher.publish import urls
from watcher.publish.address import site_url
from watcher.text import one_line


@dataclass(frozen=True)
class Item:
    watch: Watch
    change: Change
    history: History
    site: str

    @property
    def title(self) -> str:
        about = self.history.about(self.change)
        return one_line(self.watch.title or (about.title if about else "") or self.watch.shown_url or self.watch.id)

    @property
    def diff(self) -> Diff | None:
        shown = self.change.event == "changed" and "" in self.change.documents
        return self.history.diff(self.history.announced_versions(self.change)) if shown else None

    @property
    def links(self) -> dict[str, str]:
        links = {"Page": self.watch.shown_url} if self.watch.url.startswith("http") else {}
        if not self.watch.is_private:
            links["Stored copy"] = self.site + urls.stored_copy(self.watch.id)
            links["Diff"] = self.site + urls.change_page(self.change)
        return links


@dataclass(frozen=True)
class Report:
    config: Config
    time: datetime
    items: list[Item]
    notices: list[tuple[Watch, Notice]]


def items_for(config: Config, history: History, changes: list[Change]) -> list[Item]:
    watches, site = {watch.id: watch for watch in config.watches}, site_url(config, history.repository.root)
    return [Item(watches[change.watch_id], change, history, site) for change in changes if change.watch_id in watches]
