"""Confirms a change by fetching again."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from watcher.archive.state import Variation
from watcher.check.losses import has_shrunk
from watcher.check.reading import reader_of, reading_turn
from watcher.check.stand_ins import stand_in
from watcher.compare.volatile import Volatility
from watcher.config.model import Watch
from watcher.extract.values import Reading
from watcher.fetch.replies import Fetched, Reply
from watcher.text import short_hash

# A page that varies may agree with itself by chance, so it is asked more often than once.
REPEATS_IF_UNSTEADY = 5
# Two versions, or five items drawn from eight, often agree six times in a row. The rest must fit the watch's timeout.
_REPEATS_IF_FEW_VERSIONS = 15
# A page that is back at its last text may be taking turns. So is every page of a site that takes a notice down.
_REPEATS_IF_BACK = 3
# So many changes in a row must be confirmed without any variation before a page is trusted again.
DOUBTS = 3
_MOST_REMEMBERED = 300


class Confirmed(NamedTuple):
    # The old text with the edits that every fetch showed, or `None` if those are noise.
    steady_text: str | None
    # Of the old text if that stays, and otherwise of the new one.
    variation: Variation


def confirm(
    watch: Watch,
    first: Fetched,
    fetch: Callable[[], Reply],
    texts: tuple[str, str],
    is_noise: Callable[[str], bool],
    known: Variation,
) -> Confirmed:
    """`texts` are the stored one and the first fetch's. If a repeat fails, what is known so far stands."""
    old, new = texts
    steady = new
    if_agreeing = (
        _REPEATS_IF_FEW_VERSIONS if known.doubts else _REPEATS_IF_BACK if known.earlier == short_hash(new) else 1
    )
    repeats: list[str] = []
    volatility, deadline = Volatility(new), time.monotonic() + watch.timeout
    while len(repeats) < (_repeats_if_varying(old, steady, [new, *repeats]) if set(repeats) - {new} else if_agreeing):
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
            if not isinstance(reading, Reading) or _has_failed(reading, texts):
                break
            repeats.append(reading.text)
            if reading.text != new:
                volatility.add(reading.text)
                steady = volatility.without(old, known.rotating)
                if steady == old or is_noise(steady):
                    return Confirmed(None, _varied(volatility.lacking(old).union(known.rotating or ()), known.earlier))
    if set(repeats) - {new}:
        return Confirmed(steady, _varied(volatility.lacking(new), short_hash(old)))
    return Confirmed(steady, Variation(doubts=max(known.doubts - 1, 0), earlier=short_hash(old)))


def _has_failed(repeat: Reading, texts: tuple[str, str]) -> bool:
    """A site may turn a quick second request away, with status 200. That must not make the first look volatile."""
    return repeat.text not in texts and all(
        has_shrunk(text, repeat.text) or stand_in(text, "", repeat.media_type, repeat) for text in texts
    )


def _varied(rotating: set[int], earlier: str) -> Variation:
    return Variation(DOUBTS, earlier, tuple(sorted(rotating)) if len(rotating) <= _MOST_REMEMBERED else None)


def _repeats_if_varying(old: str, steady: str, fetched: list[str]) -> int:
    """More if lines recur, or if lines are only lost, since a rotating block may be short several times in a row."""
    counts = Counter(line for text in fetched for line in set(text.split("\n")))
    recurs = any(1 < count < len(fetched) for count in counts.values())
    only_loses = set(steady.split("\n")) <= set(old.split("\n"))
    return _REPEATS_IF_FEW_VERSIONS if recurs or only_loses else REPEATS_IF_UNSTEADY
