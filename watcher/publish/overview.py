"""The pages about all watches: recent changes, months, and the same for scripts."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from watcher.archive.commits import time_of
from watcher.archive.state import State
from watcher.publish import urls, watch_list
from watcher.publish.context import Site
from watcher.publish.index import Index
from watcher.publish.output import Page, Part, fingerprint
from watcher.publish.profiles import Profile
from watcher.publish.records import Item
from watcher.publish.schedule import Runs, runs_of

_RECENT = 100
_MONTH_SHEET = 200


class MonthLink(NamedTuple):
    name: str
    news: int
    sheets: int


def parts(index: Index, watches: list[Profile], state: State) -> Iterator[Part]:
    titles = {watch.id: watch.own_title for watch in watches if watch.own_title}
    months = [
        MonthLink(name, month.news, -(-month.news // _MONTH_SHEET))
        for name, month in sorted(index.status.months.items(), reverse=True)
    ]
    yield Part("overview", None, partial(_pages, index, watches, state, months, titles))
    titles_key = fingerprint(titles)
    for name, news, sheets in months:
        for sheet in range(sheets):
            key = titles_key, index.status.months[name].reorderings, min(news - sheet * _MONTH_SHEET, _MONTH_SHEET + 1)
            yield Part(f"month {name} {sheet}", key, partial(_month, index, titles, name, sheet, sheet + 1 < sheets))


def titled(item: Item, titles: dict[str, str]) -> Item:
    return replace(item, title=titles[item.watch_id]) if item.watch_id in titles else item


def _pages(
    index: Index, watches: list[Profile], state: State, months: list[MonthLink], titles: dict[str, str]
) -> Iterator[Page]:
    runs, recent = runs_of(state), [titled(item, titles) for item in index.recent(_RECENT)]
    states = Counter(watch.state for watch in watches)
    tags = sorted(Counter(tag for watch in watches for tag in watch.tags).items(), key=lambda pair: (-pair[1], pair))
    yield Page(urls.HOME, _home, (recent, months, runs, states, tags))
    yield watch_list.page(watches, index.cards, state, runs)
    facts = [(watch, index.cards[watch.id].changes, index.cards[watch.id].last_changed) for watch in watches]
    yield Page(urls.JSON, _json_index, (facts, recent, months))


def _month(index: Index, titles: dict[str, str], name: str, sheet: int, has_newer: bool) -> Iterator[Page]:
    items = [titled(item, titles) for item in reversed(index.of_month(name, sheet * _MONTH_SHEET, _MONTH_SHEET))]
    yield Page(urls.month_page(name, sheet), _month_page, (name, items, sheet, has_newer))
    yield Page(urls.month_page(name, sheet, "json"), _month_json, (items,))


def _by_day(site: Site, items: list[Item]) -> list[tuple[str, list[Item], list[Item]]]:
    """Each day with its changes, and apart from those its first snapshots."""
    days = ((day, list(group)) for day, group in groupby(items, key=lambda item: site.day(item.time)))
    return [
        (day, [item for item in found if not item.is_first], [item for item in reversed(found) if item.is_first])
        for day, found in days
    ]


def _home(
    site: Site,
    path: str,
    items: list[Item],
    months: list[MonthLink],
    runs: Runs,
    states: dict[str, int],
    tags: list[tuple[str, int]],
) -> bytes:
    older = None
    passed = len(items)
    for month in months:
        if passed < month.news:
            older = urls.month_page(month.name, (month.news - passed - 1) // _MONTH_SHEET)
            break
        passed -= month.news
    values = {"months": months, "runs": runs, "states": states, "tags": tags, "older": older}
    return site.html(path, "home.html", days=_by_day(site, items), **values)


def _month_page(site: Site, path: str, name: str, items: list[Item], sheet: int, has_newer: bool) -> bytes:
    return site.html(path, "month.html", month=name, days=_by_day(site, items), sheet=sheet, has_newer=has_newer)


def _json_index(
    site: Site, path: str, facts: list[tuple[Profile, int, str]], recent: list[Item], months: list[MonthLink]
) -> bytes:
    watches = [
        {key: getattr(watch, key) for key in ("id", "title", "url", "note", "tags", "people", "state")}
        | {"changes": changes, "last_changed": time_of(last) if last else None}
        | {"page": urls.watch_page(watch.id), "feed": urls.watch_feed(watch.id)}
        for watch, changes, last in facts
    ]
    files = [urls.month_page(name, sheet, "json") for name, _, sheets in months for sheet in reversed(range(sheets))]
    return _json(title=site.title, watches=watches, changes=list(map(_for_scripts, recent)), all_changes=files)


def _month_json(site: Site, path: str, items: list[Item]) -> bytes:
    return _json(changes=list(map(_for_scripts, items)))


def _for_scripts(item: Item) -> dict[str, object]:
    facts = {"name": item.name, "watch": item.watch_id, "time": item.time, "event": item.event, "title": item.title}
    words = {"summary": item.summary, "words_added": item.added, "words_removed": item.removed}
    return facts | words | {"page": urls.change_page(item)}


def _json(**fields: object) -> bytes:
    return json.encode({"generator": "watcher", "format": 1} | fields) + b"\n"
