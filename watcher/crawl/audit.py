"""From what a crawl has seen to its findings, with no I/O."""

from collections.abc import Iterator, Mapping
from itertools import filterfalse

from watcher.config.crawl import Crawl
from watcher.crawl.client import LOOP
from watcher.crawl.findings import Audit, Finding, Kind, What, tidy
from watcher.crawl.memo import Link, Memo, Page, Target
from watcher.crawl.patterns import matches
from watcher.crawl.survey import has_anchor
from watcher.fetch.http import MAX_REDIRECTS

_ON_DISK = "it is a file on its author's computer"
_NO_ANCHOR = "the page has no such anchor"


class Auditor:
    def __init__(self, crawl: Crawl, memo: Memo, targets: Mapping[str, Target], last: Audit) -> None:
        self._crawl, self._memo, self._targets = crawl, memo, targets
        self._last: dict[str, list[Finding]] = {}
        for finding in last.findings:
            self._last.setdefault(finding.page, []).append(finding)
        # An unfinished crawl's findings are from this very round, and so no second opinion.
        doubts = (each for each in last.findings if last.complete and each.kind in ("broken", "could not tell"))
        self._earlier = {each.subject: each for each in doubts if each.what != "page"}

    def findings(self, pages: Mapping[str, Page]) -> Iterator[Finding]:
        """For pages by their URL."""
        links = self._memo.links
        by_link = {link: own for link in self._memo.links_in(pages.values()) if (own := list(self.of_link(link)))}
        by_number = {number: by_link[link] for number, link in enumerate(links) if link in by_link}
        for url, page in pages.items():
            if page.survey is None:  # It could not be read since the memo was lost.
                yield from self._last.get(url, ())
                continue
            of_links = (each for number in page.link_numbers if number in by_number for each in by_number[number])
            found: dict[tuple[Kind, What, str], Finding] = {}
            for each in (*of_links, *_of_page(url, page, self._crawl)):
                found.setdefault((each.kind, each.what, each.subject), each._replace(page=url))
            yield from self._steadied(url, list(found.values()))

    def of_link(self, link: Link) -> Iterator[Finding]:
        """Its findings, as yet without their page."""

        def finding(kind: Kind, detail: str, what: What = link.what, subject: str = link.url) -> Finding:
            return Finding("", kind, what, subject, tidy(detail), link.text)

        if matches(self._crawl.list_links_to, link.url):
            yield finding("listed", "", subject=_with_fragment(link))
        if not link.is_valid:
            yield finding("broken", _ON_DISK if link.url.startswith("file:") else "it is not a valid address")
            return
        url, moved_to, target = self._end_of(link.target)
        if target is None or target.state == "skipped":
            return
        if target.state != "ok":
            yield finding(*self._judged(link.url, target))
            if link.fragment and (earlier := self._earlier.get(_with_fragment(link))):
                yield earlier._replace(page="")
            return
        if moved_to:
            yield finding("moved for good", moved_to)
        page = self._memo.pages.get(url)
        if link.fragment and _lacks(target, page, link.fragment):
            if target.has_scripts and not page:
                yield finding(
                    "could not tell", f"{_NO_ANCHOR}, unless a script adds it", "fragment", _with_fragment(link)
                )
            else:
                yield finding("broken", _NO_ANCHOR, "fragment", _with_fragment(link))

    def is_in_doubt(self, link: Link) -> bool:
        """Whether a recheck should ask for it."""
        is_unknown = link.target not in self._targets
        has_problem = any(each.kind != "listed" for each in self.of_link(link))
        return is_unknown or has_problem or link.url in self._earlier or _with_fragment(link) in self._earlier

    def _end_of(self, url: str) -> tuple[str, str, Target | None]:
        target = self._targets.get(url)
        moved_to = target.moved_to if target else ""
        for _ in range(MAX_REDIRECTS):
            if not (target and target.leads_to):
                return url, moved_to, target
            url, target = target.leads_to, self._targets.get(target.leads_to)
            if target and target.moved_to and moved_to == url:
                moved_to = target.moved_to
        return url, "", LOOP

    def _judged(self, url: str, target: Target) -> tuple[Kind, str]:
        if target.state in ("gone", "broken"):
            return "broken", target.cause
        earlier = self._earlier.get(url)
        if earlier and earlier.kind == "broken":
            return "broken", earlier.detail  # Only an answer mends it.
        is_repeated = earlier and target.state == "silent" and earlier.detail == tidy(target.cause)
        return "broken" if is_repeated else "could not tell", target.cause

    def _steadied(self, url: str, findings: list[Finding]) -> list[Finding]:
        """Line numbers and link texts may shift by themselves, so they are renewed only along with something else."""
        last = self._last.get(url, [])
        is_same = url not in self._memo.edited and set(map(_lasting, last)) == set(map(_lasting, findings))
        return last if is_same else findings


def restated(old: Audit, new: Audit, pages: set[str], subjects: set[str]) -> Audit:
    """The old audit as it would be under the new rules, which have added or dropped these pages and subjects."""

    def is_ours(finding: Finding) -> bool:
        return finding.page in pages or not subjects.isdisjoint((finding.subject, finding.subject.partition("#")[0]))

    return old._replace(findings=(*filterfalse(is_ours, old.findings), *filter(is_ours, new.findings)))


def _of_page(url: str, page: Page, crawl: Crawl) -> Iterator[Finding]:
    assert page.survey
    required = set(map(tidy, crawl.require))
    yield from (Finding(url, "missing", "element", each) for each in page.survey.missing if each in required)
    yield from (Finding(url, "invalid", "HTML", message, lines) for message, lines in page.survey.markup_errors)
    if page.unreadable:
        yield Finding(url, "could not tell", "page", url, tidy(page.unreadable))


def _lacks(target: Target, page: Page | None, fragment: str) -> bool:
    if target.lacks is not None:
        return fragment in target.lacks
    anchors = page.survey.anchors if page and page.survey else target.anchors
    return anchors is not None and not has_anchor(anchors, fragment)


def _with_fragment(link: Link) -> str:
    return tidy(f"{link.url}#{link.fragment}") if link.fragment else link.url


def _lasting(finding: Finding) -> Finding:
    return finding._replace(text="", detail="" if finding.what == "HTML" else finding.detail)
