"""A badge that follows the opening hours: "Open now, closes 5 pm" by day, and "Closed, opens 8 am" by night."""

from itertools import product

from watcher.compare.verdict import lines_of_one_only
from watcher.extract.wordlists import any_of

_WHEN = r"""
    (?:(?:tomorrow|morgen|demain|mañana) )?(?:(?:at|um|à|a las) )?
    (?:\d\d?(?:[:h]\d\d)? ?[ap]\.?m\b\.? | \d\d?[:h]\d\d(?: uhr)? | \d\d? ?(?:uhr|h)\b | in \d\d? (?:hours?|minutes?))
"""
# With nothing before it that it could be said of.
_AS_A_BADGE = r"(?:^|(?<=[\d·•|] ))"
_OPEN = any_of(
    rf"""
    (?:open(?: now| today)?|(?:jetzt )?geöffnet|ouvert(?: aujourd['’]hui)?|abierto(?: ahora)?)\W{{1,4}}
    (?:closes|until|schließt|bis|ferme|jusqu['’]à|cierra) {_WHEN.strip()}
    | {_AS_A_BADGE}(?:open now|jetzt geöffnet|abierto ahora)
    """
)
_CLOSED = any_of(
    rf"""
    (?:closed(?: now)?|geschlossen|fermé|cerrado(?: ahora)?)\W{{1,4}}(?:opens|öffnet|ouvre|abre) {_WHEN.strip()}
    | {_AS_A_BADGE}(?:closed now|jetzt geschlossen|cerrado ahora)
    """
)
_MOST_LINES = 200


def with_old_opening_badge(old: str, new: str) -> str:
    """The new text with the old line, where the one says open and the other closed."""
    gone, added = (lines[:_MOST_LINES] for lines in lines_of_one_only(old, new))
    for before, after in ((_OPEN, _CLOSED), (_CLOSED, _OPEN)):
        for was, now in product(filter(before.search, gone), filter(after.search, added)):
            if before.sub("", was) == after.sub("", now):
                new = "\n".join(was if line == now else line for line in new.split("\n"))
    return new
