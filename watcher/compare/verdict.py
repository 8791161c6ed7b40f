"""Whether two readings differ in more than noise."""

import re
from collections import Counter

from watcher.compare.addresses import same_targets
from watcher.compare.reduced import Line, in_order, joined, reduced, unmarked

_LONGEST_ENTRY = 80
_PICTURE = re.compile(r"!\[[^\]]*\]")
TARGET = re.compile(r"\]\([^)\s]*\)")
_RUN_OF_WORDS = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)*")


def same_content(old: str, new: str) -> bool:
    """True if they differ only in layout, in passing text, in the form of links, or in the order of unordered items."""
    # Most changes show in the length of the lines that differ, which spares reducing the others.
    gone, added = (
        sum(len(reduced(line).words.replace(" ", "")) for line in lines) for lines in lines_of_one_only(old, new)
    )
    if gone != added:
        return False
    before, after = ([reduced(line) for line in text.split("\n")] for text in _where_they_differ(old, new))
    if joined(before) != joined(after) and joined(in_order(before)) != joined(in_order(after)):
        return False
    if _gains_a_link(before, after):
        return False
    return same_targets(*([link for line in lines for link in line.links] for lines in (before, after)))


def same_letters(old: str, new: str) -> bool:
    """True if one may be the other in another order."""
    gone, added = ("".join(reduced(line).words for line in lines) for lines in lines_of_one_only(old, new))
    return Counter(gone.replace(" ", "")) == Counter(added.replace(" ", ""))


def runs_of_words(line: str) -> set[str]:
    return set(_RUN_OF_WORDS.findall(TARGET.sub("\n", _PICTURE.sub("\n", line))))


def shifted_lines(old: str, new: str, old_page: str, new_page: str) -> set[str]:
    """The lines that differ although both whole pages have them, so that only our choice of content has shifted."""
    on_page = {unmarked(line) for page in (old_page, new_page) for line in page.split("\n")}
    changed_on_page = words_that_differ(*lines_of_one_only(old_page, new_page))
    gone, added = lines_of_one_only(old, new)
    shifted = words_that_differ(gone, added) - changed_on_page if old_page and new_page else set()
    return {line for line in gone + added if reduced(line).words in shifted and unmarked(line) in on_page}


def without(lines: set[str], old: str, new: str) -> tuple[str, str]:
    old, new = ("\n".join(line for line in text.split("\n") if line not in lines) for text in (old, new))
    return old, new


def _gains_a_link(before: list[Line], after: list[Line]) -> bool:
    """What a short line has promised, such as minutes or a day to book, is now there."""
    was, now = (Counter(line.words for line in lines for _ in _pages_linked(line)) for lines in (before, after))
    return not (now - was).keys().isdisjoint(line.words for line in before)


def _pages_linked(line: Line) -> list[str]:
    is_entry = len(line.words) < _LONGEST_ENTRY and not line.marker.startswith("#")
    return [target for label, target in line.links if is_entry and label[:1] != "!" and target.startswith("http")]


def lines_of_one_only(old: str, new: str) -> tuple[list[str], list[str]]:
    """The lines that only one of them has, wherever they stand."""
    was, now = Counter(old.split("\n")), Counter(new.split("\n"))
    return list((was - now).elements()), list((now - was).elements())


def words_that_differ(gone: list[str], added: list[str]) -> set[str]:
    was, now = (Counter(reduced(line).words for line in lines) for lines in (gone, added))
    return {words for words in was + now if words and was[words] != now[words]}


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    """Without the blocks that both begin and end with."""
    before, after = old.split("\n\n"), new.split("\n\n")
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    start = next((index for index, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    start = min(len(before), len(after)) if start is None else start
    return "\n\n".join(before[start:]), "\n\n".join(after[start:])
