"""Whether a line reads like a site's furniture or like a statement, in many languages.

The model is a sum of weights, one for each word, pair of words and run of letters. `training/` makes them.
"""

import re
from array import array
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from math import sqrt
from pathlib import Path
from zlib import crc32

WEIGHTS = Path(__file__).with_name("phrasing.bin")
SLOTS = 1 << 21
# Weights are stored as whole multiples of this.
STEP = 1 / 8
# Stands before the figure that is asked about.
MARK = "\0"
FIGURE = re.compile(r"\d+(?:[.,:/-]\d+)*")
_WORD = r"(?:[^\W\d_\u3040-\u9fff]|[\u064b-\u065f\u0900-\u0e7f])+"
# A figure, a word with its vowel signs, a Chinese or Japanese sign, or a mark that is no mere ornament.
_TOKEN = re.compile(rf"\0?{FIGURE.pattern}|{_WORD}|[\u3040-\u9fff?!:%$€£¥©？！：]")
_DIGIT = re.compile(r"\d")
_REACH, _NEAR = 4, 2


@lru_cache(maxsize=1024)
def furniture_odds(line: str) -> float:
    """Log odds, where 0 is even. With a `MARK` in the line, they are that the figure after it changes by itself."""
    weights, slots = _weights(), slots_of(line)
    return STEP * sum(map(weights.__getitem__, slots)) / sqrt(len(slots))


def share_known(text: str) -> float:
    """Of its words. About a quarter of those in an unknown language seem known, since words share their weights."""
    weights, words = _weights(), [token for token in _TOKEN.findall(text.lower()) if token[0].isalpha()]
    return sum(weights[_slot(f"<{word}>")] != 0 for word in words) / max(len(words), 1)


def slots_of(line: str) -> set[int]:
    tokens = _TOKEN.findall(_DIGIT.sub("0", line.lower()))
    slots: set[int] = set()
    if (marked := next((at for at, token in enumerate(tokens) if token[0] == MARK), None)) is not None:
        # A date and a counter may share a line, so only the words around the figure count.
        before, after = tokens[max(0, marked - _REACH) : marked], tokens[marked + 1 : marked + 1 + _REACH]
        tokens = [*before, tokens[marked].lstrip(MARK), *after]
        for distance, token in enumerate(tokens, -len(before)):
            if abs(distance) <= _NEAR:
                slots.update(_slots_of_word(token, "near"), [_slot(f"{distance}:{token}")])
    slots.update(*(_slots_of_word(token, "") for token in tokens))
    slots.update(_slot(f"{first} {second}") for first, second in pairwise(["^", *tokens, "$"]))
    return slots


@lru_cache(maxsize=50_000)
def _slots_of_word(word: str, role: str) -> tuple[int, ...]:
    return tuple(_slot(role + run) for run in _runs(word))


def _runs(word: str) -> Iterator[str]:
    padded = f"<{word}>"
    yield padded
    for size in (2, 3) if "\u0e00" <= word[0] <= "\ud7a3" else (3, 5):
        yield from (padded[at : at + size] for at in range(len(padded) - size + 1) if len(word) > 1)


def _slot(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % SLOTS


@cache
def _weights() -> "array[int]":
    return array("b", WEIGHTS.read_bytes())
