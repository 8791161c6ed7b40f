"""Plans a crawl's pages. That happens only after a commit of the crawl or an edit to its settings."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from watcher.config.crawl import Crawl
from watcher.crawl.findings import Audit
from watcher.publish import urls
from watcher.publish.audit import feed, listing, tree
from watcher.publish.audit.listing import Aside, Heading
from watcher.publish.audit.report import PROBLEMS, Share, shares_of
from watcher.publish.context import Site
from watcher.publish.feeds import Feed, of_sections
from watcher.publish.index import Index
from watcher.publish.output import Page, Part
from watcher.publish.profiles import Profile
from watcher.publish.records import Contents, is_crawled, title_of
from watcher.publish.tabs import Tab, tabs_of
from watcher.text import one_line

_ENDING = re.compile(r".+( [-–—|·] .+)")


class Line(NamedTuple):
    """A row of the table of sections."""

    name: str
    path: str
    owners: tuple[str, ...]
    pages: int
    counts: dict[str, int]
    trend: list[tuple[str, int]]


def parts(index: Index, watch: Profile, base: str) -> Iterator[Part]:
    card = index.cards[watch.id]
    if watch.crawl or card.crawled:
        key = watch, card.revision, base, index.status.origin
        yield Part(f"crawl {watch.id}", key, partial(_pages, index, watch, base))


def _pages(index: Index, watch: Profile, base: str) -> Iterator[Page]:
    card, contents = index.cards[watch.id], index.contents(watch.id)
    tabs = tabs_of(watch, card, contents)
    documents = {folder: each for folder, each in contents.documents.items() if is_crawled(folder) or not folder}
    titles = _distinctive({each.about.url: one_line(title_of(each.about)) for each in documents.values()})
    faults: dict[str, tuple[int, str]] = {}
    if watch.crawl:
        findings = contents.audit.findings if contents.audit else ()
        shares = shares_of(watch.crawl, findings, titles, index.rounds(watch.id))
        feeds = of_sections(watch)
        yield from _report(watch, watch.crawl, tabs, contents, list(zip(shares, feeds, strict=True)), titles)
        for share, its_feed in zip(shares, feeds, strict=True):
            yield feed.page(its_feed, watch.id, share.events, base, index.status.origin)
            faults |= {url: (count, its_feed.page) for url, count in share.faults.items()}
    if card.crawled:
        leaves = (
            tree.Leaf(url, titles[url], folder, document.changed, *faults.get(url, (0, "")))
            for folder, document in documents.items()
            for url in (document.about.url,)
        )
        yield from tree.pages(watch, tabs, leaves)


def _distinctive(titles: dict[str, str]) -> dict[str, str]:
    """Without the site's name, where most titles end in it."""
    endings = Counter(found[1] for title in titles.values() if (found := _ENDING.match(title)))
    ending = next((each for each, count in endings.items() if count > max(2, len(titles) / 2)), "")
    return {url: one_line(title.removesuffix(ending), 160) for url, title in titles.items()}


def _report(
    watch: Profile,
    crawl: Crawl,
    tabs: list[Tab],
    contents: Contents,
    shares: list[tuple[Share, Feed]],
    titles: dict[str, str],
) -> Iterator[Page]:
    audit, lines = contents.audit or Audit(), []
    for share, its_feed in shares:
        section = share.section
        name = section.name if section else "In no section" if crawl.sections else "All pages"
        owners, patterns = (section.owners, section.match) if section else ((), ())
        topic = f"{watch.id}#{section.slug}" if section else "" if crawl.sections else watch.id
        aside = Aside(len(share.pages), owners, patterns, share.trend, its_feed.path, topic)
        heading = Heading(watch.id, watch.title, name, its_feed.page)
        yield from listing.pages(
            heading, share.findings, titles, is_complete=audit.complete, fresh=share.fresh, aside=aside
        )
        lines.append(Line(name, its_feed.page, owners, len(share.pages), share.counts, share.trend))
    listed = sorted(each for share, _ in shares for each in share.findings if each.kind == "listed")
    if crawl.list_links_to or listed:
        heading = Heading(watch.id, watch.title, "Listed links", urls.listed_links(watch.id))
        yield from listing.pages(heading, listed, titles, is_complete=audit.complete)
    accepted = len(audit.findings) - sum(len(share.findings) for share, _ in shares)
    status = contents.audit and audit._replace(findings=())
    yield Page(urls.audit(watch.id), _audit, (watch, tabs, status, contents.audited, lines, accepted))


def _audit(
    site: Site,
    path: str,
    watch: Profile,
    tabs: list[Tab],
    status: Audit | None,
    audited: str,
    lines: list[Line],
    accepted: int,
) -> bytes:
    counts = sum((Counter(line.counts) for line in lines), Counter[str]())
    points = zip(*(line.trend for line in lines), strict=True)
    trend = [(point[0][0], sum(count for _, count in point)) for point in points]
    total = Line("Whole site", "", (), sum(line.pages for line in lines), counts, trend)
    values = {"status": status, "audited": audited, "lines": lines, "total": total, "accepted": accepted}
    return site.html(path, "audit.html", watch=watch, tabs=tabs, categories=PROBLEMS, **values)
