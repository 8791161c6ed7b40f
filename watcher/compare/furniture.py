"""Changes to a site's furniture that extraction has kept: a banner, a counter, a control that nothing names.

A line must both read like furniture and stand like it. Trees that `training/` makes weigh the two together.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from watcher.compare.edits import Edit, edit_of, text_of
from watcher.compare.fetches import Fetches
from watcher.compare.guards import odds_needed
from watcher.compare.hunks import Hunk, relinked, reworded
from watcher.compare.today import moves_a_date
from watcher.compare.verdict import same_content, without
from watcher.extract.chrome.places import Places
from watcher.extract.chrome.surroundings import Around, Place, Spot
from watcher.extract.trees import log_odds

WEIGHTS = Path(__file__).with_name("furniture.json")
MEASURES = [*Edit._fields, *Spot._fields, *(f"{box}_{name}" for box in Place._fields[1:] for name in Around._fields)]
PlacesOfPage = Callable[[], Places | None]
# A line, the lines that differ with it, those that they stand instead of, and its page.
Differing = tuple[str, list[str], list[str], PlacesOfPage]


def only_furniture(old: str, new: str, old_places: PlacesOfPage, new_places: PlacesOfPage, fetches: Fetches) -> bool:
    """The old page is only read again if all that the new one adds is furniture."""
    found: set[str] = set()
    for find in (reworded, relinked):
        hunks = find(old, new)
        if hunks is None or any(moves_a_date(hunk, fetches) for hunk in hunks):
            return False
        if not all(is_furniture(*each) for each in lines_in(hunks, old_places, new_places)):
            return False
        found.update(*chain(*hunks))
        if hunks and same_content(*without(found, old, new)):
            return True
    return False


def lines_in(hunks: list[Hunk], old_places: PlacesOfPage, new_places: PlacesOfPage) -> Iterator[Differing]:
    """A picture goes with the words that differ beside it."""
    sides = [(added, gone, new_places) for gone, added in hunks] + [(*hunk, old_places) for hunk in hunks]
    for lines, others, places in sides:
        for line in list(filter(text_of, lines)) or lines:
            yield line, lines, others, places


def is_furniture(line: str, lines: list[str], others: list[str], places: PlacesOfPage) -> bool:
    found = measures_of(line, lines, others, places)
    return bool(found) and all(
        (needed := odds_needed(*each)) is not None and log_odds(flat(*each), WEIGHTS) > needed for each in found
    )


def measures_of(line: str, lines: list[str], others: list[str], places: PlacesOfPage) -> list[tuple[Edit, Place]]:
    """At each place where the line may be. None if a change to it counts wherever it stands."""
    edit = edit_of(line, lines, others) if (text := text_of(line)) else None
    return [(edit, place) for place in page.of(text)] if edit and (page := places()) else []


def flat(edit: Edit, place: Place) -> tuple[float, ...]:
    return tuple(chain(edit, *place))
