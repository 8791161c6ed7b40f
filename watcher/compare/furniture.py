"""Changes to a site's furniture that extraction has kept: a banner, a counter, a control that nothing names.

A line must both read like furniture and stand like it. Trees that `training/` makes weigh the two together.
"""

from collections.abc import Callable
from pathlib import Path

from watcher.compare.edits import Edit, edit_of, text_of
from watcher.compare.reduced import reduced
from watcher.compare.verdict import lines_of_one_only, same_but_for, words_that_differ
from watcher.extract.chrome.places import Place, Places
from watcher.extract.trees import log_odds

WEIGHTS = Path(__file__).with_name("furniture.json")
SURE = 0.5
# The odds that the words alone must show, since place cannot tell a slogan from a notice in an unknown language.
_LIKELY, _CLEAR, _PLAIN_COUNTER, _PLAIN_CONTROL = 0.5, 1, 3, 4
_MOST_LINES, _MOST_LINES_WITH_NOISE = 30, 1000
PlacesOfPage = Callable[[], Places | None]


def only_furniture(old: str, new: str, old_places: PlacesOfPage, new_places: PlacesOfPage) -> bool:
    """The old page is only read again if all that the new one adds is furniture."""
    if (differing := lines_that_differ(old, new)) is None:
        return False
    gone, added = differing
    sides = (added, gone, new_places), (gone, added, old_places)
    is_all = all(is_furniture(line, *side) for side in sides for line in side[0])
    return is_all and bool(gone or added) and same_but_for({*gone, *added}, old, new)


def lines_that_differ(old: str, new: str) -> tuple[list[str], list[str]] | None:
    """Those that go and those that come, apart from noise. `None` if they are too many to be furniture."""
    gone, added = lines_of_one_only(old, new)
    if len(gone) + len(added) > _MOST_LINES_WITH_NOISE:
        return None
    words = words_that_differ(gone, added)
    gone, added = ([line for line in lines if reduced(line).words in words] for lines in (gone, added))
    return (gone, added) if len(gone) + len(added) <= _MOST_LINES else None


def is_furniture(line: str, lines: list[str], others: list[str], places: PlacesOfPage) -> bool:
    """For one of the `lines` that stand instead of `others`."""
    found = measures_of(line, lines, others, places)
    return bool(found) and all(
        _words_allow(edit, place) and log_odds((*edit, *place), WEIGHTS) > SURE for edit, place in found
    )


def measures_of(line: str, lines: list[str], others: list[str], places: PlacesOfPage) -> list[tuple[Edit, Place]]:
    """At each place where the line may be. None if a change to it counts wherever it stands."""
    edit = edit_of(line, lines, others)
    return [(edit, place) for place in page.of(text_of(line))] if edit and (page := places()) else []


def _words_allow(edit: Edit, place: Place) -> bool:
    if place.is_within_content:
        return edit.has_words and not place.is_notice_or_offer and _is_plainly_furniture(edit, place)
    if edit.only_a_moment and place.is_above_content and not place.is_notice_or_offer:
        # Today's date has no telling words.
        return edit.change_odds > -_CLEAR
    if not edit.has_words:
        # A bare figure is known only by its label.
        return place.widget_odds > _CLEAR
    if edit.only_figures or place.is_notice_or_offer:
        # Promotions pose as notices, and name prices.
        return (edit.edit_odds if edit.only_figures else edit.change_odds) > _CLEAR
    return max(edit.change_odds, place.widget_odds) > _LIKELY


def _is_plainly_furniture(edit: Edit, place: Place) -> bool:
    """Within the content, only a counter or a clock is, or a control that is no paragraph or item."""
    if edit.only_figures:
        return min(edit.edit_odds, edit.change_odds) > _PLAIN_COUNTER
    return edit.change_odds > _PLAIN_CONTROL and not (place.is_paragraph or place.is_item)
