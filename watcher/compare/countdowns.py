"""A count of days that moves by just the time that has passed, as in "Only 46 days until the rally"."""

import re
from datetime import timedelta
from itertools import product

from watcher.compare.fetches import Fetches
from watcher.compare.verdict import lines_of_one_only
from watcher.extract.wordlists import any_of

_DAYS = r"(?:days?|tagen?|jours?|d[ií]as?|giorn[oi]|dag(?:en|ar)?|dni|д(?:ень|ня|ней))\b"
_LEFT = any_of(
    rf"""
    \d+(?= (?:more )?{_DAYS} (?:left|until|till|to go|remain\w*|away|bis|restant\w*|para|avant|kvar|до)\b)
    | (?:(?<=\bnoch )|(?<=\bplus que )|(?<=\bfaltan )|(?<=\bfaltam )|(?<=\bquedan )|(?<=\bmancano )|(?<=\bnog )
    |(?<=\bосталось )|(?<=\bends in )|(?<=\bcloses in )|(?<=\bstarts in )|(?<=\bexpires in ))\d+(?= {_DAYS})
    | (?<=あと)\d+(?=日) | (?<=还有)\d+(?=天)
    """
)
_PASSED = any_of(rf"\d+(?= {_DAYS} (?:since|without|old)\b)")
_MOST_LINES, _LONGEST_NUMBER = 100, 5


def with_old_countdowns(old: str, new: str, fetches: Fetches) -> str:
    """The new text with the old lines that count to the same day."""
    passed = (fetches[1] - fetches[0]) / timedelta(days=1)
    gone, added = lines_of_one_only(old, new)
    same: dict[str, str] = {}
    for count, direction in ((_LEFT, -1), (_PASSED, 1)) if len(gone) + len(added) <= 2 * _MOST_LINES else ():
        for was, now in product(*([line for line in lines if count.search(line)] for lines in (gone, added))):
            if count.sub("", was) == count.sub("", now) and _moves_by(direction * passed, count, was, now):
                same[now] = was
    return "\n".join(same.get(line, line) for line in new.split("\n")) if same else new


def _moves_by(days: float, count: re.Pattern[str], old: str, new: str) -> bool:
    was, now = ([int(each[:_LONGEST_NUMBER]) for each in count.findall(line)] for line in (old, new))
    return all(abs(second - first - days) < 1 for first, second in zip(was, now, strict=False))
