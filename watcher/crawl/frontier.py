"""Walks a site's links breadth first. It needs only the memo, so each run walks anew and fetches what is missing."""

from collections.abc import Iterator
from typing import NamedTuple

from watcher.crawl.memo import Memo, Round
from watcher.crawl.scope import Scope
from watcher.crawl.traps import Traps


class Lead(NamedTuple):
    parent: str
    depth: int
    written: str = ""


class Frontier:
    def __init__(self, memo: Memo, round: Round, scope: Scope, start: str) -> None:
        self._memo, self._round, self._scope, self._start = memo, round, scope, start
        self.traps = Traps()
        self.trapped: set[str] = set()
        self._met = {start}
        self._links_met: set[int] = set()

    def levels(self) -> Iterator[dict[str, Lead]]:
        """URLs in scope, nearest first. The caller visits each batch before it asks for the next."""
        level = {self._start: Lead("", 0)}
        # What a sitemap lists counts as linked from the start page.
        listed = [url for url in self._round.in_sitemaps if self._scope.contains(url)]
        while level or listed:
            following: dict[str, Lead] = {}
            for url in sorted(level):
                following.update(self._linked_from(url, level[url].depth + 1))
            following |= {url: Lead(self._start, 1) for url in listed if self._meets(url)}
            level, listed = {}, []
            while following:
                yield following
                level |= following
                following = dict(self._redirected_from(following))

    def _linked_from(self, url: str, depth: int) -> Iterator[tuple[str, Lead]]:
        page = self._memo.pages.get(url)
        links = self._memo.links
        for number in sorted(
            set(page.link_numbers if page else ()) - self._links_met, key=lambda each: links[each].url
        ):
            link = links[number]
            if link.what == "link" and link.is_valid and link.url not in self._met and self._scope.contains(link.url):
                if not self.traps.admits(link.url, url):
                    self.trapped.add(link.url)
                    continue
                self._meets(link.url)
                yield link.url, Lead(url, depth, link.written)
            self._links_met.add(number)

    def _redirected_from(self, batch: dict[str, Lead]) -> Iterator[tuple[str, Lead]]:
        for url, lead in batch.items():
            end = target.leads_to if (target := self._round.targets.get(url)) else ""
            if end and end not in self._met and self.traps.admits(end, url) and self._meets(end):
                yield end, Lead(lead.parent, lead.depth)

    def _meets(self, url: str) -> bool:
        """Whether this is the first time."""
        is_new = url not in self._met
        self._met.add(url)
        self.trapped.discard(url)
        return is_new
