"""An audit as `sections` and `accept` show it, with no I/O. Neither key has any effect on what is stored."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from watcher.config.crawl import Crawl, Section
from watcher.crawl.findings import Finding, Kind
from watcher.crawl.patterns import matches
from watcher.errors import UsageError, nearest


class Part(NamedTuple):
    """One section's share of a site. Without a section, what falls under none."""

    section: Section | None
    pages: list[str]
    findings: list[Finding]

    @property
    def counts(self) -> Counter[Kind]:
        return Counter(finding.kind for finding in self.findings)


def section_of(crawl: Crawl, url: str) -> Section | None:
    """The first section that matches a page."""
    return next((section for section in crawl.sections if matches(section.match, url)), None)


def section_named(crawl: Crawl, name: str) -> Section:
    names = {section.name.lower(): section for section in crawl.sections}
    if section := names.get(name.strip().lower()):
        return section
    close = nearest(name, names)
    fix = f"Did you mean {names[close].name!r}?" if close else "Sections are listed under `sections` in watches.toml."
    raise UsageError(f"There is no section {name!r}. {fix}")


def reported(crawl: Crawl, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that `accept` does not dismiss."""
    return [finding for finding in findings if not _is_accepted(crawl, finding)]


def divide(crawl: Crawl, findings: Iterable[Finding], pages: Iterable[str] = ()) -> list[Part]:
    """A part for each section in order, and a last one for the rest. Accepted findings are left out."""
    parts = {section: Part(section, [], []) for section in (*crawl.sections, None)}

    @cache
    def part_of(url: str) -> Part:
        return parts[section_of(crawl, url)]

    for url in pages:
        part_of(url).pages.append(url)
    for finding in reported(crawl, findings):
        part_of(finding.page).findings.append(finding)
    return list(parts.values())


def _is_accepted(crawl: Crawl, finding: Finding) -> bool:
    return any(
        matches((each.finding,), finding.subject) and (not each.page or matches(each.page, finding.page))
        for each in crawl.accept
    )
