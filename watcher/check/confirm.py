"""Confirms a change by fetching again."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from watcher.check.reading import reader_of, reading_turn
from watcher.compare.volatile import Volatility
from watcher.config.model import Watch
from watcher.extract.values import Reading
from watcher.fetch.replies import Fetched, Reply

# A page that varies may agree with itself by chance, so it is asked more often than once.
REPEATS_IF_UNSTEADY = 5
# Two versions, or five items drawn from eight, often agree six times in a row. The rest must fit the watch's timeout.
_REPEATS_IF_FEW_VERSIONS = 15
# So many changes in a row must be confirmed without any variation before a page is trusted again.
DOUBTS = 3


class Confirmed(NamedTuple):
    # The old text with the edits that every fetch showed, or `None` if those are noise.
    steady_text: str | None
    doubts: int


def confirm(
    watch: Watch,
    first: Fetched,
    fetch: Callable[[], Reply],
    texts: tuple[str, str],
    is_noise: Callable[[str], bool],
    *,
    doubts: int,
) -> Confirmed:
    """`texts` are the stored one and the first fetch's. If a repeat fails, what is known so far stands."""
    old, new = texts
    steady = new
    repeats: list[str] = []
    deadline = time.monotonic() + watch.timeout
    while len(repeats) < _repeats_needed(new, repeats, doubts):
        if len(repeats) >= REPEATS_IF_UNSTEADY and time.monotonic() > deadline:
            break
        reply = fetch()
        if not isinstance(reply, Fetched):
            break
        if reply.body == first.body:
            repeats.append(new)
            continue
        with reading_turn:
            reading = reader_of(reply, watch).read()
            if not isinstance(reading, Reading):
                break
            repeats.append(reading.text)
            if reading.text != new:
                steady = Volatility(new, repeats).without(old)
                if steady == old or is_noise(steady):
                    return Confirmed(None, DOUBTS)
    return Confirmed(steady, DOUBTS if set(repeats) - {new} else max(doubts - 1, 0))


def _repeats_needed(new: str, repeats: list[str], doubts: int) -> int:
    if not set(repeats) - {new}:
        return _REPEATS_IF_FEW_VERSIONS if doubts else 1
    counts = Counter(line for text in (new, *repeats) for line in set(text.split("\n")))
    recurs = any(1 < count <= len(repeats) for count in counts.values())
    return _REPEATS_IF_FEW_VERSIONS if recurs else REPEATS_IF_UNSTEADY
