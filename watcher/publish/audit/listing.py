"""The pages that list findings: a section's, and the listed links of a whole site."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from watcher.crawl.findings import Finding
from watcher.publish import urls
from watcher.publish.audit.report import LISTED, PROBLEMS, Category, by_subject, category_of
from watcher.publish.audit.sheets import sheets_of
from watcher.publish.context import Site
from watcher.publish.output import Page

# A finding on more pages than this shows its first few, and has its own list of them all.
_MOST_PLACES, _FIRST_PLACES = 50, 3


class Heading(NamedTuple):
    """What every sheet of a list says of itself."""

    watch_id: str
    watch_title: str
    title: str
    path: str


class Aside(NamedTuple):
    """What a section's first sheet tells besides."""

    pages: int
    owners: tuple[str, ...]
    patterns: tuple[str, ...]
    trend: list[tuple[str, int]]
    feed: str
    # What to subscribe to, if anything.
    topic: str


class Place(NamedTuple):
    url: str
    title: str
    text: str
    # Empty if it is the same on every page.
    detail: str
    is_new: bool


class Group(NamedTuple):
    """One target, error or selector, with the pages that have it."""

    category: Category
    kind: str
    what: str
    subject: str
    detail: str
    total: int
    new: int
    places: list[Place]
    # The path of the whole list, if `places` is only its start.
    rest: str = ""


def pages(
    heading: Heading,
    findings: list[Finding],
    titles: Mapping[str, str],
    *,
    is_complete: bool,
    fresh: Iterable[Finding] = (),
    aside: Aside | None = None,
) -> Iterator[Page]:
    new = {finding.key for finding in fresh}
    order = (*PROBLEMS, LISTED)
    groups = [_group(each, titles, new) for each in by_subject(findings)]
    groups.sort(key=lambda group: (order.index(group.category), not group.new))
    counts = Counter[Category]()
    for at, group in enumerate(groups):
        counts[group.category] += group.total
        if group.total > _MOST_PLACES:
            path = urls.finding_page(heading.path, group.kind, group.what, group.subject)
            groups[at] = group._replace(places=group.places[:_FIRST_PLACES], rest=path)
            shares = sheets_of(group.places, lambda _: 1)
            for sheet, places in enumerate(shares):
                values = heading, group._replace(places=places), path, (sheet, len(shares))
                yield Page(urls.further_sheet(path, sheet), _finding, values)
    sheets = sheets_of(groups, lambda group: 1 + len(group.places))
    starts: dict[Category, str] = {}
    for sheet, share in enumerate(sheets):
        for group in share:
            starts.setdefault(group.category, urls.further_sheet(heading.path, sheet))
    contents = [(category, counts[category], path) for category, path in starts.items()]
    for sheet, share in enumerate(sheets):
        shown = heading, contents, share, None if sheet else aside, is_complete, (sheet, len(sheets))
        yield Page(urls.further_sheet(heading.path, sheet), _findings, shown)


def _group(findings: list[Finding], titles: Mapping[str, str], new: Container[object]) -> Group:
    first = findings[0]
    # An HTML error's lines belong to its page.
    detail = first.detail if first.what != "HTML" and all(each.detail == first.detail for each in findings) else ""
    places = [
        Place(each.page, titles.get(each.page, ""), each.text, "" if detail else each.detail, each.key in new)
        for each in findings
    ]
    places.sort(key=lambda place: not place.is_new)
    fresh = sum(place.is_new for place in places)
    return Group(category_of(first), first.kind, first.what, first.subject, detail, len(places), fresh, places)


def _findings(
    site: Site,
    path: str,
    heading: Heading,
    contents: list[tuple[Category, int, str]],
    groups: list[Group],
    aside: Aside | None,
    is_complete: bool,
    sheets: tuple[int, int],
) -> bytes:
    values = {"contents": contents, "groups": groups, "aside": aside, "is_complete": is_complete, "sheets": sheets}
    return site.html(path, "section.html", heading=heading, **values)


def _finding(site: Site, path: str, heading: Heading, group: Group, first: str, sheets: tuple[int, int]) -> bytes:
    return site.html(path, "finding.html", heading=heading, group=group, first=first, sheets=sheets)
