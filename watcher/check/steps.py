"""Gathers what happened to a watch's documents into commits."""

from collections.abc import Sequence

from watcher.archive.commits import Step
from watcher.archive.layout import CONTENT, Blob, join
from watcher.check.values import Findings, Job, Version


def steps_of(job: Job, page: Sequence[Version], further: Sequence[Findings]) -> tuple[Step, ...]:
    """At most two: what our rules changed, and then what the site changed."""
    silent: dict[str, Blob | None] = {}
    files: dict[str, Blob | None] = {}
    announced = False
    summaries = [version.summary for version in page if version.event != "rebaselined"]
    reasons = [version.summary for version in page if version.event == "rebaselined"]
    for findings in [Findings(versions={"": tuple(page)}), *further]:
        silent |= findings.restated
        reasons += [findings.reason] if findings.reason else []
        files |= findings.files
        summaries += [findings.summary] if findings.summary else []
        for folder, versions in findings.versions.items():
            for version in versions:
                paths = {join(folder, name): blob for name, blob in version.files.items()}
                (silent if version.event == "rebaselined" else files).update(paths)
                announced |= version.event not in ("rebaselined", "minor")
    watch_id, summary = job.watch.id, "; ".join(summaries)
    if CONTENT not in job.files:
        return (Step(watch_id, "new", summary, silent | files),)
    steps = [Step(watch_id, "rebaselined", next(iter(reasons), "new baseline"), silent)] if silent else []
    steps += [Step(watch_id, "changed" if announced else "minor", summary, files)] if files else []
    return tuple(steps)
