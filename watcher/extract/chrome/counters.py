"""Bare numbers that the markup, or the icon beside them, calls likes, views or followers."""

import re

from turbohtml import Element

from watcher.extract.chrome.names import Part, words_in
from watcher.extract.chrome.outline import Outline, is_in_sentence, text_of
from watcher.extract.wordlists import any_of

# Plain "votes" may be an election's, and plain "views" is a word that site builders put on every field.
_COUNTS = any_of(
    r"""
    (?:^|-)(?:(?:dis)?likes? | hearts? | claps? | kudos | (?:up|down)-?votes? | votecell | reactions?
    | thumbs?-(?:up|down) | favou?rites? | followers? | reputation | karma | stargazers | eye
    | (?:views?|shares?|comments?|hits?|visits?|visitors?|reads?)-?(?:count\w*|num\w*)
    | (?:post|page|article|entry|video)-?views | (?:fa|icon)-comments?)(?:-|$)
    """
)
_NUMBER = re.compile(r"[(+]?\d[\d,. ]{0,12}[kKM万千]?\)?")
# The parser finds these far quicker than the pattern could go through every class.
_HINTS = "like heart clap kudo vote react thumb favo follow reput karma starg eye view count num comment".split()
_HINTED = ", ".join(f"[class*={hint} i]" for hint in _HINTS)


def remove_counters(outline: Outline) -> None:
    for element in outline.body.select(_HINTED):
        if not any(_COUNTS.search(words_in(name)) for name in (element.attr("class") or "").split()):
            continue
        # An icon has no text of its own, and labels what stands beside it.
        box = element if element.text.strip() else element.parent
        # One that lay inside an earlier counter has gone with it, and has no parent.
        if not (isinstance(box, Element) and box.parent and _NUMBER.fullmatch(text_of(box))):
            continue
        if not (box in outline.spine or is_in_sentence(box) or box.closest("td, pre")):
            outline.drop(box, Part.CLOCK)
