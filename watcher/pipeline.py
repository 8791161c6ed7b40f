"""Runs the stages in order."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path

from watcher.archive import commits, subscribers, worktree
from watcher.archive.history import History
from watcher.archive.lock import locked
from watcher.archive.remote import Remote, is_run_elsewhere
from watcher.archive.repository import Repository
from watcher.archive.state import load_state, save_state
from watcher.check.plan import due_work, jobs_for
from watcher.check.processes import check_all
from watcher.check.values import Job, Result, Tools
from watcher.clock import now
from watcher.config.load import parse, read_text
from watcher.config.model import Watch
from watcher.downloads.allowance import within_one_push
from watcher.errors import UsageError, WatcherError
from watcher.fetch.addresses import allowed_networks
from watcher.fetch.sources import Fetcher
from watcher.github.environment import repository_is_public
from watcher.notify.deliver import Delivery, check_settings, deliver, open_cursors

_PUSH_ATTEMPTS = 6
_RUNS_REMEMBERED = 20
_JOBS_LIKELY_TO_CHANGE = 50
_WATCHES_WORTH_SETTLING = 200
Progress = Callable[[Iterator[Result], int], Iterable[Result]]


@dataclass
class Report:
    """What a run has done so far."""

    results: dict[str, Result] = field(default_factory=dict)
    site: Path | None = None
    delivery: Delivery | None = None
    # What could not be recorded, pushed or delivered.
    problems: list[str] = field(default_factory=list)


class Run:
    """One run over an archive. The stages work inside `holding`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._config_text = read_text(root)
        self.config = parse(self._config_text)
        self.started = now()
        self.report = Report()
        self.remote: Remote | None = None
        # Bad settings should stop a run before it has done anything.
        allowed_networks()
        check_settings(root)

    def select(self, names: Sequence[str]) -> list[Watch]:
        named = {watch.id: watch for watch in map(self.config.find, names)}
        return list(named.values() if names else self.config.watches)

    @contextmanager
    def holding(self, *, push: bool, local: bool) -> Iterator[None]:
        if push and local:
            raise UsageError("--push and --local contradict each other. Give one of them.")
        self._refuse_exposure()
        self.repository = Repository.ensure(self.root, self.config.archive_branch)
        if not (push or local) and is_run_elsewhere(self.repository):
            raise UsageError(
                "This archive is also run elsewhere, so snapshots that are not pushed would conflict at the next pull. "
                "Add --push, or --local to go ahead without pushing."
            )
        self.remote = Remote(self.repository) if push else None
        with locked(self.repository):
            worktree.require_ready(self.repository)
            if self.remote:
                self.remote.fetch()
                self._catch_up(self.remote)
            self.state = load_state(self.repository)
            yield
            self.repository.tidy()

    def due(self, watches: Sequence[Watch], *, force: bool) -> list[Job]:
        self.report.results |= {watch.id: Result(watch_id=watch.id, outcome="skipped") for watch in watches}
        jobs = jobs_for(self.repository, self.repository.tip(), self.state, watches)
        work = (job if force else due_work(job, self.started) for job in jobs if not job.watch.paused)
        return list(filter(None, work))

    def check(self, jobs: list[Job], progress: Progress = lambda results, count: results) -> list[Result]:
        def make_tools() -> Tools:
            return Tools(Fetcher(self.root), self.repository.blobs, self.started, self.repository.scratch)

        checked = check_all(jobs, make_tools, meanwhile=partial(_load_later_stages, len(jobs)))
        results = {result.watch_id: result for result in progress(checked, len(jobs))}
        return [results[job.watch.id] for job in jobs]

    def finish(self, results: Sequence[Result], *, notify: bool) -> None:
        """Everything that follows checking."""
        self.record(results)
        self.build()
        if notify:
            self.notify()
        if sum(bool(result.steps) for result in results) > _WATCHES_WORTH_SETTLING:
            worktree.settle(self.repository)

    def record(self, results: Sequence[Result]) -> None:
        # Cursors are stored first: after a kill between the two saves, the commits are still owed to someone.
        if open_cursors(self.config, History(self.repository), self.state):
            save_state(self.repository, self.state)
        if self.state.last_run:
            self.state.earlier_runs = [*self.state.earlier_runs, self.state.last_run][-_RUNS_REMEMBERED:]
        self.state.last_run = self.started
        self._commit(results)
        self.push()

    def build(self) -> None:
        from watcher.publish.site import build_site

        self.report.site = build_site(self.config, History(self.repository), self.state, self.report.problems.append)

    def notify(self) -> None:
        if self.remote and self.remote.is_behind():
            self._save()
            self.push()  # Nothing is announced before it has landed.
        delivery = self.report.delivery = Delivery(unfinished=True)
        try:
            while delivery.unfinished:
                deliver(self.config, History(self.repository), self.state, self._save, delivery)
                self.push()
        finally:
            self.report.problems += delivery.problems

    def _commit(self, results: Sequence[Result]) -> None:
        if self.remote:
            results = within_one_push(self.repository, results)
        steps = [step for result in results for step in result.steps]
        commits.record(self.repository, self.repository.tip(), steps, self.started)
        state = self.state
        for result in results:
            self.report.results[result.watch_id] = result
            state.watches |= {result.watch_id: result.state} if result.state else {}
            state.notices += [result.notice] if result.notice else []
        for removed in state.watches.keys() - {watch.id for watch in self.config.watches}:
            del state.watches[removed]
        self._save()

    def _save(self) -> None:
        save_state(self.repository, self.state)

    def push(self) -> None:
        if not self.remote:
            return
        for attempt in range(_PUSH_ATTEMPTS):
            if self.remote.push():
                return
            time.sleep(random.uniform(0, 0.2 * attempt))
            contested = self._catch_up(self.remote)
            self.state = load_state(self.repository)
            again = [watch for watch in self.config.watches if watch.id in contested]
            self._commit(self.check(self.due(again, force=True)))
        raise WatcherError(f"{self.remote.name} moved before each of {_PUSH_ATTEMPTS} pushes. Run again.")

    def _catch_up(self, remote: Remote) -> set[str]:
        contested = remote.catch_up()
        subscribers.catch_up(self.repository)
        if (text := read_text(self.root)) != self._config_text:
            self.config, self._config_text = parse(text), text
            self._refuse_exposure()
        return contested

    def _refuse_exposure(self) -> None:
        private = [watch.id for watch in self.config.watches if watch.is_private]
        if private and repository_is_public():
            raise UsageError(
                f"{private[0]} is private, but anyone can read this repository. "
                "Move it to a private one, or set private = false if its snapshots may be public."
            )


def _load_later_stages(jobs: int) -> None:
    """While the first replies are awaited, this costs no time. A small run may end sooner, and need none of it."""
    if jobs < _JOBS_LIKELY_TO_CHANGE:
        return
    from watcher.publish.context import compile_templates

    compile_templates()
    for module in ("watcher.publish.site", "feedgen.feed", "watcher.notify.mail"):
        import_module(module)
