"""Atom feeds for everything and for each watch, tag and person, and the lists of all feeds."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from watcher.archive.commits import time_of
from watcher.publish import urls
from watcher.publish.context import Site
from watcher.publish.index import Index
from watcher.publish.output import Page, Part
from watcher.publish.overview import titled
from watcher.publish.profiles import Profile
from watcher.publish.records import Item

_ENTRIES, ENTRIES_OF_A_WATCH = 100, 20
# A feed is longer than that while it takes more to hold its latest runs, or the latest day, for a reader who polls.
_RUNS, _RUNS_SECONDS = 3, 2 * 86_400
_DAY_ENTRIES, _DAY_SECONDS = 300, 86_400


class Feed(NamedTuple):
    path: str
    # What it is about. Nothing, for the feed of everything.
    subject: str
    page: str


class Post(NamedTuple):
    id: str
    title: str
    time: datetime
    page: str
    markup: str


def parts(index: Index, watches: list[Profile], base: str) -> Iterator[Part]:
    yield _part(index, base, Feed(urls.FEED, "", urls.HOME), watches, _ENTRIES)
    tags: dict[str, list[Profile]] = {}
    people: dict[str, list[Profile]] = {}
    for watch in watches:
        yield _part(index, base, _of_watch(watch), [watch], ENTRIES_OF_A_WATCH)
        for groups, names in ((tags, watch.tags), (people, watch.people)):
            for name in names:
                groups.setdefault(name, []).append(watch)
    by_tag = [(Feed(urls.tag_feed(tag), tag, urls.WATCHES), group) for tag, group in sorted(tags.items())]
    by_person = [(Feed(urls.person_feed(name), name, urls.WATCHES), group) for name, group in sorted(people.items())]
    for feed, group in by_tag + by_person:
        yield _part(index, base, feed, group, _ENTRIES)
    lists = [[(feed, len(group)) for feed, group in each] for each in (by_tag, by_person)]
    each_watch = [_of_watch(watch) for watch in watches if watch.state != "removed"]
    sections = [feed for watch in watches for feed in of_sections(watch)]
    pages = (
        Page(urls.FEEDS, _feeds_page, (*lists, sections)),
        Page(urls.OPML, _opml, (base, *lists, each_watch + sections)),
    )
    yield Part("feed lists", None, lambda: pages)


def of_sections(watch: Profile) -> list[Feed]:
    """For each section of a crawl, and last for the pages in none."""
    if not watch.crawl:
        return []
    rest = "In no section" if watch.crawl.sections else "Audit"
    return [
        Feed(
            urls.section_page(watch.id, name, "xml"),
            f"{name or rest} · {watch.title}",
            urls.section_page(watch.id, name),
        )
        for name in (*(section.name for section in watch.crawl.sections), None)
    ]


def _of_watch(watch: Profile) -> Feed:
    return Feed(urls.watch_feed(watch.id), watch.title, urls.watch_page(watch.id))


def _part(index: Index, base: str, feed: Feed, watches: list[Profile], least: int) -> Part:
    origin = index.status.origin

    def pages() -> Iterator[Page]:
        titles = {watch.id: watch.own_title for watch in watches if watch.own_title}
        news = index.news([watch.id for watch in watches] if feed.subject else None)
        found = index.with_markup(latest(news, least))
        yield Page(
            feed.path, atom, (base, origin, feed, [_post(titled(item, titles), markup) for item, markup in found])
        )

    key = base, origin, feed, [(watch.id, watch.own_title, index.cards[watch.id].news) for watch in watches]
    return Part(f"feed {feed.path}", key, pages)


def _post(item: Item, markup: str) -> Post:
    title = f"{item.title}: {item.summary}"
    return Post(urls.permanent_id(item.watch_id, item.name), title, item.time, urls.change_page(item), markup)


def latest(news: Iterable[tuple[int, int]], least: int) -> list[int]:
    """Given each entry's number and time, newest first, the numbers of those that a feed holds."""
    rows: list[int] = []
    runs: list[int] = []
    for row, time in news:
        runs += [time] if time not in runs[-1:] else []
        age = runs[0] - time
        is_fresh = (len(runs) <= _RUNS and age <= _RUNS_SECONDS) or (len(rows) < _DAY_ENTRIES and age <= _DAY_SECONDS)
        if len(rows) >= least and not is_fresh:
            break
        rows.append(row)
    return rows


def atom(site: Site, path: str, base: str, origin: str, about: Feed, posts: list[Post]) -> bytes:
    from feedgen.feed import FeedGenerator

    feed = FeedGenerator()
    feed.id(urls.permanent_id("feed", origin, *([path] if about.subject else [])))
    feed.title(f"{about.subject} · {site.title}" if about.subject else site.title)
    feed.generator("watcher")
    feed.author(name=site.title)
    feed.link([{"href": base + path, "rel": "self"}, {"href": base + about.page, "rel": "alternate"}])
    feed.updated(posts[0].time if posts else time_of(origin) if origin else datetime.fromtimestamp(0, UTC))
    for post in posts:
        entry = feed.add_entry(order="append")
        entry.id(post.id)
        entry.title(post.title)
        entry.updated(post.time)
        entry.link(href=base + post.page)
        entry.content(post.markup, type="html")
    return bytes(feed.atom_str(pretty=True))


def _feeds_page(
    site: Site, path: str, tags: list[tuple[Feed, int]], people: list[tuple[Feed, int]], sections: list[Feed]
) -> bytes:
    return site.html(path, "feeds.html", tags=tags, people=people, sections=sections)


def _opml(
    site: Site, path: str, base: str, tags: list[tuple[Feed, int]], people: list[tuple[Feed, int]], watches: list[Feed]
) -> bytes:
    groups = {"Tags": [feed for feed, _ in tags], "People": [feed for feed, _ in people], "Watches": watches}
    return site.html(path, "opml.xml", base=base, groups=groups)
