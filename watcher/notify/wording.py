"""The words that mail and chat share: a report's subject, and its notices grouped by cause."""

import re
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from watcher.archive.state import Notice
from watcher.config.model import Watch
from watcher.notify.audits import AuditItem, counted
from watcher.notify.report import CHANGED_BACK, Item, Report
from watcher.notify.schedule import IN_WORDS, Frequency
from watcher.text import one_line, plural

_SUBJECT = 115


class Trouble(NamedTuple):
    """Watches that began to fail for one kind of reason, or that work again."""

    kind: str
    heading: str
    advice: str
    # Each watch with its cause, unless the heading gives that.
    watches: list[tuple[Watch, str]]


def moment(time: datetime, zone: ZoneInfo) -> str:
    local = time.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def name_of(watch: Watch) -> str:
    return one_line(watch.title or watch.id, 80)


def what_happened(item: Item) -> str:
    """Such as "Changed 3 times, last on Mon 4 Jan 2027, 09:00 CET"."""
    when = moment(item.change.time, item.catalogue.config.zone)
    if item.change.event != "changed" or not item.change.files:
        return f"{item.summary[:1].upper()}{item.summary[1:]} · {when}"
    if len(item.parts) == 1 and item.page and item.page.outcome == CHANGED_BACK:
        return f"Changed and changed back · {plural(len(item.changes), 'change')}, the last on {when}"
    return f"Changed · {when}" if len(item.changes) == 1 else f"Changed {len(item.changes):,} times · last on {when}"


def what_was_found(audit: AuditItem) -> str:
    return f"{audit.summary[:1].upper()}{audit.summary[1:]} · {moment(audit.change.time, audit.catalogue.config.zone)}"


def troubles(report: Report) -> list[Trouble]:
    # When a failure and its end are both owed, as after a time with no network, only the end is news.
    latest = {notice.watch_id: (watch, notice) for watch, notice in report.notices}
    groups: dict[tuple[object, ...], list[tuple[Watch, Notice]]] = {}
    for watch, notice in latest.values():
        failure = notice.failure if notice.kind == "failing" else None
        alike = (failure.kind, failure.status, failure.advice) if failure else ()
        groups.setdefault((notice.kind, *alike), []).append((watch, notice))
    found = (_trouble(group, report.config.zone) for group in groups.values())
    return sorted(found, key=lambda trouble: (trouble.kind, -len(trouble.watches)))


def _trouble(group: list[tuple[Watch, Notice]], zone: ZoneInfo) -> Trouble:
    watch, first = group[0]
    causes = [one_line(notice.failure.cause, 200) if notice.failure else "" for _, notice in group]
    shared = causes[0] if len(set(causes)) == 1 else ""
    since = moment(min(notice.since for _, notice in group), zone)
    heading = f"{first.kind.capitalize()}: {name_of(watch) if len(group) == 1 else plural(len(group), 'watch')}"
    cause = f": {shared.rstrip('.')}." if shared else "."
    if first.kind == "failing":
        advice = f"Since {since}{cause} {first.failure.advice if first.failure else ''}"
    else:
        advice = f"Failed from {since} to {moment(max(notice.time for _, notice in group), zone)}{cause}"
    watches = [(each, "" if shared else cause) for (each, _), cause in zip(group, causes, strict=True)]
    return Trouble(first.kind, heading, one_line(advice, 600), watches)


def subject(report: Report) -> str:
    news = [item for item in report.items if item.change.event != "new"]
    found = troubles(report)
    failing = sum(len(trouble.watches) for trouble in found if trouble.kind == "failing")
    if news or report.audits:
        asides = [_faults_in(report.audits) if news else "", f"{failing:,} failing" if failing else ""]
        also = f" ({', '.join(filter(None, asides))})" if any(asides) else ""
        main = _of_changes(news, report.frequency) if news else _of_audits(report.audits, report.frequency)
        return one_line(main, _SUBJECT - len(also)) + also
    if found:
        alike = [watch for trouble in found if trouble.kind == found[0].kind for watch, _ in trouble.watches]
        named = name_of(alike[0]) if len(alike) == 1 else plural(len(alike), "watch")
        return f"{found[0].kind.capitalize()}: {named}"
    if report.suspensions:
        return f"Suspended: {plural(len(report.suspensions), 'address')} that mail cannot reach"
    watched = report.items[0].title if len(report.items) == 1 else plural(len(report.items), "page")
    return one_line(f"Now watching {watched}", _SUBJECT)


def _of_changes(items: list[Item], frequency: Frequency) -> str:
    digest = _digest(frequency)
    by_topic = list({item.topic.name: item for item in items}.values())
    if len(by_topic) > 1:
        pages = plural(len(by_topic), "section" if all(item.topic.section for item in items) else "page")
        titles = ", ".join(_short_title(item, 35) for item in by_topic[:8])
        return f"{digest} ({pages}): {titles}" if digest else f"{pages} changed: {titles}"
    before = f"{digest}: " if digest else ""
    after = f"{f' ({len(items):,} updates)' if len(items) > 1 else ''}: {items[-1].summary}"
    return before + _short_title(items[-1], min(50, max(25, _SUBJECT - len(before + after)))) + after


def _of_audits(audits: list[AuditItem], frequency: Frequency) -> str:
    if len(audits) == 1:
        pieces = [_short_title(audits[0], 50), audits[0].summary]
    else:
        pieces = [_faults_in(audits) or "First crawl", ", ".join(_short_title(audit, 35) for audit in audits[:8])]
    return ": ".join(filter(None, [_digest(frequency), *pieces]))


def _faults_in(audits: list[AuditItem]) -> str:
    news = [audit.news for audit in audits if not audit.news.first]
    return counted(sum(len(each.broken) for each in news), sum(len(each.fixed) for each in news))


def _digest(frequency: Frequency) -> str:
    return "" if frequency == "each" else IN_WORDS[frequency].capitalize()


def _short_title(item: Item | AuditItem, limit: int) -> str:
    """A page without a title goes by its URL."""
    return one_line(re.sub(r"^https?://(www\.)?", "", item.title), limit)
