"""A run cut in two: the checking of one share, and the gathering of all shares."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path

from watcher.archive import bundle
from watcher.archive.repository import GitError
from watcher.check.plan import jobs_for
from watcher.check.values import Job, Result
from watcher.pipeline import Progress, Run
from watcher.shards.file import Entry, Refused, Shard, read_shard, write_shard
from watcher.shards.split import shares
from watcher.text import plural

LONGEST_LIFE = timedelta(days=1)


def fetch_shard(run: Run, number: int, count: int, path: Path, progress: Progress, *, force: bool) -> None:
    jobs = run.due(shares(run.config.watches, count)[number - 1], force=force)
    results = run.check(jobs, progress)
    entries = [Entry.of(job, result) for job, result in zip(jobs, results, strict=True)]
    held = {blob for job in jobs for blob in (*job.files.values(), *job.state.memos.values())}
    objects = bundle.pack(run.repository, {blob for entry in entries for blob in entry.blobs} - held)
    write_shard(path, Shard(number, count, run.started, entries), objects)
    run.report.results |= {result.watch_id: result for result in results}


def record_shards(run: Run, paths: Sequence[Path], *, force: bool, notify: bool) -> None:
    """Record the sound files. Whatever is refused or missing becomes a problem of the run, and stays due."""
    watches = run.config.watches
    due = {job.watch.id for job in run.due(watches, force=force)}
    jobs = {job.watch.id: job for job in jobs_for(run.repository, run.repository.tip(), run.state, watches)}
    shards: list[Shard] = []
    results: dict[str, Result] = {}
    for path in paths:
        try:
            shard, objects = read_shard(path)
            _require_new(run, shard, shards)
            results = _accepted(run, shard, objects, jobs) | results
            shards.append(shard)
        except Refused as refusal:
            run.report.problems.append(f"{path} was refused: {refusal}. Leave it out, or run `watcher fetch` again.")
    _report_missing(run, shards, due - results.keys())
    if shards:
        run.finish([results[watch.id] for watch in watches if watch.id in results], notify=notify)


def _require_new(run: Run, shard: Shard, earlier: Sequence[Shard]) -> None:
    if earlier and shard.count != earlier[0].count:
        raise Refused(f"it is one of {shard.count} shards, and the first file is one of {earlier[0].count}")
    if any(shard.number == other.number for other in earlier):
        raise Refused(f"it repeats shard {shard.number}/{shard.count}")
    if run.started - shard.time > LONGEST_LIFE:
        raise Refused("it is stale, being more than a day old")


def _accepted(run: Run, shard: Shard, objects: bytes, jobs: Mapping[str, Job]) -> dict[str, Result]:
    """A watch that was edited since the fetch loses its result alone, since people push at any time."""
    entries = []
    for entry in shard.entries:
        if not (job := jobs.get(entry.result.watch_id)):
            continue
        current = Entry.of(job, entry.result)
        if entry.known != current.known:
            stale = "it is stale, since the archive has moved on from what it was compared with"
            raise Refused("it has been recorded already" if job.state == entry.result.state else stale)
        if entry.settings == current.settings:
            entries.append(entry)
    if shard.entries and not entries:
        raise Refused("it is stale, since all of its watches have been edited or removed")
    if not all(_stays_in_its_folder(entry.result) for entry in entries):
        raise Refused("it names files outside its watches' folders")
    try:
        bundle.unpack(run.repository, objects)
    except GitError:
        raise Refused("its objects are damaged") from None
    if not bundle.has_all(run.repository, {blob for entry in entries for blob in entry.blobs}):
        raise Refused("it lacks some of its objects")
    return {entry.result.watch_id: entry.result for entry in entries}


def _stays_in_its_folder(result: Result) -> bool:
    parts = {part.lower() for step in result.steps for path in step.files for part in path.split("/")}
    return not parts & {"", ".", "..", ".git"} and all(step.watch_id == result.watch_id for step in result.steps)


def _report_missing(run: Run, shards: Sequence[Shard], unchecked: set[str]) -> None:
    warnings = dict.fromkeys(unchecked, "No shard has a result for it, so it stays due.")
    present = {shard.number for shard in shards}
    for number, share in enumerate(shares(run.config.watches, shards[0].count) if shards else [], 1):
        # Nothing is lost with a shard that had nothing to do.
        if number not in present and (lost := [watch.id for watch in share if watch.id in unchecked]):
            missing = f"Shard {number}/{shards[0].count} is missing"
            warnings |= dict.fromkeys(lost, f"{missing}, so it stays due.")
            run.report.problems.append(f"{missing}. The next run checks its {plural(len(lost), 'watch')}.")
    for watch_id, warning in warnings.items():
        run.report.results[watch_id] = Result(watch_id=watch_id, outcome="skipped", warnings=(warning,))
