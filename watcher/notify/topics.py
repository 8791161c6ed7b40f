"""What can be followed, and where it can be seen."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from watcher.archive.history import Change, History
from watcher.archive.layout import ABOUT, CONTENT, SNAPSHOTS, About, join
from watcher.config.crawl import Section
from watcher.config.model import Config, Watch
from watcher.crawl.findings import AUDIT, Finding
from watcher.crawl.sections import section_named
from watcher.errors import UsageError
from watcher.github import links
from watcher.github.environment import site_is_unpublished
from watcher.publish import urls
from watcher.publish.address import site_url
from watcher.publish.audit.rounds import showing
from watcher.publish.visibility import Visibility
from watcher.text import one_line


class Topic(NamedTuple):
    """A watch, or one section of its crawl."""

    watch: Watch
    section: Section | None = None

    @property
    def name(self) -> str:
        return f"{self.watch.id}#{self.section.slug}" if self.section else self.watch.id


def watch_id_of(topic: str) -> str:
    return topic.partition("#")[0]


def topics_of(watch: Watch) -> list[Topic]:
    return [Topic(watch, section) for section in (None, *(watch.crawl.sections if watch.crawl else ()))]


def find_topic(config: Config, typed: str) -> Topic:
    """A watch's id or URL, perhaps with `#` and a section's name or slug."""
    name, sign, wanted = typed.strip().rpartition("#")
    if not sign or any(watch.url == typed.strip() for watch in config.watches):
        return Topic(config.find(typed))
    watch = config.find(name)
    if not watch.crawl:
        raise UsageError(f"{watch.id} is not crawled, so it has no sections. Leave out #{wanted}.")
    by_slug = {section.slug: section for section in watch.crawl.sections}
    return Topic(watch, by_slug.get(wanted.lower()) or section_named(watch.crawl, wanted))


def open_topics(config: Config) -> set[str]:
    """What anyone may subscribe to."""
    visibility = Visibility(config)
    return {each.name for watch in config.watches if not visibility.hides_watch(watch.id) for each in topics_of(watch)}


class Catalogue:
    """What messages need to know of the watches and the site. A link that would lead nowhere is empty."""

    def __init__(self, config: Config, history: History, removed: tuple[Watch, ...] = ()) -> None:
        """`removed` are watches that have left the file, and of which something may still be owed."""
        config = replace(config, watches=config.watches + removed)
        self.config, self.history, self.removed = config, history, {watch.id for watch in removed}
        self.watches = {watch.id: watch for watch in config.watches}
        self.topics = {topic.name: topic for watch in config.watches for topic in topics_of(watch)}
        self.open_topics = open_topics(config)
        self._visibility = Visibility(config)
        self.title, self._about = cache(self._title), cache(self._read_about)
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

    def shows_finding(self, watch: Watch) -> Callable[[Finding], bool]:
        """A test of whether the site would show a finding of this crawl."""
        return showing(partial(self._visibility.hides_url, watch.id))

    def page_of(self, topic: str) -> str:
        if not (self.site and topic in self.open_topics):
            return ""
        watch, section = self.topics[topic]
        return self.site + (urls.section_page(watch.id, section.name) if section else urls.watch_page(watch.id))

    def audit_page(self, topic: Topic, change: Change) -> str:
        if self._repository_url:
            return links.file_url(self._repository_url, change.commit, join(SNAPSHOTS, change.watch_id, AUDIT))
        page = self.page_of(topic.name)
        return self.site + urls.audit(topic.watch.id) if page and not topic.section else page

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
        watch, section = self.topics[topic]
        if section:
            # Where a title is cut short, the section's name must survive.
            return f"{section.name} · {self.title(watch.id)}"
        about = None if watch.title else self._about(watch.id)
        return one_line(watch.title or (about.title if about else "") or watch.shown_url or watch.id, 120)

    def _read_about(self, watch_id: str) -> About | None:
        return self.history.read_about(self.history.blob_at(self.history.tip, watch_id, ABOUT))
