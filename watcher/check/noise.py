"""Whether a page that reads differently has really changed."""

from collections.abc import Callable

from watcher.compare.verdict import same_content
from watcher.config.model import Watch
from watcher.extract.read import Reader


def is_noise(watch: Watch, old_text: str, new_text: str, old: Callable[[], Reader | None], new: Reader) -> bool:
    """`old` gives a reader of the source that `old_text` came from, if that is still at hand."""
    return same_content(old_text, new_text)
