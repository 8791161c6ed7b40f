"""Checks one watch: its page, and whatever further documents it has."""

from functools import partial

from msgspec.structs import replace

from watcher.archive.commits import Step
from watcher.archive.layout import documents
from watcher.check.document import Document
from watcher.check.fingerprints import settings_fingerprint
from watcher.check.health import after_check
from watcher.check.values import Job, Result, Tools
from watcher.fetch.replies import Failure


def check_watch(job: Job, tools: Tools) -> Result:
    watch = job.watch
    document = Document(watch, documents(job.files).get("", {}), job.state.seen.get(""), tools)
    page = document.examine(partial(tools.fetcher.page, watch))
    if isinstance(page.reply, Failure):
        return failed(job, page.reply, tools)
    steps = tuple(Step(watch.id, version.event, version.summary, version.files) for version in page.versions)
    seen = {"": page.seen} if page.seen else {}
    state = replace(job.state, seen=seen, moved_to=page.reply.moved_to, settings=settings_fingerprint(watch))
    state, notice = after_check(watch.id, state, None, tools.now)
    outcome = page.versions[-1].event if page.versions else "unchanged"
    return Result(watch_id=watch.id, outcome=outcome, steps=steps, state=state, notice=notice, memo=job.memo)


def failed(job: Job, failure: Failure, tools: Tools) -> Result:
    state, notice = after_check(job.watch.id, job.state, failure, tools.now)
    return Result(watch_id=job.watch.id, outcome="failed", failure=failure, state=state, notice=notice, memo=job.memo)
