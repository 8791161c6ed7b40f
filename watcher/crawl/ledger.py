"""Keeps a crawl's list of pages: which there are, where each is stored, and when one is removed."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from watcher.archive.blobs import Blobs
from watcher.archive.layout import PAGES, Blob, join
from watcher.check.snapshot import Snapshot
from watcher.check.values import Version
from watcher.config.crawl import Crawl
from watcher.config.ids import default_id
from watcher.crawl.memo import Link, Page, Round, Survey, Target
from watcher.crawl.progress import Progress
from watcher.crawl.scope import Scope
from watcher.crawl.urls import stem
from watcher.crawl.visit import Visit
from watcher.fetch.replies import Failure

# When at least this many pages, and most of the site, seem gone at once, it may be a deployment gone wrong.
_SUSPICIOUSLY_MANY = 5
_DOUBTED = Target("unsure", "it seemed gone, along with most of the site")


class Ledger:
    def __init__(
        self, progress: Progress, round: Round, stored: Mapping[str, Mapping[str, Blob]], blobs: Blobs
    ) -> None:
        self.progress, self.memo, self.round = progress, progress.memo, round
        self._stored, self._blobs = stored, blobs
        self._folders = {page.folder for page in self.memo.pages.values()} | progress.versions.keys()
        for folder in stored.keys() - self._folders:  # The memo was lost, or the page has become the start page.
            about = Snapshot(stored[folder], blobs).about if folder.startswith(f"{PAGES}/") else None
            if about and self.memo.pages.setdefault(about.url, Page(folder)).folder != folder:
                progress.versions[folder] = (Version("rebaselined", "stored twice", dict.fromkeys(stored[folder])),)
        self._folders |= stored.keys()
        self._by_identity: dict[str, str] = {}
        for url, page in self.memo.pages.items():
            self._identify(url, page)

    def enter(self, url: str, visit: Visit, *, depth: int = 0, is_news: bool = True) -> None:
        self.round.targets[url] = replace(visit.target, validators=None) if visit.examined else visit.target
        if visit.examined is None:
            return
        page, versions = self.memo.pages.get(url), visit.examined.versions
        if page is None:
            if visit.surveyed is None:
                self.round.targets[url] = Target(moved_to=visit.target.moved_to)
                return
            if twin := self._twin_of(visit.surveyed[0]):
                self.round.targets[url] = replace(visit.target, leads_to=twin)
                return
            page = self.memo.pages[url] = Page(self._free_folder(url), depth)
            if not is_news:
                versions = tuple(replace(version, event="rebaselined") for version in versions)
        page.seen = visit.examined.seen
        page.unreadable = visit.examined.reply.cause if isinstance(visit.examined.reply, Failure) else ""
        self.note_survey(url, visit.surveyed)
        self.progress.pages_visited += 1
        if versions:
            self.progress.versions[page.folder] = versions
        if any(version.event != "rebaselined" for version in versions):
            self.memo.edited.add(url)

    def note_survey(self, url: str, surveyed: tuple[Survey, list[Link]] | None) -> None:
        if surveyed:
            page = self.memo.pages[url]
            page.survey, page.links = surveyed[0], self.memo.packed(surveyed[1])
            self._identify(url, page)

    def drop_outside(self, scope: Scope, crawl: Crawl, *, reach_changed: bool) -> None:
        """Pages that the rules no longer cover leave in silence."""
        pages = {url: page for url, page in self.memo.pages.items() if page.folder}
        kept = [url for url in pages if not scope.excludes(url)]
        if reach_changed:
            deepest = float("inf") if crawl.max_depth is None else crawl.max_depth
            kept = [url for url in kept if scope.contains(url) and pages[url].depth <= deepest]
            kept = sorted(kept, key=lambda url: (pages[url].depth, url))[: crawl.max_pages - 1]
        for url in pages.keys() - set(kept):
            self._remove(url, Version("rebaselined", "no longer crawled", {}))
            self.memo.rescoped.add(url)

    def has_left(self, url: str) -> bool:
        """Whether this round found a page gone, or moved for good to more than another spelling."""
        target = self.round.targets.get(url, Target())
        return target.state == "gone" or (bool(target.moved_to) and stem(target.moved_to) != stem(url))

    def remove_gone(self, among: Iterable[str]) -> list[str]:
        """Removes the pages that are gone or have moved for good. Returns those that must wait for a second crawl."""
        targets = self.round.targets
        gone = set(filter(self.has_left, among))
        sudden = gone - self.memo.doubted
        is_suspicious = len(sudden) >= _SUSPICIOUSLY_MANY and len(sudden) > len(self.memo.pages) / 2
        doubted = sudden if is_suspicious else set()
        self.memo.doubted = (self.memo.doubted - targets.keys()) | doubted
        targets |= dict.fromkeys(doubted, _DOUBTED)
        for url in gone - doubted:
            self._remove(url, Version("removed", targets[url].cause or "moved", {}))
        return sorted(doubted)

    def _remove(self, url: str, version: Version) -> None:
        folder = self.memo.pages.pop(url).folder
        if files := self._stored.get(folder):
            self.progress.versions[folder] = (replace(version, files=dict.fromkeys(files)),)

    def _twin_of(self, survey: Survey) -> str | None:
        """A page that has left is no twin, or a URL that redirects to its twin would lead in a circle."""
        twins = (url for url in map(self._by_identity.get, survey.identities) if url and url in self.memo.pages)
        return next((url for url in twins if not self.has_left(url)), None)

    def _identify(self, url: str, page: Page) -> None:
        for identity in page.survey.identities if page.survey else ():
            self._by_identity[identity] = url

    def _free_folder(self, url: str) -> str:
        folder = join(PAGES, default_id(url))
        if folder in self._folders:
            folder = join(PAGES, default_id(url, always_hash=True))
        self._folders.add(folder)
        return folder
