"""Whether a line reads like a site's furniture or like a statement, and whether like a notice, in many languages.

Each model is a sum of weights, one for each word, pair of words and run of letters. `training/` makes them.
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
NOTICE_WEIGHTS = Path(__file__).with_name("notices.bin")
# Weights are stored as whole multiples of this.
STEP = 1 / 8
# A text with a lower `share_known` is in a language that the models have not learned.
KNOWN_LANGUAGE = 0.5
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
    return odds_of(line, WEIGHTS)


@lru_cache(maxsize=1024)
def notice_odds(line: str) -> float:
    """Log odds that it tells of something such as a closure, and is no promotion, small print or canned message."""
    return odds_of(line, NOTICE_WEIGHTS)


def share_known(text: str) -> float:
    """Of its words. About a fifth of those in an unknown language seem known, since words share their weights."""
    weights, words = _weights(WEIGHTS), [token for token in _TOKEN.findall(text.lower()) if token[0].isalpha()]
    return sum(weights[_hash(f"<{word}>") % len(weights)] != 0 for word in words) / max(len(words), 1)


def odds_of(line: str, path: Path) -> float:
    """Features share the weights by their hashes."""
    weights, features = _weights(path), features_of(line)
    count = len(weights)
    return STEP * sum([weights[feature % count] for feature in features]) / sqrt(len(features))


@lru_cache(maxsize=16)
def features_of(line: str) -> set[int]:
    tokens = _TOKEN.findall(_DIGIT.sub("0", line.lower()))
    features: set[int] = set()
    if (marked := next((at for at, token in enumerate(tokens) if token[0] == MARK), None)) is not None:
        # A date and a counter may share a line, so only the words around the figure count.
        before, after = tokens[max(0, marked - _REACH) : marked], tokens[marked + 1 : marked + 1 + _REACH]
        tokens = [*before, tokens[marked].lstrip(MARK), *after]
        for distance, token in enumerate(tokens, -len(before)):
            if abs(distance) <= _NEAR:
                features.update(_features_of_word(token, "near"), [_hash(f"{distance}:{token}")])
    features.update(*(_features_of_word(token, "") for token in tokens))
    features.update(_hash(f"{first} {second}") for first, second in pairwise(["^", *tokens, "$"]))
    return features


@lru_cache(maxsize=50_000)
def _features_of_word(word: str, role: str) -> tuple[int, ...]:
    return tuple(_hash(role + run) for run in _runs(word))


def _runs(word: str) -> Iterator[str]:
    padded = f"<{word}>"
    yield padded
    for size in (2, 3) if "\u0e00" <= word[0] <= "\ud7a3" else (3, 5):
        yield from (padded[at : at + size] for at in range(len(padded) - size + 1) if len(word) > 1)


def _hash(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


@cache
def _weights(path: Path) -> "array[int]":
    return array("b", path.read_bytes())
