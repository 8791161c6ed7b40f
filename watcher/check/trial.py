"""Checks a watch once, as if it were new, and records nothing."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from watcher.archive.blobs import MemoryBlobs
from watcher.archive.layout import CONTENT
from watcher.check.document import Document
from watcher.check.values import Tools
from watcher.clock import now
from watcher.config.model import Watch
from watcher.downloads.links import links_of, matching
from watcher.extract.patterns import PatternTooSlow
from watcher.fetch.replies import Failure
from watcher.fetch.sources import Fetcher


class Trial(NamedTuple):
    text: str = ""
    failure: Failure | None = None
    # The names of the linked files that `download` matches. They are not fetched.
    files: tuple[str, ...] = ()

    @property
    def needs_browser(self) -> bool:
        return self.failure is not None and self.failure.kind == "script_shell"


def try_watch(root: Path, watch: Watch) -> Trial:
    with closing(Fetcher(root)) as fetcher:
        tools = Tools(fetcher, MemoryBlobs(), now())
        page = Document(watch, {}, None, tools).examine(lambda _: fetcher.page(watch))
    if isinstance(page.reply, Failure):
        return Trial(failure=page.reply)
    try:
        files = matching(links_of(page.reply) or (), watch.download) if watch.download else {}
    except PatternTooSlow as error:
        return Trial(failure=Failure("limit", str(error), error.advice))
    text = tools.blobs.read(page.versions[-1].files[CONTENT] or "").decode()
    return Trial(text, files=tuple(link.name for link in files))
