"""A crawl's audit and its rounds, divided by today's `sections` and `accept`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from watcher.config.crawl import Crawl, Section
from watcher.crawl.findings import FAULTS, Finding, alike
from watcher.crawl.sections import divide, section_of
from watcher.publish.records import PageNews, Round

_TREND_POINTS = 20


class Category(NamedTuple):
    anchor: str
    heading: str
    column: str
    # It is surely wrong.
    is_fault: bool


BROKEN = Category("broken", "Broken", "Broken", True)
DOUBTFUL = Category("could-not-tell", "Could not tell", "Could not tell", False)
MOVED = Category("moved", "Moved for good", "Moved", False)
MAIL = Category("mail", "Mail domains", "Mail", True)
INVALID = Category("html", "HTML errors", "HTML", True)
MISSING = Category("missing", "Missing required parts", "Missing", True)
LISTED = Category("listed", "Listed links", "Listed", False)
PROBLEMS = (BROKEN, DOUBTFUL, MOVED, MAIL, INVALID, MISSING)
_BY_KIND = {
    "broken": BROKEN,
    "could not tell": DOUBTFUL,
    "moved for good": MOVED,
    "invalid": INVALID,
    "missing": MISSING,
    "listed": LISTED,
}


class Event(NamedTuple):
    """One round, as it touched one section."""

    name: str
    pages: list[PageNews]
    broken: list[Finding]
    fixed: list[Finding]
    # Set when the first crawl ended: how many faults it had found.
    first_faults: int | None


@dataclass
class Share:
    """One section's part of the report. Without a section, what falls under none."""

    section: Section | None
    pages: list[str]
    findings: list[Finding]
    # The number of faults after each of the latest changes to the whole site's faults, by the change's name.
    trend: list[tuple[str, int]] = field(default_factory=list)
    # Oldest first.
    events: list[Event] = field(default_factory=list)
    # What broke at the trend's last point.
    fresh: list[Finding] = field(default_factory=list)

    @property
    def counts(self) -> Counter[str]:
        """By the category's anchor."""
        return Counter(category_of(finding).anchor for finding in self.findings)

    @property
    def faults(self) -> Counter[str]:
        """By page."""
        return Counter(finding.page for finding in self.findings if finding.kind in FAULTS)


def category_of(finding: Finding) -> Category:
    return MAIL if finding.what == "mail" and finding.kind != "listed" else _BY_KIND[finding.kind]


def shares_of(crawl: Crawl, findings: Iterable[Finding], pages: Iterable[str], rounds: Iterable[Round]) -> list[Share]:
    shares = [Share(*part) for part in divide(crawl, findings, pages)]
    totals = Counter[Section | None]()
    for round_ in rounds:
        came, fixed, lapsed = (
            {part.section: part.findings for part in divide(crawl, each)}
            for each in (round_.came, round_.fixed, round_.lapsed)
        )
        edited: dict[Section | None, list[PageNews]] = {}
        for page in round_.pages:
            edited.setdefault(section_of(crawl, page.url), []).append(page)
        has_moved = any(any(each.values()) for each in (came, fixed, lapsed))
        for share in shares:
            section = share.section
            totals[section] += len(came[section]) - len(fixed[section]) - len(lapsed[section])
            if not round_.name:
                continue
            broken = came[section] if round_.is_news else []
            if round_.is_first or (round_.is_complete and has_moved):
                share.trend, share.fresh = [*share.trend, (round_.name, totals[section])][-_TREND_POINTS:], broken
            if round_.is_first or broken or fixed[section] or section in edited:
                first = totals[section] if round_.is_first else None
                share.events.append(Event(round_.name, edited.get(section, []), broken, fixed[section], first))
    return shares


def by_subject(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The widespread come first."""
    return sorted(alike(findings), key=lambda group: (-len(group), group[0].page, group[0].subject))
