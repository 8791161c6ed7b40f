"""Pictures that come and go in the text although the page has had them all along."""

import re
from collections.abc import Callable

from watcher.compare.addresses import picture_identity
from watcher.extract.pictures import UNDESCRIBED

PICTURE = re.compile(r"(?<!\\)!\[(?:\\.|[^\]\\])*\]\(([^)\s]*)\)")
_PICTURE_LINE = re.compile(rf"^(?:- | +)?{PICTURE.pattern}$", re.MULTILINE)
_UNDESCRIBED = re.compile(rf"!\[{UNDESCRIBED}\]\(([^)\s]*)\)")
_NUMBER = re.compile(r"\d+")
_SHORTEST_NAME = 4


def without_standing_pictures(old: str, new: str, is_on_both_pages: Callable[[str], bool]) -> tuple[str, str]:
    """As when a picture loads lazily, or its description is edited. One that takes another's place is a change."""
    old, new = _described_alike(old, new)
    was, now = ({line[0]: picture_identity(line[1]) for line in _PICTURE_LINE.finditer(text)} for text in (old, new))
    gone, added = ({lines[line] for line in lines.keys() - others.keys()} for lines, others in ((was, now), (now, was)))
    names = gone | added
    if not names or (gone - added and added - gone):
        return old, new
    earlier = {was[line]: line for line in was.keys() - now.keys()}
    names -= {name for line, name in now.items() if name in earlier and _is_renewed(earlier[name], line)}
    standing = {name for name in names if len(name) >= _SHORTEST_NAME and is_on_both_pages(name)}
    old, new = (
        _PICTURE_LINE.sub(lambda line: "" if picture_identity(line[1]) in standing else line[0], text)
        for text in (old, new)
    )
    return old, new


def _described_alike(old: str, new: str) -> tuple[str, str]:
    """A picture that gains or loses its description is the same, even within a sentence."""
    if targets := set(_UNDESCRIBED.findall(old)) ^ set(_UNDESCRIBED.findall(new)):
        old, new = (
            PICTURE.sub(lambda each: f"![{UNDESCRIBED}]({each[1]})" if each[1] in targets else each[0], text)
            for text in (old, new)
        )
    return old, new


def _is_renewed(old: str, new: str) -> bool:
    """With another address and another date in its description, it is the next picture of the same name."""
    (was, _, old_address), (now, _, new_address) = old.rpartition("]("), new.rpartition("](")
    return old_address != new_address and _NUMBER.findall(was) != _NUMBER.findall(now)
