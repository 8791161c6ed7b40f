"""What each commit of a crawl did to its audit and pages.

Rounds know nothing of `sections` and `accept`, so an edit to those needs no new reading of the history.
"""

from collections.abc import Callable
from functools import cache

from watcher.archive.history import SILENT_BASELINES, Change
from watcher.compare.diff import Diff
from watcher.crawl.findings import FAULTS, Audit, Finding, news
from watcher.publish.digest import document_for_feed
from watcher.publish.records import Edit, PageNews, Round, is_crawled, title_of
from watcher.text import one_line

_DIFFS_KEPT = 300


def shown_part(audit: Audit, is_hidden: Callable[[str], bool]) -> Audit:
    """Without the findings on a hidden page, and those that give its address."""
    shows = showing(is_hidden)
    return audit._replace(findings=tuple(filter(shows, audit.findings)))


def round_of(
    change: Change, old: Audit, new: Audit, is_hidden: Callable[[str], bool], *, is_shown: bool, pages: list[PageNews]
) -> Round:
    before, after = ({each.key: each for each in audit.findings if each.kind in FAULTS} for audit in (old, new))
    is_news = is_shown and old.complete and new.complete and change.event not in SILENT_BASELINES
    fixed = {each.key for each in filter(showing(is_hidden), news(old, new).fixed)} if is_news else set()
    went = [each for key, each in before.items() if key not in after]
    return Round(
        name=change.name if is_shown else "",
        is_complete=new.complete,
        is_first=new.complete and not old.complete,
        is_news=is_news,
        came=[each for key, each in after.items() if key not in before],
        fixed=[each for each in went if each.key in fixed],
        lapsed=[each for each in went if each.key not in fixed],
        pages=pages,
    )


def page_news(edits: list[Edit], diff_of: Callable[[Edit], Diff]) -> list[PageNews]:
    """Of the edits on a change's page."""
    return [
        PageNews(
            position,
            edit.folder,
            edit.about.url,
            one_line(title_of(edit.about, edit.folder), 120),
            edit.verb,
            document_for_feed(diff_of(edit)) if edit.verb == "changed" and position < _DIFFS_KEPT else "",
        )
        for position, edit in enumerate(edits)
        if (is_crawled(edit.folder) or not edit.folder) and not (edit.new and edit.about.announced)
    ]


def showing(is_hidden: Callable[[str], bool]) -> Callable[[Finding], bool]:
    hides = cache(lambda text: text.startswith("http") and is_hidden(text.partition("#")[0]))
    return lambda finding: not (hides(finding.page) or hides(finding.subject) or hides(finding.detail))
