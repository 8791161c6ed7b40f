"""The options with which a visitor narrows or sorts a list."""

from itertools import islice

from turbohtml import Element

from watcher.extract.chrome.names import Part, words_in
from watcher.extract.chrome.outline import Outline, length
from watcher.extract.wordlists import any_of

_NARROWS = any_of(r"(?:^|-)(?:filters? | facets? | refine\w* | sort(?:ing|by)?)(?:-|$)")
_BOX_TO_TICK = "input:is([type=checkbox], [type=radio]), [role=checkbox]"
_LABELS = f"label:is(:has({_BOX_TO_TICK}), :is({_BOX_TO_TICK}) ~ *)"
_LEVELS, _LONGEST = 6, 60


def remove_filters(outline: Outline) -> None:
    for label in outline.body.select(_LABELS) if outline.body.select_one(_BOX_TO_TICK) else ():
        boxes = (box for box in islice(outline.path_to(label), _LEVELS) if box not in outline.spine)
        if length(label) < _LONGEST and any(isinstance(box, Element) and _is_a_filter(box) for box in boxes):
            outline.drop(label, Part.FORM)


def _is_a_filter(box: Element) -> bool:
    names = " ".join(box.attr(name) or "" for name in ("class", "id", "data-testid"))
    return any(_NARROWS.search(words_in(name)) for name in names.split() if ":" not in name and "backdrop" not in name)
