"""Whether a page that reads differently has really changed."""

from collections.abc import Callable

from watcher.compare.verdict import same_but_for_scope, same_content
from watcher.config.model import Watch
from watcher.extract.read import Reader


def is_noise(watch: Watch, old_text: str, new_text: str, old: Callable[[], Reader | None], new: Reader) -> bool:
    """`old` gives a reader of the source that `old_text` came from, if that is still at hand."""
    if old_text == new_text:
        return True
    if new.is_exact or _is_one_value(watch, new_text):
        return False
    if same_content(old_text, new_text):
        return True
    new_page = new.text_with_chrome()
    old_page = new_page and (reader := old()) and reader.text_with_chrome()
    return bool(old_page and new_page and same_but_for_scope(old_text, new_text, old_page, new_page))


def _is_one_value(watch: Watch, text: str) -> bool:
    """Whoever picks out a single line wants to hear of it, even if it is a counter."""
    return bool(watch.select or watch.keep_lines) and text.count("\n") <= 1
