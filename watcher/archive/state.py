"""Run state: what is worth remembering between runs but is no part of the history."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from watcher.archive.importer import Draft, signature, write_commits
from watcher.archive.layout import Blob
from watcher.archive.repository import Repository
from watcher.branches import STATE_BRANCH
from watcher.clock import now
from watcher.fetch.replies import Failure, Validators

_FILE = "state.json"
_MEMOS = "memos/"


class Variation(Struct, frozen=True, omit_defaults=True):
    """How a document has differed from one request to the next."""

    # This many more changes are confirmed thoroughly.
    doubts: int = 0
    # The hash of the text before its last change. A page that returns to it may be taking turns.
    earlier: str = ""
    # The numbers of the snapshot's lines that some fetch has lacked, once it has been seen to vary.
    rotating: tuple[int, ...] | None = None


class Seen(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The last good fetch of a document. It holds only while the archive still has the `about` that it names."""

    about: Blob
    fingerprint: str
    validators: Validators = Validators()
    sha256: str = ""
    digest: str = ""
    # Of the bytes around its scripts, if those alone decide what is read.
    around_scripts: str = ""
    # How many replies in a row have been 304.
    not_modified: int = 0
    variation: Variation = Variation()
    # The last check found most of its text missing, and waits for this one to agree.
    held: bool = False
    # It had its closing `</html>`, so a reply without one is likely cut off.
    closed: bool = False


class WatchState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    checked: datetime | None = None
    # Of the watch's settings at that check. Editing them makes it due.
    settings: str = ""
    # There is more to do, so the watch stays due.
    unfinished: bool = False
    # When a crawl's pages with problems were last all revisited. That does not count as a check.
    rechecked: datetime | None = None
    failure: Failure | None = None
    failures: int = 0
    failing_since: datetime | None = None
    # Someone has been told of this streak, and must hear when it ends.
    reported: bool = False
    moved_to: str | None = None
    seen: Seen | None = None
    # What `download` and `crawl` keep about their documents, and texts that a shallow clone would lack.
    memos: dict[str, Blob] = {}


class Notice(Struct, omit_defaults=True):
    """News of a watch's health, kept until everyone concerned has it."""

    watch_id: str
    kind: Literal["failing", "recovered"]
    time: datetime
    since: datetime
    failure: Failure | None = None
    told: set[str] = field(default_factory=set)


class Cursor(Struct, frozen=True, omit_defaults=True):
    """How far one target has been told, at one frequency."""

    change: str
    # When it was opened or last moved.
    time: datetime
    # How often it has moved, which tells the further of two copies.
    moves: int = 0
    # What a digest covers, so that a topic's move to another frequency is noticed.
    topics: frozenset[str] = frozenset()
    # For topics that came since it last moved: the change that each has been told up to.
    starts: dict[str, str] = {}


class Clearance(Struct, frozen=True):
    """The identities of those who had left nothing, by these subscriber records and the mailbox up to this message."""

    identities: frozenset[str]
    records: frozenset[str]
    mailbox: str
    uid: int


class State(Struct, kw_only=True, omit_defaults=True):
    last_run: datetime | None = None
    # The starts of the last runs before that one, oldest first, to tell when the next is overdue.
    earlier_runs: list[datetime] = field(default_factory=list)
    watches: dict[str, WatchState] = field(default_factory=dict)
    cursors: dict[str, Cursor] = field(default_factory=dict)
    # Where a missing cursor starts: at the end of the last delivery.
    cursor_start: str | None = None
    notices: list[Notice] = field(default_factory=list)
    clearance: Clearance | None = None
    # Larger things that a feature keeps between runs, by name. Each is a file of its own on the branch.
    memos: dict[str, Blob] = field(default_factory=dict)
    # The remote's state commit that this state already includes.
    upstream: str | None = None


def tracking_ref(repository: Repository) -> str:
    return f"refs/remotes/{repository.remote}/{STATE_BRANCH}"


def load_state(repository: Repository) -> State:
    """This clone's state, joined with the remote's as last fetched. State that is lost or damaged starts afresh."""
    ours = _read(repository, repository.resolve(f"refs/heads/{STATE_BRANCH}"))
    upstream = repository.resolve(tracking_ref(repository)) if repository.remote else None
    if upstream == ours.upstream:
        return ours
    return replace(_merged(ours, _read(repository, upstream)), upstream=upstream)


def save_state(repository: Repository, state: State) -> None:
    memos = [*state.memos.values(), *(blob for watch in state.watches.values() for blob in watch.memos.values())]
    files = {_MEMOS + blob: blob for blob in memos}
    files[_FILE] = repository.blobs.write(msgspec.json.encode(state, order="deterministic"))
    draft = Draft("Run state\n\nWatcher rewrites this branch on every run.\n", signature(now()), files)
    write_commits(repository, None, [draft], f"refs/heads/{STATE_BRANCH}")


def _read(repository: Repository, commit: str | None) -> State:
    blob = commit and repository.blobs.find(f"{commit}:{_FILE}")
    try:
        return msgspec.json.decode(repository.blobs.read(blob), type=State) if blob else State()
    except msgspec.DecodeError:
        return State()


def _merged(ours: State, theirs: State) -> State:
    """Whichever is further on, entry by entry."""
    older, newer = (ours, theirs) if _stamp(ours.last_run) <= _stamp(theirs.last_run) else (theirs, ours)
    watches = older.watches | newer.watches
    for watch_id, watch in older.watches.items():
        watches[watch_id] = max(watches[watch_id], watch, key=lambda each: _stamp(each.checked))
    cursors = ours.cursors | theirs.cursors
    for key, cursor in ours.cursors.items():
        cursors[key] = max(cursors[key], cursor, key=lambda each: each.moves)
    notices: dict[tuple[str, str, datetime], Notice] = {}
    for notice in sorted([*theirs.notices, *ours.notices], key=lambda each: each.time):
        notices.setdefault((notice.watch_id, notice.kind, notice.since), notice).told |= notice.told
    memos = older.memos | newer.memos
    return replace(newer, watches=watches, cursors=cursors, notices=list(notices.values()), memos=memos)


def _stamp(time: datetime | None) -> float:
    return time.timestamp() if time else 0.0
