"""What a page says twice: a copy for narrow screens, or the slides that a carousel repeats to close its loop."""

from collections import defaultdict

from turbohtml import Element, Node

from watcher.extract.chrome.outline import Outline

_MAY_BE_A_COPY = """
    :is(div, section, ul, li, p, table):is(
        [class*='m:hidden'], [class*='d:hidden'], [class*='g:hidden'], .d-sm-none, .d-md-none, .d-lg-none, .visible-xs,
        .show-for-small-only, [class*=mobile-only], [class*=hide-desktop], [class*=hidden-desktop],
        [class*=cloned], [class*=--clone], [class*=slide-duplicate]
    )
"""
_SHORTEST = 20
_MOST_IN_A_BOX = 60


def remove_copies(outline: Outline) -> None:
    """For when the chrome has gone, so that the one that stays is in the content."""
    marked: dict[Node | None, set[Element]] = defaultdict(set)
    for element in outline.body.select(_MAY_BE_A_COPY):
        marked[element.parent].add(element)
    for box, copies in marked.items():
        if not isinstance(box, Element) or len(copies) > _MOST_IN_A_BOX:
            continue
        originals = [each for each in box if isinstance(each, Element) and each not in copies]
        said = "".join(map(_letters, originals))
        targets = {target for each in originals for target in _targets(each)}
        for copy in (each for each in box if isinstance(each, Element) and each in copies):
            if len(letters := _letters(copy)) >= _SHORTEST and letters in said and _targets(copy) <= targets:
                outline.drop(copy, "copy of other text")


def _letters(element: Element) -> str:
    return "".join(element.text.split())


def _targets(element: Element) -> set[str | None]:
    return {link.attr("href") for link in (element, *element.select("a"))}
