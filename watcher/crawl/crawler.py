"""One run's share of a round: known pages, then new ones, then the targets of all other links."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from watcher.crawl.client import FORBIDDEN
from watcher.crawl.frontier import Frontier, Lead
from watcher.crawl.lanes import Interrupted, Lanes
from watcher.crawl.ledger import Ledger
from watcher.crawl.memo import Link, Target
from watcher.crawl.network import doubts
from watcher.crawl.probe import probe
from watcher.crawl.progress import Checkpoints
from watcher.crawl.sitemaps import MOST_SITEMAPS, first_sitemaps, read_sitemap
from watcher.crawl.visit import Visit, Visitor
from watcher.errors import WatcherError
from watcher.fetch.replies import Failure

Outcome = TypeVar("Outcome")
# After this many failures in a row on the site itself, its start page is asked whether the site is up.
_FAILURES_BEFORE_ASKING = 3
_TRAPPED = "Links that seem to go on without end, as a calendar's do, were not all followed."
_KEPT_OUT = "robots.txt keeps the crawl from some of the site's URLs."


class Crawler:
    """Its methods raise `Interrupted` when the run's time is up or the site is down. No work is lost by that."""

    def __init__(self, visitor: Visitor, ledger: Ledger, lanes: Lanes, checkpoints: Checkpoints) -> None:
        assert visitor.watch.crawl
        self._visitor, self._ledger, self._lanes, self._checkpoints = visitor, ledger, lanes, checkpoints
        self._crawl, self._client, self._scope = visitor.watch.crawl, visitor.client, visitor.scope
        self._memo, self._round, self._targets = ledger.memo, ledger.round, ledger.round.targets
        # The site's URLs that failed since its start page last answered.
        self._failing: list[str] = []
        self._failures_in_a_row = 0
        self._beyond: dict[str, str] = {}

    def require_access(self) -> None:
        """Without its robots.txt, nothing may be asked of the site."""
        failure = self._client.site(self._scope.folder).failure
        if failure and failure.kind != "refused":
            raise Interrupted(failure.cause)

    def revisit(self, urls: Iterable[str]) -> None:
        for url, visit in self._each(self._open(urls), self._visitor.visit, Visit):
            self._ledger.enter(url, visit)

    def read_sitemaps(self) -> None:
        round = self._round
        if round.sitemaps is None:
            round.sitemaps = first_sitemaps(self._client, self._scope.folder)
        while round.sitemaps_read < min(len(round.sitemaps), MOST_SITEMAPS):
            next_one = [round.sitemaps[round.sitemaps_read]]
            for _, listing in self._lanes.run(next_one, lambda url: read_sitemap(self._client, url)):
                round.in_sitemaps += filter(self._scope.contains, listing.pages)
                round.sitemaps = list(dict.fromkeys([*round.sitemaps, *listing.sitemaps]))
                round.sitemaps_read += 1
            if len(round.in_sitemaps) > 2 * self._crawl.max_pages:
                break

    def explore(self, start: str, is_news: Callable[[str, Lead], bool]) -> None:
        """Finds the new pages."""
        frontier = Frontier(self._memo, self._round, self._scope, start)
        for leads in frontier.levels():
            self._visit_new(leads, lambda url, lead: is_news(url, lead) and not frontier.traps.is_adrift(url))
        self._targets |= {url: Target("skipped", _TRAPPED) for url in self._open(frontier.trapped)}

    def check_links(self, links: Iterable[Link]) -> None:
        fragments: dict[str, set[str]] = {}
        written: dict[str, str] = {}
        urls: set[str] = set()
        for link in links:
            if link.is_valid and link.target not in self._targets:
                urls.add(link.target)
                if link.fragment:
                    fragments.setdefault(link.url, set()).add(link.fragment)
                if link.written:
                    written[link.url] = link.written

        def check(url: str) -> Target:
            if url.startswith("mailto:"):
                from watcher.crawl.mail import check_domain

                return check_domain(url.removeprefix("mailto:@"), self._visitor.watch.timeout)
            return probe(self._client, written.get(url, url), fragments.get(url, ()))

        urls.update(target.leads_to for target in self._targets.values() if target.leads_to)
        try:
            for url, target in self._each(self._open(urls), check, lambda target: target):
                self._targets[url] = target
        except Interrupted:  # The next run may have a network though this one has none.
            self._doubt_if_offline()
            raise
        self._doubt_if_offline()
        if self._failing:
            self._require_site_up()

    def notes(self) -> tuple[str, ...]:
        """The limits that kept pages out."""
        notes = {note for url, note in self._beyond.items() if self._may_be_page(url)}
        causes = {target.cause for target in self._targets.values() if target.state == "skipped"}
        notes |= {note for cause, note in ((_TRAPPED, _TRAPPED), (FORBIDDEN.cause, _KEPT_OUT)) if cause in causes}
        if failure := self._client.site(self._scope.folder).failure:
            notes.add(f"The site cannot be crawled: {failure.cause}.")
        return tuple(sorted(notes))

    def _doubt_if_offline(self) -> None:
        self._targets |= doubts(self._visitor.watch, self._visitor.tools.fetcher, self._targets, self._memo.targets)

    def _visit_new(self, leads: dict[str, Lead], is_news: Callable[[str, Lead], bool]) -> None:
        crawl, pages = self._crawl, self._memo.pages
        waiting = sorted(url for url in leads if url not in pages)
        depth = next(iter(leads.values())).depth
        if crawl.max_depth is not None and depth > crawl.max_depth:
            self._beyond |= dict.fromkeys(
                waiting, f"max_depth = {crawl.max_depth} was reached. Deeper pages are left out."
            )
            return
        while waiting and (room := crawl.max_pages - len(pages)) > 0:
            batch, waiting = self._open(waiting[:room]), waiting[room:]
            for url, visit in self._each(batch, lambda url: self._visitor.visit(url, leads[url].written), Visit):
                self._ledger.enter(url, visit, depth=depth, is_news=is_news(url, leads[url]))
        self._beyond |= dict.fromkeys(
            waiting, f"max_pages = {crawl.max_pages} was reached. Further pages are left out."
        )

    def _may_be_page(self, url: str) -> bool:
        target = self._targets.get(url)
        return target is None or (target.is_html and not target.leads_to)

    def _open(self, urls: Iterable[str]) -> list[str]:
        return sorted(url for url in urls if url not in self._targets)

    def _each(
        self, urls: list[str], work: Callable[[str], Outcome], wrap: Callable[[Target], Outcome]
    ) -> Iterator[tuple[str, Outcome]]:
        def contained(url: str) -> Outcome:
            try:
                return work(url)
            except (WatcherError, OSError):
                raise
            except Exception as error:  # noqa: BLE001 - One odd page must not stop a crawl for good.
                return wrap(Target("unsure", f"watcher could not process it ({type(error).__name__})"))

        for url, outcome in self._lanes.run(urls, contained):
            yield url, outcome
            if self._scope.is_on_site(url):
                self._note_health(url)
            self._checkpoints.offer(self._ledger.progress)

    def _note_health(self, url: str) -> None:
        state = self._targets[url].state
        if state == "ok":
            self._failures_in_a_row = 0
        elif state in ("silent", "unsure"):
            self._failing.append(url)
            self._failures_in_a_row += 1
            rounds, rest = divmod(self._failures_in_a_row, _FAILURES_BEFORE_ASKING)
            if not rest and rounds.bit_count() == 1:  # After 3, 6, 12 and so on.
                self._require_site_up()

    def _require_site_up(self) -> None:
        """While the site is down or shuts us out, its failures say nothing about single pages."""
        reply = self._visitor.tools.fetcher.page(self._visitor.watch)
        if isinstance(reply, Failure):
            for url in self._failing:
                del self._targets[url]
            raise Interrupted(f"the site stopped answering ({reply.cause})")
        self._failing.clear()
