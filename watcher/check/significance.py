"""Whether a change is worth an alert under a watch's `threshold` and `alert_on`."""

import re
from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from watcher.check.noise import asks_for, without_noise
from watcher.compare.diff import Diff
from watcher.compare.fetches import Fetches
from watcher.extract.read import Reader

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_BULLETS = re.compile(r"(?:^- .*\n)+", re.MULTILINE)
# Past this many pairs of words, order is ignored, which is much quicker and counts a little less.
_MOST_PAIRS = 4_000_000_000


def is_significant(announced: str, old: str, new: str, reader: Reader, fetches: Fetches) -> bool:
    """`announced` is the text as last announced, so that small edits add up. `reader` is the new text's."""
    watch = reader.watch

    def compared_with(earlier: str) -> Iterator[str]:
        return map(_with_bullets_sorted, (earlier, without_noise(earlier, new, reader, fetches)))

    if watch.threshold and changed_share(*compared_with(announced)) < watch.threshold:
        return False
    if not watch.alert_on:
        return True
    rows = (row for row in Diff(*compared_with(old)).rows if row.old != row.new)
    return asks_for(watch, [line for row in rows for line in (row.old, row.new) if line])


def _with_bullets_sorted(text: str) -> str:
    return _BULLETS.sub(lambda run: "".join(sorted(run[0].splitlines(keepends=True))), text)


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
