"""Confirms a change by fetching again."""

from collections.abc import Callable
from typing import NamedTuple

from watcher.check.reading import reader_of, reading_turn
from watcher.compare.volatile import Volatility
from watcher.config.model import Watch
from watcher.extract.values import Reading
from watcher.fetch.replies import Fetched, Reply

# A page that varies may agree with itself by chance, so it is asked more often than once.
REPEATS_IF_UNSTEADY = 5


class Confirmed(NamedTuple):
    # The old text with the edits that every fetch showed, or `None` if those are noise.
    steady_text: str | None
    unsteady: bool


def confirm(
    watch: Watch,
    first: Fetched,
    fetch: Callable[[], Reply],
    texts: tuple[str, str],
    is_noise: Callable[[str], bool],
    *,
    was_unsteady: bool,
) -> Confirmed:
    """`texts` are the stored one and the first fetch's. If a repeat fails, what is known so far stands."""
    old, new = texts
    steady = new
    repeats: list[str] = []
    while len(repeats) < (REPEATS_IF_UNSTEADY if was_unsteady or set(repeats) - {new} else 1):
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
                    return Confirmed(None, True)
    return Confirmed(steady, bool(set(repeats) - {new}))
