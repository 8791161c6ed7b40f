"""The list of all watches. Every run rewrites it, so its rows are made without a template."""

from datetime import datetime
from functools import cache
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from watcher.archive.commits import time_of
from watcher.archive.state import State, WatchState
from watcher.publish import urls
from watcher.publish.chronicle import ACTIVE_WEEKS
from watcher.publish.context import Site, short_url
from watcher.publish.output import Page
from watcher.publish.profiles import STATES, Profile
from watcher.publish.records import Card, week_of
from watcher.publish.schedule import Runs
from watcher.text import plural

# By the bit length of a week's count of changes.
_BAR_HEIGHTS = (0, 6, 9, 12, 14, 16)


class _Row(NamedTuple):
    watch: Profile
    checked: datetime | None
    failing_since: datetime | None
    last_changed: str
    activity: dict[int, int]


def page(watches: list[Profile], cards: dict[str, Card], state: State, runs: Runs) -> Page:
    rows, unchecked = [], WatchState()
    for watch in watches:
        card, known = cards[watch.id], state.watches.get(watch.id, unchecked)
        rows.append(_Row(watch, known.checked, known.failing_since, card.last_changed, card.activity))
    return Page(urls.WATCHES, _list, (rows, runs))


def _list(site: Site, path: str, rows: list[_Row], runs: Runs) -> bytes:
    this_week = week_of(runs.last) if runs.last else max((week for row in rows for week in row.activity), default=0)

    @cache
    def when(time: datetime | None, style: str) -> str:
        return str(site.moment(time, style)) if time else "never"

    def markup(row: _Row) -> str:
        watch = row.watch
        facts = {
            "state": watch.state,
            "tag": ",".join(watch.tags),
            "person": ",".join(watch.people),
            "note": watch.note,
        }
        data = "".join(f' data-{name}="{escape(value)}"' for name, value in facts.items() if value)
        tags = "".join(f' <span class="tag">{escape(tag)}</span>' for tag in watch.tags)
        since = f" since {when(row.failing_since, 'day')}" if row.failing_since else ""
        cause = f"<small>{escape(watch.cause)}{since}</small>" if watch.cause else ""
        checked = "–" if watch.state == "removed" else when(row.checked, "both")
        return (
            f'<tr{data}><td><a class="title" href="{urls.watch_page(watch.id)}"><bdi>{escape(watch.title)}</bdi></a>'
            f"{tags}<small>{escape(short_url(watch.url)) or 'command'}</small>"
            f'<td><span class="state {watch.state}">{STATES[watch.state]}</span>{cause}'
            f"<td>{checked}<td>{when(time_of(row.last_changed) if row.last_changed else None, 'day')}"
            f"<td>{_sparkline(row.activity, this_week)}"
        )

    choices = {
        "state": sorted({row.watch.state for row in rows}),
        "tag": sorted({tag for row in rows for tag in row.watch.tags}),
        "person": sorted({name for row in rows for name in row.watch.people}),
    }
    body = Markup("\n".join(map(markup, rows)))
    return site.html(path, "watches.html", rows=body, runs=runs, choices=choices, weeks=ACTIVE_WEEKS)


def _sparkline(activity: dict[int, int], this_week: int) -> str:
    first = this_week - ACTIVE_WEEKS + 1
    counts = {week - first: count for week, count in activity.items() if first <= week <= this_week}
    bars = "".join(f"M{4 * at + 2} 18v-{_BAR_HEIGHTS[min(count.bit_length(), 5)]}" for at, count in counts.items())
    label = plural(sum(counts.values()), "change")
    return f'<svg role="img" aria-label="{label}"><path d="{bars}"/></svg>'
