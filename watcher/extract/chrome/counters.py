"""Bare numbers that the markup, or the icon beside them, calls likes, views or followers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from turbohtml import Element, Node

from watcher.extract.audience import REACTIONS, VIEWS
from watcher.extract.chrome.names import Part, words_in
from watcher.extract.chrome.outline import Outline, is_in_sentence, text_of
from watcher.extract.wordlists import any_of

# Plain "votes" may be an election's, and plain "views" is a word that site builders put on every field.
_COUNTS = any_of(
    r"""
    (?:^|-)(?:(?:dis)?likes? | hearts? | claps? | kudos | (?:up|down)-?vote[sr]? | votecell | reactions?
    | thumbs?-(?:up|down) | favou?rites? | followers? | reputation | karma | stargazers | eye
    | (?:views?|shares?|comments?|hits?|visits?|visitors?|reads?|reviews?|ratings?|repl(?:y|ies))-?(?:count\w*|num\w*)
    | (?:post|page|article|entry|video)-?views | (?:fa|icon)-comments?)(?:-|$)
    """
)
# A grade such as 4.6 is no count.
_NUMBER = re.compile(r"(?!\d[.,]\d$)(?:\(|\+ ?)?\d[\d,. ]{0,12}[kKM万千]?\)?")
_ICON_LABEL = any_of(rf"(?:{VIEWS}|{REACTIONS}|gefällt|j['’]aime|нравится)(?!\w)")
_HINT = re.compile("like|heart|clap|kudo|vote|react|thumb|favo|follow|reput|karma|starg|eye|view|count|num|comment")
_LINKS_TO_REACTIONS = """
    a[href*='#']:is([href$=comments], [href*=review i], [href$=respond]), a:is([href$=stargazers], [href$='/stars'],
    [href$='/forks'], [href$='/followers'], [href$='/dependents'])
"""
_VIEWS_OF_A_TOPIC = ":is(td, dd):is(.replies, .posts) + .views"
_MOST_ICONS = 2000


def remove_counters(outline: Outline) -> None:
    for box in (*_named(outline), *_beside_icons(outline.body), *outline.body.select(_LINKS_TO_REACTIONS)):
        # One that lay inside an earlier counter has gone with it, and has no parent.
        if not (isinstance(box, Element) and box.parent and _NUMBER.fullmatch(text_of(box))):
            continue
        if not (box in outline.spine or box == outline.body or is_in_sentence(box) or box.closest("td, pre")):
            outline.drop(box, Part.CLOCK)
    for cell in outline.body.select(_VIEWS_OF_A_TOPIC):
        if any(map(str.isdecimal, cell.text)):
            outline.drop(cell, Part.CLOCK)


def _named(outline: Outline) -> Iterator[Node | None]:
    for element, classes in outline.classed:
        if _names_a_count(classes):
            # An icon has no text of its own, and labels what stands beside it.
            yield element if element.text.strip() else element.parent


@lru_cache(maxsize=20_000)
def _names_a_count(classes: str) -> bool:
    """Looking for a part of a word first is many times quicker."""
    return bool(_HINT.search(classes.lower())) and any(_COUNTS.search(words_in(name)) for name in classes.split())


def _beside_icons(body: Element) -> Iterator[Node | None]:
    """An icon or a wordless button may tell screen readers what the number in or beside it counts."""
    for icon in body.select(":is(a, button, i, span)[aria-label]")[:_MOST_ICONS]:
        if _ICON_LABEL.match(icon.attr("aria-label") or ""):
            yield next((box for box in islice((icon, *icon.ancestors), 4) if box.text.strip()), None)
