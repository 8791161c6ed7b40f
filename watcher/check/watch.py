"""Checks one watch: its page, and whatever further documents it has."""

from functools import partial
from typing import cast

from msgspec.structs import replace

from watcher.archive.layout import Blob, documents
from watcher.archive.state import WatchState
from watcher.check.document import Document
from watcher.check.fingerprints import settings_fingerprint
from watcher.check.health import after_check
from watcher.check.presence import back_steps, gone_steps, is_gone
from watcher.check.steps import steps_of
from watcher.check.values import Examined, Findings, Job, Outcome, Result, Tools
from watcher.fetch.replies import Failure

_ANNOUNCED = "announced:"


def check_watch(job: Job, tools: Tools) -> Result:
    watch = job.watch
    document = Document(watch, documents(job.files).get("", {}), job.state.seen, tools)
    page = document.examine(partial(tools.fetcher.page, watch), partial(tools.fetcher.page, watch, again=True))
    if isinstance(page.reply, Failure):
        job = replace(job, state=replace(job.state, seen=page.seen))
        if is_gone(document, job.state, page.reply):
            return replace(failed(job, page.reply, tools, is_news=True), steps=gone_steps(document, page.reply))
        return failed(job, page.reply, tools)
    further = _further_documents(job, page, tools)
    back, steps = back_steps(document, job.state), steps_of(job, page.versions, list(further.values()))
    state = replace(
        job.state,
        seen=page.seen if page.versions or not back else None,
        moved_to=page.reply.moved_to,
        settings=settings_fingerprint(watch),
        unfinished=any(findings.unfinished for findings in further.values()),
        memos=_memos(job, page, further),
    )
    state, notice = after_check(watch.id, state, None, tools.now)
    if job.recheck is not None:
        state = _after_recheck(job, state, tools)
    return Result(
        watch_id=watch.id,
        outcome=cast(Outcome, steps[-1].event) if steps else "unchanged",
        steps=back + steps,
        state=state,
        notice=notice or next((findings.notice for findings in further.values() if findings.notice), None),
        warnings=tuple(warning for findings in further.values() for warning in findings.warnings),
    )


def failed(job: Job, failure: Failure, tools: Tools, *, is_news: bool = False) -> Result:
    state, notice = after_check(job.watch.id, job.state, failure, tools.now, is_news=is_news)
    return Result(watch_id=job.watch.id, outcome="failed", failure=failure, state=state, notice=notice)


def _after_recheck(job: Job, state: WatchState, tools: Tools) -> WatchState:
    """The full crawl stays as due as it was."""
    before = job.state
    rechecked = before.rechecked if job.recheck or state.unfinished else tools.now
    unfinished = before.unfinished or before.failures > 0
    return replace(state, checked=before.checked, settings=before.settings, unfinished=unfinished, rechecked=rechecked)


def _memos(job: Job, page: Examined, further: dict[str, Findings]) -> dict[str, Blob]:
    """Each feature's memo, and each last announced text that minor changes have since replaced."""
    memos: dict[str, Blob | None] = {
        name: blob for name, blob in job.state.memos.items() if name.startswith(_ANNOUNCED)
    }
    for versions in ({"": page.versions}, *(findings.versions for findings in further.values())):
        memos |= {_ANNOUNCED + folder: each[-1].announced for folder, each in versions.items() if each}
    memos |= {name: findings.memo for name, findings in further.items()}
    return {name: blob for name, blob in memos.items() if blob}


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
