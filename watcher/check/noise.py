"""Whether a page that reads differently has really changed."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from watcher.compare.ageing import with_old_wording
from watcher.compare.countdowns import with_old_countdowns
from watcher.compare.data import steady_data
from watcher.compare.deliveries import with_old_delivery_days
from watcher.compare.fetches import Fetches
from watcher.compare.furniture import is_furniture, only_furniture
from watcher.compare.opening import with_old_opening_badge
from watcher.compare.pictures import without_standing_pictures
from watcher.compare.today import with_old_today
from watcher.compare.verdict import same_but_for_scope, same_content, same_letters, words_gone
from watcher.compare.zones import in_old_time_zone
from watcher.config.model import Watch
from watcher.extract.chrome.places import Places
from watcher.extract.read import Reader

_MOST_JUDGED = 2000


def is_noise(
    watch: Watch, old_text: str, new_text: str, old: Callable[[], Reader | None], new: Reader, fetches: Fetches
) -> bool:
    """`old` gives a reader of the source that `old_text` came from, if that is still at hand."""
    if old_text == new_text:
        return True
    if _every_difference_counts(watch, new_text, new):
        return False
    old_text, new_text = steady_data(old_text, new.kind), steady_data(new_text, new.kind)
    if new.kind in ("json", "csv"):
        return old_text == new_text
    new_text = with_old_today(old_text, in_old_time_zone(old_text, new_text), fetches)
    new_text = with_old_opening_badge(old_text, new_text)
    for restore in (with_old_wording, with_old_countdowns, with_old_delivery_days):
        new_text = restore(old_text, new_text, fetches)
    if same_content(old_text, new_text):
        return True
    if not new.leaves_chrome_out:
        return False

    # The old source is only read where the texts and the new source leave a doubt.
    @cache
    def earlier() -> Reader | None:
        return reader if (reader := old()) and reader.leaves_chrome_out else None

    if _markup_explains(old_text, new_text, earlier, new):
        return True
    return only_furniture(old_text, new_text, lambda: _places(earlier()), lambda: _places(new), fetches)


def furniture_in(text: str, reader: Reader) -> list[str]:
    """The lines of a reading that could come or go without an alert."""
    lines = filter(None, dict.fromkeys(text.split("\n")))
    return [line for line in islice(lines, _MOST_JUDGED) if is_furniture(line, [line], [], lambda: _places(reader))]


def _places(reader: Reader | None) -> Places | None:
    """Lines that a rule picks out are no furniture."""
    return reader.places() if reader and reader.leaves_chrome_out and not reader.watch.keep_lines else None


def _every_difference_counts(watch: Watch, text: str, reader: Reader) -> bool:
    """In a command's output, in source code, and in a single line of text, even a counter is what was asked for."""
    is_data = reader.kind == "file" or (bool(watch.command) and reader.kind == "text")
    is_picked = bool(watch.select or watch.keep_lines or reader.kind == "text") and text.count("\n") <= 1
    return is_data or is_picked or watch.content == "source"


def _markup_explains(old_text: str, new_text: str, earlier: Callable[[], Reader | None], new: Reader) -> bool:
    def is_on_both_pages(name: str) -> bool:
        return new.mentions(name) and bool((reader := earlier()) and reader.mentions(name))

    texts = without_standing_pictures(old_text, new_text, is_on_both_pages)
    if texts != (old_text, new_text) and same_content(*texts):
        return True
    old_text, new_text = texts
    if same_letters(old_text, new_text) and (reader := earlier()):
        in_order = reader.text_with_cards_sorted()
        return bool(in_order) and same_content(in_order, new.text_with_cards_sorted())
    # A change of markup may move text that has not changed between content and chrome.
    if not (new.may_hold(words_gone(old_text, new_text)) and (reader := earlier())):
        return False
    if not reader.may_hold(words_gone(new_text, old_text)):
        return False
    return same_but_for_scope(old_text, new_text, reader.text_with_chrome(), new.text_with_chrome())
