"""The package's front door: a run's crawling as versions to record."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from watcher.archive.layout import Blob
from watcher.check.values import Examined, Findings, Job, Tools, Version
from watcher.config.crawl import Crawl
from watcher.config.secrets import variables_in
from watcher.crawl.findings import AUDIT, Audit, Finding, news, parse_audit, render_audit
from watcher.crawl.memo import encode
from watcher.crawl.progress import MEMO
from watcher.crawl.rounds import Ending, Session
from watcher.crawl.sections import reported
from watcher.crawl.shared_edits import repeated_edits
from watcher.crawl.urls import origin_of
from watcher.text import plural

_HIDDEN_HOST = "A crawl cannot follow links while a variable hides the URL's host. Write that part out."
_TOO_EARLY = "There is nothing to recheck until `watcher run` has finished the first crawl."
_VERBS = {"new": "created", "changed": "changed", "removed": "removed", "minor": "changed a little"}


def check_crawl(job: Job, page: Examined, tools: Tools) -> Findings:
    crawl = job.watch.crawl
    assert crawl
    last = parse_audit(tools.blobs.read(job.files[AUDIT]).decode(errors="replace")) if AUDIT in job.files else Audit()
    if variables_in([origin_of(job.watch.shown_url)]):
        return Findings(warnings=(_HIDDEN_HOST,))
    if job.recheck is not None and not last.complete:
        return Findings(warnings=(_TOO_EARLY,), memo=job.state.memos.get(MEMO))
    session = Session(job, page, tools, last)
    ending = session.work()
    progress = session.progress
    versions = progress.versions
    repeats = repeated_edits(versions | {"": page.versions}, session.stored, tools.blobs, progress.pages_visited + 1)
    for folder in repeats:
        versions[folder] = tuple(replace(version, event="rebaselined") for version in versions[folder])

    def written(before: Audit, after: Audit) -> dict[str, Blob]:
        is_same = after._replace(findings=()) == before._replace(findings=()) and {*after.findings} == {
            *before.findings
        }
        return {} if is_same else {AUDIT: tools.blobs.write(render_audit(after).encode())}

    files = written(ending.restated, ending.audit)
    if AUDIT not in job.files:
        files = {AUDIT: tools.blobs.write(render_audit(ending.audit).encode())}
    summaries = [_of_pages(versions, len(repeats)), _of_audit(crawl, ending, len(progress.memo.pages)) if files else ""]
    return Findings(
        versions=versions,
        files=files,
        summary="; ".join(filter(None, summaries)),
        restated=written(last, ending.restated),
        reason=_reason(last, len(versions), len(repeats)),
        warnings=ending.warnings,
        memo=tools.blobs.write(encode(progress.memo.compacted())),
        unfinished=ending.unfinished,
    )


def _of_pages(versions: Mapping[str, tuple[Version, ...]], repeats: int) -> str:
    events = Counter(each[-1].event for each in versions.values())
    counts = [(count, verb) for event, verb in _VERBS.items() if (count := events.get(event))]  # type: ignore[call-overload]
    parts = [f"{f'{count:,}' if index else plural(count, 'page')} {verb}" for index, (count, verb) in enumerate(counts)]
    return ", ".join(parts + [f"the same edit on {plural(repeats, 'other page')}"] * bool(repeats))


def _of_audit(crawl: Crawl, ending: Ending, pages: int) -> str:
    def count(findings: tuple[Finding, ...]) -> int:
        return len(reported(crawl, findings))

    if not ending.restated.complete:
        broken = count(tuple(each for each in ending.audit.findings if each.kind == "broken"))
        return f"{plural(pages, 'page')} crawled{' so far' * ending.unfinished}, {plural(broken, 'broken link')}"
    change = news(ending.restated, ending.audit)
    counts = {"newly broken": count(change.broken), "fixed": count(change.fixed)}
    return ", ".join(f"{number:,} {words}" for words, number in counts.items() if number) or "audit updated"


def _reason(last: Audit, pages: int, repeats: int) -> str:
    if not last.complete:
        return f"the first crawl reached {plural(pages, 'further page')}"
    return (
        f"an edit that {plural(repeats, 'page')} share with another"
        if repeats
        else "the crawl's rules or reach changed"
    )
