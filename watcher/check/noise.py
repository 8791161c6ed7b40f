"""Whether a page that reads differently has really changed."""

from collections.abc import Callable
from functools import cache
from itertools import chain, islice

from watcher.compare.ageing import with_old_wording
from watcher.compare.countdowns import with_old_countdowns
from watcher.compare.data import steady_data
from watcher.compare.data.present import only_tells_the_present
from watcher.compare.deliveries import with_old_delivery_days
from watcher.compare.fetches import Fetches
from watcher.compare.furniture import is_furniture, only_furniture
from watcher.compare.opening import with_old_opening_badge
from watcher.compare.pictures import without_standing_pictures
from watcher.compare.today import with_old_today
from watcher.compare.twins import with_old_passing_text
from watcher.compare.verdict import lines_of_one_only, runs_of_words, same_content, same_letters, shifted_lines, without
from watcher.compare.words import plain_text
from watcher.compare.zones import in_old_time_zone
from watcher.config.model import Watch
from watcher.extract.chrome.places import Places
from watcher.extract.patterns import search
from watcher.extract.read import Reader

_MOST_JUDGED, _MOST_SOUGHT = 2000, 100


def is_noise(
    watch: Watch, old_text: str, new_text: str, old: Callable[[], Reader | None], new: Reader, fetches: Fetches
) -> bool:
    """`old` gives a reader of the source that `old_text` came from, if that is still at hand."""
    if old_text == new_text:
        return True
    if _every_difference_counts(watch, new_text, new):
        return False
    old_text, new_text = steady_data(old_text, new.kind), steady_data(new_text, new.kind)
    if new.kind in ("json", "xml", "text") and only_tells_the_present(old_text, new_text, fetches):
        return True
    if new.kind in ("json", "csv"):
        return old_text == new_text
    new_text = _as_at_the_old_time(old_text, new_text, fetches)
    if same_content(old_text, new_text):
        return True
    if not new.leaves_chrome_out:
        return False

    # The old source is only read where the texts and the new source leave a doubt.
    @cache
    def earlier() -> Reader | None:
        return reader if (reader := old()) and reader.leaves_chrome_out else None

    def is_on_both_pages(name: str) -> bool:
        return new.mentions(name) and bool((reader := earlier()) and reader.mentions(name))

    texts = without_standing_pictures(old_text, new_text, is_on_both_pages)
    if same_letters(*texts):
        if same_content(*texts) or _cards_are_shuffled(earlier(), new):
            return True
    elif shifted := _shifted(*texts, earlier, new):
        texts = without(shifted, *texts)
        if same_content(*texts):
            return True
    if watch.alert_on and asks_for(watch, [*chain(*lines_of_one_only(texts[0], with_old_passing_text(*texts)))]):
        return False
    return only_furniture(*texts, lambda: _places(earlier()), lambda: _places(new), fetches)


def without_noise(old_text: str, new_text: str, reader: Reader, fetches: Fetches) -> str:
    """The new text with the old clocks, ages, counters and tokens, which come along with a real change."""
    if _every_difference_counts(reader.watch, new_text, reader) or reader.kind in ("json", "csv"):
        return new_text
    return with_old_passing_text(old_text, _as_at_the_old_time(old_text, new_text, fetches))


def asks_for(watch: Watch, lines: list[str]) -> bool:
    """Whether `alert_on` matches one of them, as it reads or with its link targets."""
    if not watch.alert_on:
        return False
    text = "\n".join([*map(plain_text, lines), *lines])
    return any(search(pattern, text) for pattern in watch.alert_on)


def furniture_in(text: str, reader: Reader) -> list[str]:
    """The lines of a reading that could come or go without an alert."""
    lines = (line for line in dict.fromkeys(text.split("\n")) if line and not asks_for(reader.watch, [line]))
    return [line for line in islice(lines, _MOST_JUDGED) if is_furniture(line, [line], [], lambda: _places(reader))]


def _as_at_the_old_time(old_text: str, new_text: str, fetches: Fetches) -> str:
    new_text = with_old_today(old_text, in_old_time_zone(old_text, new_text), fetches)
    new_text = with_old_opening_badge(old_text, new_text)
    for restore in (with_old_wording, with_old_countdowns, with_old_delivery_days):
        new_text = restore(old_text, new_text, fetches)
    return new_text


def _places(reader: Reader | None) -> Places | None:
    """Lines that a rule picks out are no furniture."""
    return reader.places() if reader and reader.leaves_chrome_out and not reader.watch.keep_lines else None


def _every_difference_counts(watch: Watch, text: str, reader: Reader) -> bool:
    """In a command's output, in source code, and in a single line of text, even a counter is what was asked for."""
    is_data = reader.kind == "file" or (bool(watch.command) and reader.kind == "text")
    is_picked = bool(watch.select or watch.keep_lines or reader.kind == "text") and text.count("\n") <= 1
    return is_data or is_picked or watch.content == "source"


def _cards_are_shuffled(old: Reader | None, new: Reader) -> bool:
    in_order = old.text_with_cards_sorted() if old else ""
    return bool(in_order) and same_content(in_order, new.text_with_cards_sorted())


def _shifted(old_text: str, new_text: str, earlier: Callable[[], Reader | None], new: Reader) -> set[str]:
    """A change of markup, such as a new banner, may move text that has not changed between content and chrome."""
    gone, added = (list(filter(None, lines)) for lines in lines_of_one_only(old_text, new_text))
    may_have_left = bool(gone) and new.may_hold_any(map(runs_of_words, gone[:_MOST_SOUGHT]))
    if not ((may_have_left or len(added) > len(gone)) and (old := earlier())):
        return set()
    if not (may_have_left or old.may_hold_any(map(runs_of_words, added[:_MOST_SOUGHT]))):
        return set()
    return shifted_lines(old_text, new_text, old.text_with_chrome(), new.text_with_chrome())
