"""What a forum or a comment thread puts around each post: votes, reactions, signatures and a member's record."""

import re
from functools import lru_cache

from turbohtml import Element

from watcher.extract.chrome.names import Part, words_in
from watcher.extract.chrome.outline import Outline, length, text_of
from watcher.extract.chrome.phrases import DAY
from watcher.extract.wordlists import any_of

_POST = """:is(
    .message, .comment, .reply, .answer, .post, .postbit, .postbody, .tpost, .post-container, .ipsEntry,
    [itemprop=comment], [component=post], [id^=comment-]
)"""
_HINT = re.compile("signature|vot|reaction|postrating|like[sd]|post.?count|(?:author|user|member).{0,2}[fsrei]")
_OF_A_MEMBER = any_of(
    r"""
    (?:^|-)(?:signature(?:container)? | post-?count | extra-user-info | (?:author|user|member)-
    (?:fields|stats|rank|extras))(?:-|$)
    """
)
_REACTIONS = any_of(r"(?:^|-)(?:reactions?-(?:bar|list) | postrating | likes-(?:summary|list) | liked)(?:-|$)")
_VOTES = any_of(r"(?:^|-)vot(?:es?|ing)(?:-|$)")
_SCORE = re.compile(r"[-+]?\d[\d,.]{0,6}[kK]?(?: [-+]?\d{1,4})*")
_OWN = "pre, code, .username, [itemprop=name]"
_BYLINE, _LONGEST = 120, 600


def remove_around_posts(outline: Outline) -> None:
    """A letter has a signature and an election has votes, so there must be several posts, or something to click."""
    if not outline.body.select_one(_POST):
        return
    named = ((box, kind) for box, classes in outline.classed if (kind := _kind_named(classes)))
    found = [(box, kind) for box, kind in named if box.closest(_POST) not in (None, box) and not box.closest("pre")]
    is_a_thread = bool(found) and len(outline.body.select(f"{_POST}:not(:has({_POST}))")) > 1
    for box, kind in found:
        if not box.parent or box in outline.spine or not 0 < length(box) < _LONGEST:
            continue
        if kind is _VOTES:
            if _is_a_score(box):
                outline.drop(box, Part.CLOCK)
        elif is_a_thread and not _is_part_of_the_post(box):
            outline.drop(box, Part.AUTHOR if kind is _OF_A_MEMBER else Part.CLOCK)


@lru_cache(maxsize=20_000)
def _kind_named(classes: str) -> re.Pattern[str] | None:
    names = [words_in(name) for name in classes.split()] if _HINT.search(classes.lower()) else []
    return next((kind for kind in (_OF_A_MEMBER, _REACTIONS, _VOTES) if any(map(kind.search, names))), None)


def _is_part_of_the_post(box: Element) -> bool:
    """Code has signatures too, and some sites call the byline one."""
    is_a_byline = "signature" in (box.attr("class") or "") and length(box) < _BYLINE and DAY.search(text_of(box))
    return bool(is_a_byline or box.matches(_OWN) or box.select_one(_OWN))


def _is_a_score(box: Element) -> bool:
    can_be_cast = box.select_one("a, button, [role=button], [class*=up i]") is not None
    return can_be_cast and _SCORE.fullmatch(text_of(box)) is not None and not box.closest("table:has(th)")
