"""Among the lines that differ, tells which moved and which are edits of each other."""

from bisect import bisect_left, bisect_right
from collections import Counter

from rapidfuzz import process
from rapidfuzz.distance import Indel

from watcher.compare.align import Pair, gaps
from watcher.compare.lines import Line
from watcher.compare.words import literal, split_cells, split_words

# Lines that share fewer of their words are shown as one removed and one added.
_ALIKE = 0.4
_COMPARISONS = 250_000
_LEAST_REACH = 8
_WORDS_COMPARED = 200
_FEW_WORDS = 4
# A line this long that turns up elsewhere is no coincidence.
_DISTINCTIVE = 40


def moves(old: list[Line], new: list[Line], removed: list[int], added: list[int]) -> dict[int, int]:
    """The new place of each removed line that was added elsewhere."""
    places: dict[str, list[int]] = {}
    for at in reversed(added):
        places.setdefault(new[at].source, []).append(at)
    candidates = [at for at in removed if old[at].source in places and old[at].kind != "syntax"]
    counts = Counter(line.source for line in (*old, *new)) if candidates else Counter()
    moved: dict[int, int] = {}
    for at in candidates:
        source, body = old[at].source, old[at].body
        if places[source] and (len(body) >= _DISTINCTIVE or (counts[source] == 2 and any(map(str.isalpha, body)))):
            moved[at] = places[source].pop()
    # Short and repeated lines go along with their neighbours.
    free = set(added) - set(moved.values())
    for step in (1, -1):
        for at in candidates[::step]:
            place = moved.get(at - step, -2) + step
            if at not in moved and place in free and new[place].source == old[at].source:
                moved[at] = place
                free.remove(place)
    return moved


def edits(old: list[Line], new: list[Line]) -> list[Pair]:
    """The lines of one differing stretch that are versions of each other, rising on both sides."""
    if not (old and new):
        return []
    before, after = list(map(_compared_words, old)), list(map(_compared_words, new))
    reach = max(_LEAST_REACH, _COMPARISONS // len(old) // 2)
    scored: list[tuple[Pair, float]] = []
    expected = 0
    for at, words in enumerate(before):
        start = max(0, expected - reach)
        nearby = after[start : expected + reach]
        found = process.extract(words, nearby, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE, limit=None)
        found.sort(key=lambda match: (-match[1], abs(start + match[2] - expected)))
        matches = [(start + place, score) for _, score, place in found[:4] if _fit(old[at], new[start + place])]
        scored += (((at, place), score * score) for place, score in sorted(matches, reverse=True))
        expected = matches[0][0] + 1 if matches else min(expected + 1, len(new))
    pairs: list[Pair] = []
    for left, right, pair in gaps(_heaviest_rise(scored), len(old), len(new)):
        # A figure or a name that stands alone shares no word with its next version, but it keeps its place.
        if len(left) == len(right):
            facing = zip(left, right, strict=True)
            pairs += ((a, b) for a, b in facing if len(before[a] + after[b]) <= 2 * _FEW_WORDS and _fit(old[a], new[b]))
        pairs += [pair] if pair else []
    return pairs


def _fit(old: Line, new: Line) -> bool:
    return old.kind == new.kind or {old.kind, new.kind} == {"text", "heading"}


def _compared_words(line: Line) -> list[str]:
    if line.kind != "table":
        return _words(line.body)
    first, *others = split_cells(line.body) or [""]
    name, rest = _words(first), _words(" ".join(others))
    # A row's first cell names it, so it weighs a little more than all the others.
    return name * (1 + len(rest) // (len(name) or 1)) + rest


def _words(text: str) -> list[str]:
    words = split_words(literal(text)[: 10 * _WORDS_COMPARED].lower())
    return [word for word in words if word[0].isalnum()][:_WORDS_COMPARED]


def _heaviest_rise(scored: list[tuple[Pair, float]]) -> list[Pair]:
    """Of pairs that rise on the left, and fall on the right within one line, the chain with the most weight."""
    # The best chains so far, by where they end: later ones weigh more.
    ends, weights, lasts = [-1], [0.0], [-1]
    earlier: list[int] = []
    for index, ((_, place), score) in enumerate(scored):
        at = bisect_left(ends, place)
        weight = weights[at - 1] + score
        earlier.append(lasts[at - 1])
        if at < len(ends) and ends[at] == place and weights[at] >= weight:
            continue
        beaten = slice(at, bisect_right(weights, weight, at))
        ends[beaten], weights[beaten], lasts[beaten] = [place], [weight], [index]
    chain, index = [], lasts[-1]
    while index >= 0:
        chain.append(scored[index][0])
        index = earlier[index]
    return chain[::-1]
