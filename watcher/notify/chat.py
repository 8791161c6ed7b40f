"""A report as one chat message, through Apprise."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack

from watcher.config.secrets import expand
from watcher.errors import WatcherError
from watcher.notify import wording
from watcher.notify.addresses import masked
from watcher.notify.audits import AuditItem
from watcher.notify.excerpt import excerpt
from watcher.notify.report import Item, Report
from watcher.text import one_line, plural, printable

# In bytes. A service may take more, but nobody reads more in a chat.
_LONGEST = 3_500
_TIMEOUT = 60
_DETAIL = (12, 3, 0)
# What starts a mention or a disguised link: @everyone, <!channel>, <@U123>, <at>, [words](address).
_LIVE = re.compile(r"(?<=@)(?=\S)|(?<=<)(?=\S)|(?<=\])(?=\()")


def send_chat(url: str, report: Report) -> None:
    title = wording.subject(report)
    post(url, title, [list(_entries(report, lines)) for lines in _DETAIL])


def post(url: str, title: str, drafts: list[list[str]]) -> None:
    """Send the first draft that fits the service, or as much of the last as does. A draft is a list of entries."""
    try:
        import apprise
    except ImportError:
        advice = "Install watcher with its `chat` extra, as in `pip install '.[chat]'`."
        raise WatcherError(f"channels need Apprise. {advice}") from None
    # Their warnings quote the URL, which is a secret.
    for name in ("apprise", "slixmpp", "asyncio"):
        logging.getLogger(name).addHandler(logging.NullHandler())
    services = apprise.Apprise()
    if not services.add(expand(url)):
        raise WatcherError("Apprise cannot use this URL. Check it with `apprise --dry-run -vv -b test URL`.")
    longest = min(_LONGEST, *(service.body_maxlen - service.overflow_buffer for service in services))
    title = _cut(_inert(title), min(longest // 3, *(service.title_maxlen or longest for service in services)))
    # Some services count the title as part of the text.
    body = _fitted(drafts, longest - len(title.encode()) - 10)
    with ExitStack() as stack:
        if any(service.service_name == "XMPP" and service.enabled for service in services):
            from watcher.notify.xmpp import requiring_session

            stack.enter_context(requiring_session())
        result = services.notify(body, title, body_format=apprise.NotifyFormat.TEXT, timeout=_TIMEOUT)
    with result:
        if not result:
            status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
            cause = f"it answered {status[1]}" if status else "it was out of reach, or refused"
            raise WatcherError(f"the service did not take it ({cause}).")


def _entries(report: Report, lines: int) -> Iterator[str]:
    for trouble in wording.troubles(report):
        causes = [f"{wording.name_of(watch)}: {cause}" for watch, cause in trouble.watches[:3] if cause]
        yield _inert("\n".join([trouble.heading, trouble.advice, *causes]))
    for entry in report.suspensions:
        yield _inert(f"Suspended {masked(entry.address)}: {entry.reason}")
    for audit in report.audits:
        yield _entry(_fault_lines(audit, lines), audit.link if audit.link.startswith("http") else "")
    for item in sorted(report.items, key=lambda each: each.change.event == "new")[:50]:
        link = item.diff_link if item.diff_link.startswith("http") else item.links.get("Page", "")
        yield _entry(_lines(item, lines), link)
    yield from [""] * (len(report.items) - 50)


def _entry(lines: Iterator[str], link: str) -> str:
    return _inert("\n".join([*lines, link.replace("@", "%40")] if link else lines))


def _fault_lines(audit: AuditItem, most: int) -> Iterator[str]:
    yield f"{audit.title}: {audit.summary}"
    for heading, faults in audit.lists.items() if most else ():
        yield f"{heading}:"
        for fault in faults[:most]:
            first, *others = fault.findings
            where = first.page + (f" and {plural(len(others), 'more page')}" if others else "")
            yield one_line(f"• {fault.label}: {fault.subject} on {where}", 600)
        yield from [f"… and {plural(len(faults) - most, 'more fault')}"] * (len(faults) > most)


def _lines(item: Item, most: int) -> Iterator[str]:
    yield f"Now watching {item.title}" if item.change.event == "new" else f"{item.title}: {item.summary}"
    for part in item.parts[: most // 3]:
        if part.folder:
            yield f"{part.outcome.capitalize()}: {part.title}"
        if not part.is_undone:
            shown = excerpt(part.diff, max(1, most // len(item.parts)), context=0)
            yield from (one_line(line.plain, 400) for line in shown.lines if line.op != "section")
            yield from [f"… {shown.rest}"] * bool(shown.rest)


def _fitted(drafts: list[list[str]], room: int) -> str:
    for entries in drafts:
        if all(entries) and len((text := "\n\n".join(entries)).encode()) <= room:
            return text
    entries = drafts[-1]
    for count in range(sum(map(bool, entries)), 0, -1):
        rest = f"\n\n… and {len(entries) - count:,} more" if count < len(entries) else ""
        if len((text := "\n\n".join(entries[:count]) + rest).encode()) <= room:
            return text
    return _cut(entries[0], room - len(rest.encode())) + rest


def _inert(text: str) -> str:
    return _LIVE.sub("\u200b", printable(text))


def _cut(text: str, size: int) -> str:
    data = text.encode()
    return text if len(data) <= size else data[: max(size - 3, 0)].decode(errors="ignore") + "…"
