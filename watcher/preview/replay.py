"""Goes through a watch's stored sources in order, as runs under its present rules would have."""

from collections.abc import Iterator

from msgspec import Struct

from watcher.archive.history import Change, History
from watcher.archive.layout import ABOUT
from watcher.check.reading import stored_reader
from watcher.check.significance import is_significant
from watcher.config.model import Watch
from watcher.preview.steps import Step, Version, version_of

ALERTS_REPLAYED = 30


class PastAlert(Struct, frozen=True):
    name: str
    summary: str
    # "silenced", "announced", or "unreadable" when the new rules cannot read the stored source.
    fate: str


def replayed(watch: Watch, history: History) -> Iterator[tuple[PastAlert, Step | None]]:
    """Each alert, oldest first, with the step that would still raise it."""
    changes = [change for change in history.of(watch.id) if ABOUT in change.files and "" in change.documents]
    alerts = [at for at, change in enumerate(changes) if change.event == "changed"][-ALERTS_REPLAYED:]
    kept: Version | None = None
    announced = ""
    for at, change in enumerate(changes[max(alerts[0] - 1, 0) :] if alerts else ()):
        fate, step = "silenced", None
        if not (version := _version_at(watch, history, change)):
            fate = "unreadable"
        elif kept is None or change.event not in ("changed", "minor"):
            fate, kept, announced = "announced", version, version.text
        elif not (taken := Step(kept, version)).is_noise():
            if is_significant(announced, kept.text, version.text, version.reader, taken.fetches):
                fate, step, announced = "announced", taken, version.text
            kept = version
        if change.event == "changed" and at:
            yield PastAlert(change.name, change.summary, fate), step


def _version_at(watch: Watch, history: History, change: Change) -> Version | None:
    about = history.about(change)
    source = history.blob_at(change.commit, watch.id, about.source) if about and about.source else None
    reader = stored_reader(history.repository.blobs, about, source, watch)
    return version_of(reader, about.fetched) if about and reader else None
