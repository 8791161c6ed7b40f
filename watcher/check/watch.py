"""Checks one watch: its page, and whatever further documents it has."""

from functools import partial

from msgspec.structs import replace

from watcher.archive.layout import documents
from watcher.check.document import Document
from watcher.check.fingerprints import settings_fingerprint
from watcher.check.health import after_check
from watcher.check.steps import steps_of
from watcher.check.values import Examined, Findings, Job, Result, Tools
from watcher.fetch.replies import Failure


def check_watch(job: Job, tools: Tools) -> Result:
    watch = job.watch
    document = Document(watch, documents(job.files).get("", {}), job.state.seen, tools)
    page = document.examine(partial(tools.fetcher.page, watch))
    if isinstance(page.reply, Failure):
        return failed(job, page.reply, tools)
    further = _further_documents(job, page, tools)
    steps = steps_of(job, page.versions, list(further.values()))
    state = replace(
        job.state,
        seen=page.seen,
        moved_to=page.reply.moved_to,
        settings=settings_fingerprint(watch),
        unfinished=any(findings.unfinished for findings in further.values()),
        memos={name: findings.memo for name, findings in further.items() if findings.memo},
    )
    state, notice = after_check(watch.id, state, None, tools.now)
    return Result(
        watch_id=watch.id,
        outcome=steps[-1].event if steps else "unchanged",  # type: ignore[arg-type]
        steps=steps,
        state=state,
        notice=notice,
        warnings=tuple(warning for findings in further.values() for warning in findings.warnings),
    )


def failed(job: Job, failure: Failure, tools: Tools) -> Result:
    state, notice = after_check(job.watch.id, job.state, failure, tools.now)
    return Result(watch_id=job.watch.id, outcome="failed", failure=failure, state=state, notice=notice)


def _further_documents(job: Job, page: Examined, tools: Tools) -> dict[str, Findings]:
    """By the name of each feature's memo."""
    further: dict[str, Findings] = {}
    if job.watch.download or "download" in job.state.memos:
        from watcher.downloads.check import check_downloads

        further["download"] = check_downloads(job, page, tools)
    if job.watch.crawl:
        from watcher.crawl.check import check_crawl

        further["crawl"] = check_crawl(job, page, tools)
    return further
