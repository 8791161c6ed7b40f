"""A section's feed: its pages' changes, and the faults that came and went."""

from collections import Counter
from collections.abc import Iterator
from html import escape

from watcher.archive.commits import time_of
from watcher.crawl.findings import Finding
from watcher.publish import urls
from watcher.publish.audit.report import Event, by_subject
from watcher.publish.change_pages import sheet_of
from watcher.publish.context import web_link
from watcher.publish.feeds import ENTRIES_OF_A_WATCH, Feed, Post, atom, latest
from watcher.publish.output import Page
from watcher.publish.records import PageNews
from watcher.text import one_line, plural

_PAGES, _DIFFS, _FAULTS, _PLACES = 30, 8, 30, 5


def page(feed: Feed, watch_id: str, events: list[Event], base: str, origin: str) -> Page:
    times = sorted(((int(time_of(event.name).timestamp()), at) for at, event in enumerate(events)), reverse=True)
    chosen = latest(((at, time) for time, at in times), ENTRIES_OF_A_WATCH)
    return Page(feed.path, atom, (base, origin, feed, [_post(feed, watch_id, events[at], base) for at in chosen]))


def _post(feed: Feed, watch_id: str, event: Event, base: str) -> Post:
    def link(page: PageNews) -> str:
        return f"{urls.named_change(watch_id, event.name, sheet_of(page.position))}#{urls.document_anchor(page.folder)}"

    lists = {"newly broken": event.broken, "fixed": event.fixed}
    told = [f"{plural(count, 'page')} {verb}" for verb, count in Counter(page.verb for page in event.pages).items()]
    told += [f"{len(findings):,} {words}" for words, findings in lists.items() if findings]
    if event.first_faults is not None:
        told.append(
            f"the first crawl found {plural(event.first_faults, 'fault') if event.first_faults else 'no faults'}"
        )
    summary = ", ".join(told)
    markup = [line for words, findings in lists.items() if findings for line in _faults(words, findings)]
    for at, edited in enumerate(event.pages[:_PAGES]):
        markup.append(f'<h3>{edited.verb.capitalize()}: <a href="{escape(base + link(edited))}">')
        markup.append(f"{escape(edited.title)}</a></h3>{edited.markup if at < _DIFFS else ''}")
    markup += [f"<p>In all, {summary}.</p>"] if event.pages[_PAGES:] else []
    return Post(
        id=urls.permanent_id(feed.path, event.name),
        title=f"{feed.subject}: {summary}",
        time=time_of(event.name),
        page=link(event.pages[0]) if event.pages and not (event.broken or event.fixed) else feed.page,
        markup="".join(markup) or f"<p>{summary.capitalize()}.</p>",
    )


def _faults(words: str, findings: list[Finding]) -> Iterator[str]:
    """Plain elements, since feed readers drop styles."""
    groups = by_subject(findings)
    yield f"<h3>{words.capitalize()}</h3>"
    for group in groups[:_FAULTS]:
        first = group[0]
        yield f"<p>{first.kind.capitalize()} {first.what}: <code>{escape(one_line(first.subject, 300))}</code></p><ul>"
        for each in group[:_PLACES]:
            notes = filter(None, [one_line(each.detail, 200), each.text and f"“{one_line(each.text)}”"])
            yield f"<li>{', '.join([str(web_link(each.page)), *map(escape, notes)])}</li>"
        yield f"<li>and {plural(len(group) - _PLACES, 'more page')}</li></ul>" if group[_PLACES:] else "</ul>"
    if groups[_FAULTS:]:
        yield f"<p>And {sum(map(len, groups[_FAULTS:])):,} more.</p>"
