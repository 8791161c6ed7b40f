"""Whether a change is worth an alert under a watch's `threshold` and `alert_on`."""

import re
from collections import Counter

from rapidfuzz.distance import Indel

from watcher.compare.diff import Diff
from watcher.compare.words import plain_text
from watcher.config.model import Watch
from watcher.extract.patterns import search

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
# Past this many pairs of words, order is ignored, which is much quicker and counts a little less.
_MOST_PAIRS = 4_000_000_000


def is_significant(watch: Watch, announced: str, old: str, new: str) -> bool:
    """`announced` is the text as last announced, so that small edits add up."""
    if watch.threshold and changed_share(announced, new) < watch.threshold:
        return False
    if not watch.alert_on:
        return True
    rows = (row for row in Diff(old, new).rows if row.old != row.new)
    lines = [line for row in rows for line in (row.old, row.new) if line]
    # Once as it reads, and once with its link targets.
    changed = "\n".join([*map(plain_text, lines), *lines])
    return any(search(pattern, changed) for pattern in watch.alert_on)


def changed_share(old: str, new: str) -> float:
    """The share of the longer text's words that the other lacks."""
    before, after = (_WORD.findall(re.sub(r"\]\(([^)]*)\)", _one_word, text)) for text in (old, new))
    if len(before) * len(after) > _MOST_PAIRS:
        common = (Counter(before) & Counter(after)).total()
    else:
        common = Indel.similarity(before, after) // 2
    return 1 - common / max(len(before), len(after), 1)


def _one_word(link: re.Match[str]) -> str:
    return f" {link[1].encode().hex()} "
