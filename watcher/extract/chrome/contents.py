"""A table of contents that nothing names. It only repeats the headings that it leads to."""

from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import HEADINGS, Outline, prose, text_of

_JUMPS = ":is(ul, ol):not(li *):has(> li + li + li > a[href^='#'])"


def remove_contents(outline: Outline) -> None:
    lists = [each for each in outline.body.select(_JUMPS) if not prose(each)]
    headings = {text_of(each).strip("#¶ ") for each in outline.body.select(HEADINGS)} if lists else set()
    for each in lists:
        if all((link.attr("href") or "").startswith("#") and text_of(link) in headings for link in each.select("a")):
            outline.drop(each, Part.MENU)
