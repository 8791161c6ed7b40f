"""Finds what two sequences have in common, in time that stays near their length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import Indel

Pair = tuple[int, int]
# Up to this product of lengths, the longest common subsequence is found exactly.
_EXACT = 100_000_000


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The positions of equal items, rising on both sides."""
    if len(old) * len(new) <= _EXACT:
        return _exact(old, new, range(len(old)), range(len(new)))
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new) if in_new[item] == in_old[item] == 1}
    anchors = _longest_rise([(at, places[item]) for at, item in enumerate(old) if item in places])
    pairs: list[Pair] = []
    for before, after, anchor in gaps(anchors, len(old), len(new)):
        if before and after:
            shared = [at for at in before if old[at] in in_new], [at for at in after if new[at] in in_old]
            pairs += _piecewise(old, new, *shared)
        pairs += [anchor] if anchor else []
    return pairs


def gaps(pairs: list[Pair], old_length: int, new_length: int) -> Iterator[tuple[range, range, Pair | None]]:
    """What lies before each pair on either side, with that pair, and then what follows the last."""
    left = right = 0
    for pair in pairs:
        yield range(left, pair[0]), range(right, pair[1]), pair
        left, right = pair[0] + 1, pair[1] + 1
    yield range(left, old_length), range(right, new_length), None


def _exact(old: Sequence[Hashable], new: Sequence[Hashable], before: Sequence[int], after: Sequence[int]) -> list[Pair]:
    blocks = Indel.editops([old[at] for at in before], [new[at] for at in after]).as_matching_blocks()
    return [pair for a, b, size in blocks for pair in zip(before[a : a + size], after[b : b + size], strict=True)]


def _piecewise(old: Sequence[Hashable], new: Sequence[Hashable], before: list[int], after: list[int]) -> list[Pair]:
    if len(before) * len(after) <= _EXACT:
        return _exact(old, new, before, after)
    left, right = len(before) // 2, len(after) // 2
    return _piecewise(old, new, before[:left], after[:right]) + _piecewise(old, new, before[left:], after[right:])


def _longest_rise(pairs: list[Pair]) -> list[Pair]:
    ends: list[int] = []
    lengths = []
    for _, place in pairs:
        length = bisect_left(ends, place)
        ends[length : length + 1] = [place]
        lengths.append(length)
    chain: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]
