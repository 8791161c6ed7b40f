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
from watcher.fetch.replies import Failure
from watcher.fetch.sources import Fetcher


class Trial(NamedTuple):
    text: str = ""
    failure: Failure | None = None


def try_watch(root: Path, watch: Watch) -> Trial:
    with closing(Fetcher(root)) as fetcher:
        tools = Tools(fetcher, MemoryBlobs(), now())
        page = Document(watch, {}, None, tools).examine(lambda _: fetcher.page(watch))
    if isinstance(page.reply, Failure):
        return Trial(failure=page.reply)
    return Trial(tools.blobs.read(page.versions[-1].files[CONTENT] or "").decode())
