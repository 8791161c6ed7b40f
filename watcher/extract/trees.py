"""Decision trees, as `training/` writes them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

# A leaf's log odds, or the index of a measure, a limit, and the trees for at most that limit and for more.
Tree = Any


def log_odds(measures: Sequence[float], weights: Path) -> float:
    total = 0.0
    for node in _trees(weights):
        while type(node) is list:
            node = node[2] if measures[node[0]] <= node[1] else node[3]
        total += node
    return total


@cache
def _trees(weights: Path) -> list[Tree]:
    trees: list[Tree] = msgspec.json.decode(weights.read_bytes())["trees"]
    return trees
