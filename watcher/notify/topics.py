"""What can be followed, and where it can be seen."""

from functools import cache

from watcher.archive.history import Change, History
from watcher.archive.layout import ABOUT, CONTENT, SNAPSHOTS, join
from watcher.config.model import Config
from watcher.github import links
from watcher.github.environment import site_is_unpublished
from watcher.publish import urls
from watcher.publish.address import site_url
from watcher.publish.visibility import Visibility
from watcher.text import one_line


def open_topics(config: Config) -> set[str]:
    """What anyone may subscribe to."""
    visibility = Visibility(config)
    return {watch.id for watch in config.watches if not visibility.hides_watch(watch.id)}


class Catalogue:
    """What messages need to know of the watches and the site. A link that would lead nowhere is empty."""

    def __init__(self, config: Config, history: History) -> None:
        self.config, self.history = config, history
        self.watches = {watch.id: watch for watch in config.watches}
        self.open_topics = open_topics(config)
        self._visibility = Visibility(config)
        self.title = cache(self._title)
        root, has_site = history.repository.root, config.site_url or not site_is_unpublished()
        self.site = site_url(config, root) if has_site else ""
        # Where there is no site, GitHub shows the texts and diffs.
        self._repository_url = None if has_site else links.repository_url(root)

    def is_on_site(self, change: Change, folder: str = "") -> bool:
        watch_id, visibility = change.watch_id, self._visibility
        if watch_id not in self.open_topics or visibility.hides_change(watch_id, change.name):
            return False
        abouts = ((each, self.history.about(change, each)) for each in {"", folder})
        return all(about and not visibility.hides_version(watch_id, each, about) for each, about in abouts)

    def watch_page(self, watch_id: str) -> str:
        return self.site + urls.watch_page(watch_id) if self.site and watch_id in self.open_topics else ""

    def stored_copy(self, change: Change, folder: str = "") -> str:
        if self._repository_url:
            path = join(SNAPSHOTS, change.watch_id, folder, CONTENT)
            return links.file_url(self._repository_url, change.commit, path)
        is_there = self.site and self.is_on_site(change, folder)
        return self.site + urls.stored_copy(change.watch_id, folder) if is_there else ""

    def diff_page(self, change: Change, folder: str = "") -> str:
        if self._repository_url:
            return links.commit_url(self._repository_url, change.commit)
        anchor = f"#{urls.document_anchor(folder)}" if folder else ""
        return self.site + urls.change_page(change) + anchor if self.site and self.is_on_site(change, folder) else ""

    def _title(self, topic: str) -> str:
        watch, history = self.watches[topic], self.history
        about = None if watch.title else history.read_about(history.blob_at(history.tip, watch.id, ABOUT))
        return one_line(watch.title or (about.title if about else "") or watch.shown_url or watch.id, 120)
