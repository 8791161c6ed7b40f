"""What a crawl's audit has to tell one topic: the faults that came and went or, after the first crawl, their counts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from watcher.archive.history import SILENT_BASELINES, Change
from watcher.archive.layout import SNAPSHOTS, Blob, join
from watcher.compare.unified import unified
from watcher.config.crawl import Crawl, Section
from watcher.crawl.findings import AUDIT, FAULTS, Audit, Finding, News, alike, news, parse_audit, render_audit
from watcher.crawl.sections import divide
from watcher.notify.topics import Catalogue, Topic
from watcher.text import one_line, plural

_NOUNS = {"mail": "mail address"}


class Fault(NamedTuple):
    """One thing that is wrong, with every page that has it. A fault in a shared menu is on all of them."""

    label: str
    subject: str
    # Empty unless it is the same on every page.
    detail: str
    findings: list[Finding]

    def aside(self, finding: Finding) -> str:
        """What helps to find it on one page."""
        notes = ["" if self.detail else one_line(finding.detail, 200), f"“{finding.text}”" if finding.text else ""]
        return f" ({', '.join(filter(None, notes))})" if any(notes) else ""


@dataclass(frozen=True, eq=False)
class AuditItem:
    topic: Topic
    changes: list[Change]
    # After the first crawl, `broken` has every fault that there is.
    news: News
    catalogue: Catalogue

    @property
    def change(self) -> Change:
        return self.changes[-1]

    @property
    def title(self) -> str:
        crawl = self.topic.watch.crawl
        is_rest = not self.topic.section and crawl and any(section.owners for section in crawl.sections)
        return ("Pages without an owner · " if is_rest else "") + self.catalogue.title(self.topic.name)

    @cached_property
    def summary(self) -> str:
        if not self.news.first:
            return counted(len(self.news.broken), len(self.news.fixed))
        counts = Counter((each.kind, each.what) for each in self.news.broken)
        found = (
            plural(count, "HTML error" if what == "HTML" else _label(kind, what))
            for (kind, what), count in counts.most_common()
        )
        return f"the first crawl found {', '.join(found) or 'no faults'}"

    @cached_property
    def lists(self) -> dict[str, list[Fault]]:
        """By their headings."""
        lists = {} if self.news.first else {"Newly broken": self.news.broken, "Fixed": self.news.fixed}
        return {heading: _faults(findings) for heading, findings in lists.items() if findings}

    @property
    def link(self) -> str:
        return self.catalogue.audit_page(self.topic, self.change)

    @property
    def path(self) -> str:
        return join(SNAPSHOTS, self.topic.watch.id, AUDIT)

    def unified(self) -> str:
        """The lines of `audit.md` that came and went."""
        sides = () if self.news.first else (self.news.fixed, self.news.broken)
        texts = [render_audit(Audit(each, complete=True)).partition("\n\n")[2] if each else "" for each in sides]
        return unified(texts[0], texts[1], join(self.topic.watch.id, AUDIT)) if texts else ""


def counted(broken: int, fixed: int) -> str:
    return ", ".join(f"{count:,} {words}" for count, words in ((broken, "newly broken"), (fixed, "fixed")) if count)


class Audits:
    """An audit may have a line for every page, so it is read and divided once for all its sections."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._read = lru_cache(maxsize=4)(self._parse)
        self._divided = cache(self._divide)

    def item(self, topic: Topic, changes: list[Change], public: bool) -> AuditItem | None:
        """A whole watch hears of the pages that no owner hears of."""
        changes = [change for change in changes if AUDIT in change.files]
        if not (changes and (crawl := topic.watch.crawl)):
            return None
        shares = self._divided(crawl, tuple(self._steps(changes, public)))
        sections = [topic.section] if topic.section else [None, *(each for each in crawl.sections if not each.owners)]

        def shown(lists: Iterable[tuple[Finding, ...]]) -> tuple[Finding, ...]:
            findings = (finding for each in lists for finding in each)
            return tuple(filter(self._catalogue.shows_finding(topic.watch), findings) if public else findings)

        broken, fixed = shown(shares[each].broken for each in sections), shown(shares[each].fixed for each in sections)
        share = News(broken, fixed, shares[None].first)
        return AuditItem(topic, changes, share, self._catalogue) if any(share) else None

    def _steps(self, changes: list[Change], public: bool) -> Iterable[tuple[Blob | None, Blob | None, bool]]:
        """The audit before and after each stretch of changes, and whether that stretch is passed over in silence."""

        def is_silent(change: Change) -> bool:
            return change.event in SILENT_BASELINES or (public and not self._catalogue.is_on_site(change))

        for silent, group in groupby(changes, key=is_silent):
            versions = [change.files[AUDIT] for change in group]
            yield versions[0].old, versions[-1].new, silent

    def _divide(
        self, crawl: Crawl, steps: tuple[tuple[Blob | None, Blob | None, bool], ...]
    ) -> dict[Section | None, News]:
        whole = _net((news(self._read(old), self._read(new)), silent) for old, new, silent in steps)
        if whole.first:
            faults = (each for each in self._read(steps[-1][1]).findings if each.kind in FAULTS)
            whole = News(tuple(faults), first=True)
        parts = zip(divide(crawl, whole.broken), divide(crawl, whole.fixed), strict=True)
        return {came.section: News(tuple(came.findings), tuple(went.findings), whole.first) for came, went in parts}

    def _parse(self, blob: Blob | None) -> Audit:
        return parse_audit(self._catalogue.history.text(blob))


def _net(steps: Iterable[tuple[News, bool]]) -> News:
    """A silent step adds no news, but takes back what it makes untrue."""
    broken: dict[object, Finding] = {}
    fixed: dict[object, Finding] = {}
    first = False
    for step, silent in steps:
        first |= step.first and not silent
        for findings, same, opposite in ((step.broken, broken, fixed), (step.fixed, fixed, broken)):
            for finding in findings:
                if not opposite.pop(finding.key, None) and not silent:
                    same[finding.key] = finding
    return News(tuple(broken.values()), tuple(fixed.values()), first)


def _label(kind: str, what: str) -> str:
    return f"{kind} {_NOUNS.get(what, what)}"


def _faults(findings: Iterable[Finding]) -> list[Fault]:
    """Broken links come before HTML errors, and the widespread before the rare."""
    ordered = sorted(alike(findings), key=lambda group: (FAULTS.index(group[0].kind), -len(group)))
    return [
        Fault(
            _label(first.kind.capitalize(), first.what),
            one_line(first.subject, 300),
            one_line(first.detail, 200) if all(each.detail == first.detail for each in rest) else "",
            [first, *rest],
        )
        for first, *rest in ordered
    ]
