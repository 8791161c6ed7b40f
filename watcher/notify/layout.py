"""Fits a report into a mail. Each block is rendered once, however many recipients it goes to."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from watcher.notify import wording
from watcher.notify.audits import AuditItem
from watcher.notify.excerpt import Excerpt, excerpt
from watcher.notify.mime import Block
from watcher.notify.report import CREATED, REMOVED, Item, Part, Report
from watcher.templating import templates
from watcher.text import plural

# How many changed lines an item shows: the most of these that fits its share of the mail.
_DETAIL = (120, 40, 12, 4)
_SMALLEST_SHARE = 4_500
# With more items than this, the mail is a list without diffs.
_MOST_WITH_DIFFS = 60
_OPENING_LINES = 3
_WATCHES_LISTED = 15
# How many faults each list of an audit shows, and how many pages each fault: the most of these that fits.
_FAULT_DETAIL = ((100, 10), (100, 3), (40, 3), (12, 2), (4, 1), (0, 0))
# For the headings and the counts of what is left out.
_RESERVE = 2_000


class Shown(NamedTuple):
    part: Part
    excerpt: Excerpt | None


def block(name: str, **values: Any) -> Block:
    """The macro of this name in both of the mail's templates."""
    modules = (templates(__package__).get_template(f"mail.{kind}").module for kind in ("txt", "html"))
    return Block.of(*(str(getattr(module, name)(**values)) for module in modules))


class Layout:
    def __init__(self, site: str) -> None:
        self._site = site
        self._brief = cache(_brief)
        self._full = cache(_full)
        self._audit = cache(_audit)
        self._heading = cache(lambda text: block("heading", text=text))

    def blocks(self, report: Report, room: int) -> list[Block]:
        """Together they take at most `room` bytes."""
        found = wording.troubles(report)
        notices = [block("trouble", trouble=trouble, most=_WATCHES_LISTED) for trouble in found[:_WATCHES_LISTED]]
        if report.suspensions:
            notices.insert(0, block("suspensions", entries=report.suspensions, most=_WATCHES_LISTED))
        notices = _fitting(notices, room // 3)
        room -= _RESERVE + sum(each.size for each in notices)
        if rest := len(found) + bool(report.suspensions) - len(notices):
            notices.append(block("left_out", count=plural(rest, "more cause"), site="", command="watcher list"))
        audits = self._audits(report.audits, room // 2 if report.items else room)
        room -= sum(each.size for each in audits)
        if rest := len(report.audits) - len(audits):
            audits.append(block("left_out", count=plural(rest, "more section"), site=self._site, command="watcher log"))
        ordered = sorted(report.items, key=lambda item: item.change.event == "new")
        is_long = len(ordered) > _MOST_WITH_DIFFS
        briefs = _fitting((self._brief(item, is_long) for item in ordered), room)
        room -= sum(each.size for each in briefs)
        news = [item for item in ordered if item.change.event != "new"]
        detailed = self._detailed(dict(zip(news, briefs, strict=False)), room) if len(news) <= _MOST_WITH_DIFFS else {}
        blocks = [*notices, *audits, *detailed.values()]
        changed, created = (
            [
                each
                for item, each in zip(ordered, briefs, strict=False)
                if item not in detailed and is_new == (item.change.event == "new")
            ]
            for is_new in (False, True)
        )
        if changed:
            blocks += [self._heading("Also changed" if detailed else plural(len(news), "update")), *changed]
        if created:
            blocks += [self._heading("Now watching"), *created]
        if rest := len(ordered) - len(briefs):
            blocks.append(block("left_out", count=f"{rest:,} more", site=self._site, command="watcher log"))
        return blocks

    def _audits(self, audits: list[AuditItem], room: int) -> list[Block]:
        def fitted(audit: AuditItem) -> Block:
            drafts = (self._audit(audit, *detail) for detail in _FAULT_DETAIL)
            return next((each for each in drafts if each.size <= room // len(audits)), self._audit(audit, 0, 0))

        return _fitting(map(fitted, audits), room)

    def _detailed(self, briefs: dict[Item, Block], room: int) -> dict[Item, Block]:
        detailed = {}
        for index, (item, brief) in enumerate(briefs.items()):
            if room < _SMALLEST_SHARE // 3:
                break
            share = min(room, max(room // (len(briefs) - index), _SMALLEST_SHARE))
            # A line takes some 200 bytes at the least, so more lines than that allows are not tried.
            for lines in (each for each in _DETAIL if each * 200 < share):
                extra = self._full(item, lines).size - brief.size
                if extra <= (room if lines == _DETAIL[-1] else share):
                    detailed[item], room = self._full(item, lines), room - extra
                    break
        return detailed


def _brief(item: Item, one_link: bool) -> Block:
    links = list(item.links.items())
    shown = dict(links[-1:] if one_link else links)
    return block("brief", item=item, happened=wording.what_happened(item), links=shown)


def _full(item: Item, lines: int) -> Block:
    with_diffs = min(len(item.parts), max(1, lines // _OPENING_LINES))
    shown = [
        Shown(part, _excerpt(part, lines // with_diffs) if index < with_diffs else None)
        for index, part in enumerate(item.parts[:lines])
    ]
    return block("full", item=item, happened=wording.what_happened(item), shown=shown)


def _audit(audit: AuditItem, faults: int, pages: int) -> Block:
    links = {"All findings": audit.link} if audit.link else {}
    return block("audit", audit=audit, found=wording.what_was_found(audit), most=faults, pages=pages, links=links)


def _excerpt(part: Part, lines: int) -> Excerpt:
    return excerpt(part.diff, min(lines, _OPENING_LINES) if part.outcome in (CREATED, REMOVED) else lines)


def _fitting(blocks: Iterable[Block], room: int) -> list[Block]:
    kept = []
    for each in blocks:
        room -= each.size
        if room < 0:
            break
        kept.append(each)
    return kept
