"""A page that is gone for good, or back again, is news. Its snapshot stays."""

from msgspec.structs import replace

from watcher.archive.commits import Step
from watcher.archive.layout import ABOUT, encode_about
from watcher.archive.state import WatchState
from watcher.check.document import Document
from watcher.check.health import PATIENCE
from watcher.fetch.replies import Failure


def is_gone(document: Document, state: WatchState, failure: Failure) -> bool:
    lasting = state.failures + 1 >= PATIENCE and state.failure is not None and state.failure.kind == "gone"
    about = document.about if failure.kind == "gone" else None
    return about is not None and about.request == document.request and (lasting or about.gone is not None)


def gone_steps(document: Document, failure: Failure) -> tuple[Step, ...]:
    if not document.about or document.about.gone:
        return ()
    about = document.tools.blobs.write(encode_about(replace(document.about, gone=failure.status)))
    return (Step(document.watch.id, "gone", f"the page is gone ({failure.cause})", {ABOUT: about}),)


def back_steps(document: Document, state: WatchState) -> tuple[Step, ...]:
    """For a page that has just been read."""
    if document.seen and not state.failure:
        return ()
    if not (document.about and document.about.gone and document.about.request == document.request):
        return ()
    about = document.tools.blobs.write(encode_about(replace(document.about, gone=None)))
    return (Step(document.watch.id, "back", "the page is back", {ABOUT: about}),)
