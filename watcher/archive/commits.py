"""The commit format, and recording."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from watcher.archive import worktree
from watcher.archive.importer import Draft, signature, write_commits
from watcher.archive.layout import ATTRIBUTES, ATTRIBUTES_PATH, SNAPSHOTS, Blob, join
from watcher.archive.repository import Repository
from watcher.text import one_line, plural, short_hash

ID_TRAILER, OUTCOME_TRAILER, CHANGE_TRAILER = "Watcher-Id", "Watcher-Outcome", "Watcher-Change"
NAME_PATTERN = r"\d{8}T\d{6}Z-[0-9a-f]{8}"
_NAME_TIME = "%Y%m%dT%H%M%SZ"
# Code hosts act on "fixes #12" or "@name" in a pushed commit. An invisible character stops a page from doing so.
_REFERENCE = re.compile(
    r"(?<=[#!])(?=\d)|(?<=GH-)(?=\d)|(?<=\B@)(?=\w)|(?<=/issues)(?=/\d)|(?<=/pull)(?=/\d)", re.IGNORECASE
)
_JOINER = "\u2060"

Event = Literal["new", "changed", "minor", "rebaselined", "gone", "back"]
_SHARED: dict[Event, str] = {"rebaselined": "Re-baseline", "new": "Start watching"}


class Step(Struct, frozen=True):
    """One thing that happened to one watch. A file without a blob is deleted; paths are within the watch's folder."""

    watch_id: str
    event: Event
    summary: str
    files: Mapping[str, Blob | None]


def mint_name(time: datetime, *facts: str) -> str:
    return f"{time.astimezone(UTC):{_NAME_TIME}}-{short_hash(*facts, length=8)}"


def time_of(name: str) -> datetime:
    return datetime.fromisoformat(name[:16])


def record(repository: Repository, parent: str | None, steps: Sequence[Step], time: datetime) -> None:
    """Commit the steps: one commit for all re-baselines, one for all first snapshots, and one for each other step."""
    groups = [[step] for step in steps if step.event == "back"]  # A page is back before anything else happens to it.
    groups += [[step for step in steps if step.event == event] for event in _SHARED]
    groups += [[step] for step in steps if step.event not in (*_SHARED, "back")]
    drafts = [_draft(group, time, parent) for group in groups if group]
    if drafts:
        if not (parent and repository.blobs.find(f"{parent}:{ATTRIBUTES_PATH}")):
            drafts[0] = replace(
                drafts[0], files={**drafts[0].files, ATTRIBUTES_PATH: repository.blobs.write(ATTRIBUTES)}
            )
        worktree.move_branch(repository, parent, write_commits(repository, parent, drafts))


def summary_in(subject: str, watch_id: str) -> str:
    """The `Step.summary` that a commit's subject holds, if any."""
    return subject.removeprefix(f"{watch_id}: ").replace(_JOINER, "") if subject.startswith(f"{watch_id}: ") else ""


def _draft(steps: list[Step], time: datetime, parent: str | None) -> Draft:
    first = steps[0]
    subject = f"{first.watch_id}: {_REFERENCE.sub(_JOINER, one_line(first.summary))}"
    if len(steps) > 1:
        subject = f"{_SHARED[first.event]} {plural(len(steps), 'page')}"
    files = {join(SNAPSHOTS, step.watch_id, path): blob for step in steps for path, blob in step.files.items()}
    trailers = [f"{ID_TRAILER}: {step.watch_id}" for step in steps]
    name = mint_name(time, parent or "", first.event, repr(files))
    trailers += [f"{OUTCOME_TRAILER}: {first.event}", f"{CHANGE_TRAILER}: {name}"]
    return Draft("\n".join([subject, "", *trailers, ""]), signature(time), files)
