"""Alerts as issues and comments. Each bears a mark, so that a run that broke off repeats none of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from watcher.archive.state import Notice
from watcher.config.model import Watch
from watcher.github.alerts import Logins
from watcher.github.api import BOT, Api, ApiError, is_ours
from watcher.github.markdown import block, code, fitted, link, mark_of, marked
from watcher.notify.audits import AuditItem
from watcher.notify.report import Item, Report
from watcher.text import one_line

# Of changes and of failures, in one run. The rest share a comment, which keeps a run far below 500 writes an hour.
MOST_WATCHES = 25
# GitHub notifies nobody beyond this many mentions in one comment.
_MOST_MENTIONS = 50
_ISSUES_ARE_OFF = 410
_MOST_DIFFS = 5


def announce(report: Report, readers: Logins, carers: Logins) -> None:
    """Raises `ApiError`. `readers` and `carers` say, by watch, whom to mention for changes and for failures."""
    board = _Board()
    try:
        board.tell_changes(report.items, report.frequency, readers)
        board.tell_faults(report.audits, report.frequency, readers)
        board.tell_health(report.notices, carers)
        board.tell_the_rest()
    except ApiError as error:
        if error.status != _ISSUES_ARE_OFF:
            raise
        if report.items or report.audits or any(carers[watch.id] for watch, _ in report.notices):
            raise ApiError("this repository's issues are off. Turn them on in its settings.") from None


class _Board:
    def __init__(self) -> None:
        self._api = Api()
        self._rest: list[str] = []
        self._rest_logins: list[str] = []

    @cached_property
    def _issues(self) -> dict[str, dict[str, Any]]:
        issues = self._api.each("issues", creator=BOT, state="all", direction="asc")
        return {mark_of(issue["body"]): issue for issue in issues if is_ours(issue)}

    def tell_changes(self, items: Sequence[Item], frequency: str, readers: Logins) -> None:
        for position, news in enumerate(self._untold(items, frequency)):
            newest, watch = news[-1], news[-1].watch
            if position >= MOST_WATCHES:
                self._leave_over(_headline(newest), readers[watch.id])
                continue
            intro = f"Each change to {_named(watch)} is posted here. Subscribe to this issue to hear of them."
            issue = self._issue(f"changes {watch.id}", f"Changes: {watch.id}", intro)
            text = fitted([_described(item) for item in reversed(news)], 50_000)
            self._comment(issue, text, readers[watch.id], _told(newest, frequency))

    def tell_faults(self, audits: Sequence[AuditItem], frequency: str, readers: Logins) -> None:
        marks = self._marks_since(audits)
        untold = [audit for audit in audits if _told(audit, f"faults {frequency}") not in marks]
        for position, audit in enumerate(untold):
            name = audit.topic.name
            headline = f"{code(audit.title, 120)}: {code(audit.summary)}"
            headline += f" {link('All findings', audit.link)}" if audit.link.startswith("http") else ""
            if position >= MOST_WATCHES:
                self._leave_over(headline, readers[name])
                continue
            intro = f"Newly broken and newly fixed items of {code(name)} are posted here."
            issue = self._issue(f"faults {name}", f"Faults: {name}", intro)
            lines = audit.unified().partition("\n@@")[2]
            text = f"{headline}\n\n{block(f'@@{lines}', 'diff')}" if lines else headline
            self._comment(issue, text, readers[name], _told(audit, f"faults {frequency}"))

    def tell_health(self, notices: Sequence[tuple[Watch, Notice]], carers: Logins) -> None:
        opened = 0
        # Of a failure that has ended before anyone heard of it, only the end is news.
        for watch, notice in {(watch.id, notice.since): (watch, notice) for watch, notice in notices}.values():
            mark, logins = f"failing {watch.id} {notice.since:%Y%m%dT%H%M%S}", carers[watch.id]
            issue = self._issues.get(mark)
            if notice.kind == "failing" and not issue:
                if opened < MOST_WATCHES:
                    closing = "The last good snapshot stays. This issue closes when the page can be read again."
                    text = f"{_failure(watch, notice)}\n\n{closing}\n\n{_mentions(logins)}"
                    self._issue(mark, f"Failing: {watch.id}", text)
                    opened += 1
                else:
                    self._leave_over(_failure(watch, notice), logins)
            elif notice.kind == "recovered":
                text = f"{_named(watch)} can be read again."
                if issue and issue["state"] == "open":
                    self._comment(issue, text, logins)
                    self._api.patch(f"issues/{issue['number']}", state="closed", state_reason="completed")
                elif not issue:
                    self._leave_over(text, logins)

    def tell_the_rest(self) -> None:
        if self._rest:
            intro = "When a run has more news than it may post watch by watch, the rest is listed here."
            text = fitted([f"- {line}" for line in self._rest], 50_000, "\n")
            self._comment(self._issue("rest", "More changes and failures", intro), text, self._rest_logins)

    def _untold(self, items: Sequence[Item], frequency: str) -> list[list[Item]]:
        """Each watch's items since its last comment. Watches with only a first snapshot to show come last."""
        marks = self._marks_since(items)
        by_watch: dict[str, list[Item]] = {}
        for item in items:
            earlier = by_watch.get(item.watch.id, [])
            by_watch[item.watch.id] = [] if _told(item, frequency) in marks else [*earlier, item]
        return sorted(filter(None, by_watch.values()), key=lambda news: news[-1].change.event == "new")

    def _marks_since(self, items: Sequence[Item | AuditItem]) -> set[str]:
        if not items:
            return set()
        since = min(item.change.time for item in items)
        comments = self._api.each("issues/comments", since=f"{since:%Y-%m-%dT00:00:00Z}")
        return {mark_of(comment["body"]) for comment in comments if is_ours(comment)}

    def _leave_over(self, line: str, logins: Sequence[str]) -> None:
        self._rest.append(line)
        self._rest_logins += [login for login in logins if login not in self._rest_logins]

    def _issue(self, mark: str, title: str, text: str) -> dict[str, Any]:
        if mark not in self._issues:
            self._issues[mark] = self._api.post("issues", title=one_line(title, 250), body=marked(mark, text))
        return self._issues[mark]

    def _comment(self, issue: dict[str, Any], text: str, logins: Sequence[str], mark: str = "note") -> None:
        path = f"issues/{issue['number']}/comments"
        self._api.post(path, body=marked(mark, f"{text}\n\n{_mentions(logins)}"))
        for start in range(_MOST_MENTIONS, len(logins), _MOST_MENTIONS):
            self._api.post(path, body=f"The comment above is also for {_mentions(logins[start:])}")


def _told(item: Item | AuditItem, kind: str) -> str:
    return f"told {kind} {item.topic.name} {item.change.name}"


def _mentions(logins: Sequence[str]) -> str:
    return " ".join(f"@{login}" for login in logins[:_MOST_MENTIONS])


def _named(watch: Watch) -> str:
    return link(code(watch.id), watch.shown_url) if watch.url.startswith("http") else code(watch.id)


def _failure(watch: Watch, notice: Notice) -> str:
    cause = f"{code(notice.failure.cause)} {code(notice.failure.advice)}" if notice.failure else ""
    return f"{_named(watch)} has failed since {notice.since:%Y-%m-%d %H:%M} UTC: {cause}".rstrip()


def _headline(item: Item) -> str:
    links = " · ".join(link(label, url) for label, url in item.links.items() if url.startswith("http"))
    return f"{code(item.title, 120)}: {code(item.summary)} {links}"


def _described(item: Item) -> str:
    texts = [_headline(item)]
    for part in item.parts[:_MOST_DIFFS]:
        if part.folder:
            texts.append(f"{part.outcome.capitalize()}: {code(part.title)}")
        if hunks := part.diff.unified("page").partition("\n@@")[2]:
            texts.append(block(f"@@{hunks}", "diff"))
    if len(item.parts) > _MOST_DIFFS:
        texts.append(f"… and {len(item.parts) - _MOST_DIFFS:,} more.")
    return "\n\n".join(texts)
