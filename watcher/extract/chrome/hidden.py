"""What no visitor sees. A collapsed section is only a click away, so it stays."""

import re

from turbohtml import Element, Text

from watcher.extract.chrome.blocks import blocks_with_words
from watcher.extract.chrome.news import NOTICES
from watcher.extract.chrome.notices import holds_a_plain_notice
from watcher.extract.chrome.outline import FIELDS, element_before, length
from watcher.extract.chrome.phrases import PRICE
from watcher.extract.values import LeftOut

_MAYBE_HIDDEN = (
    "[hidden], [style*=none i], [style*=hidden i], [style*='-99'], [style*='-1000'], .hidden, .d-none, .hide"
)
_HIDING_CLASSES = frozenset(["hidden", "d-none", "hide"])
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_OFF_SCREEN = re.compile(r"(?:left|top)\s*:\s*-(?:99\d|\d{5})")
# Where an application tells screen readers that a page has loaded.
_ANNOUNCERS = "[aria-live]:is([style*=clip], [style*='1px'][style*=absolute], [id*=announcer i]), next-route-announcer"
_SHOWN_ON_SOME_SCREENS = re.compile(r":(?:block|flex|grid|inline|table|contents)|\bd-\w\w-(?!none)")
_OPENS_A_SECTION = "h2, h3, h4, h5, h6, [aria-expanded], [aria-controls], :not(button, input)[onclick]"
_MOST_LABELS = 4
_FOLDED = re.compile(r"accordion|collaps|tab|panel|answer|faq|expand|toggle|detail|more|slide|spoiler", re.IGNORECASE)


def remove_unseen(body: Element) -> list[LeftOut]:
    for drawing in body.select("svg:has(text):not(a *, button *, svg *)"):
        # Dashboards draw their figures. More labels than a tile has are a chart's axes.
        if len(labels := drawing.select("text")) <= _MOST_LABELS:
            drawing.replace_with(Text(" " + " ".join(label.text for label in labels) + " "))
    body.remove("svg, template, video, audio, datalist, noembed")
    # Some sites put their whole text in <noscript>.
    unseen = [each for each in body.select(f"noscript, {_ANNOUNCERS}") if length(each) < 400]
    for element in filter(_is_hidden, body.select(_MAYBE_HIDDEN)):
        words = element.select_one("p") if element.matches(NOTICES) else _lone_notice_in(element)
        if _is_hidden_for_good(element) and not (words := _notice_in(element)):
            unseen.append(element)
        elif words and words.text.strip():
            # Some sites keep their closure notice ready, and only show it.
            words.remove("button").append(Text(" (hidden)"))
    left_out = []
    for each in unseen:
        left_out.append(LeftOut("hidden", each.text))
        each.clear()
    return left_out


def _notice_in(element: Element) -> Element | None:
    return next(filter(holds_a_plain_notice, blocks_with_words(element)), None) if element.text.strip() else None


def _lone_notice_in(element: Element) -> Element | None:
    """Not so in a tab or a slide, which the page shows in turn."""
    if len(paragraphs := element.select("p")) != 1 or _is_folded(element):
        return None
    return paragraphs[0] if holds_a_plain_notice(paragraphs[0]) else None


def _is_hidden(element: Element) -> bool:
    classes, style = element.attr("class") or "", element.attr("style") or ""
    by_class = not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_SOME_SCREENS.search(classes)
    return by_class or "hidden" in element.attrs or bool(_HIDING_STYLE.search(style)) or _is_off_screen(element)


def _is_off_screen(element: Element) -> bool:
    return bool(_OFF_SCREEN.search(element.attr("style") or "")) and not element.select_one("p, li, tr")


def _is_hidden_for_good(element: Element) -> bool:
    """A form, or a short message that waits for a script to show it."""
    if _is_off_screen(element):
        return True
    if element.select_one(FIELDS):
        return length(element) < 1000 and not element.select_one("h1, table")
    if length(element) > 100 or element.tag in ("tr", "dd") or element.select_one("tr, li, p"):
        return False
    # A switch shows it, as for paying by the year.
    return not (PRICE.search(element.text) or _is_folded(element))


def _is_folded(element: Element) -> bool:
    opener = element_before(element)
    if opener and opener.matches(_OPENS_A_SECTION):
        return True
    parent = element.parent
    names = [*map(element.attr, ("class", "id", "role")), isinstance(parent, Element) and parent.attr("class")]
    return any(name and _FOLDED.search(name) for name in names)
