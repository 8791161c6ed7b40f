"""Buttons and fields that only work the page, as opposed to those that tell what can be had, or when."""

import re

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.clauses import opens_a_text
from watcher.extract.chrome.news import VERSION, links_files
from watcher.extract.chrome.outline import FIELDS, HEADINGS, element_before, length, prose, text_of
from watcher.extract.phrasing import furniture_odds

_COUNT = re.compile(r" \d")
_YEAR_OR_TIME = re.compile(r"\b(?:19|20)\d\d\b|^(?!0+:00)\d\d?:\d\d ?(?:[ap]m)?$", re.IGNORECASE)
_SIZE = re.compile(r"\d?X+[SL]$|\d[\d.,]* ?(?:fl\.? )?(?:oz|lbs?|k?g|[mc]?[lL]|mL|[cm]m|[GT]B)\b")
_RELEASE = re.compile(r"v\d+\.\d|\d+\.\d+\.\d+\b")
_VARIANTS = "select:is([name^=attribute_], [name^='options['], [name^=super_attribute], [name^='group['])"
_ONE_OF_SEVERAL = ":not(button), button + *, :has(+ button), li *, [aria-expanded], [aria-haspopup]"
_MOST_CHOICES, _A_LABEL = 40, 15
# Odds of being furniture.
_A_STATE, _AN_OFFER = -1.5, -0.5


def is_a_control(element: Element, is_declared: bool, *, in_main: bool, outside_main: bool) -> bool:
    size = length(element)
    if element.tag in ("select", "textarea"):
        return not (offers_choices(element) or (in_main and _offers_versions(element)))
    text = " ".join((element.attr("value") or "" if element.tag == "input" else element.text).split())
    if size > 60 or phrases.AVAILABILITY.search(text) or element.select_one(HEADINGS):
        return False
    if not outside_main and is_awaited(element):
        return False
    if heading := element.closest(HEADINGS):
        return length(heading) > size and text.startswith("Copy ") and is_declared
    if phrases.CONTROL.fullmatch(text):
        is_in_a_row = text.lower() == "register" and element.closest("td")
        return not (links_files(element) or is_in_a_row or is_offered_by_the_text(element))
    if element.closest("td"):
        return False
    if not is_declared or element.attr("href"):
        invites = phrases.INVITATION.fullmatch(text) and not links_files(element)
        return bool(invites) and (outside_main or furniture_odds(text) > _AN_OFFER)
    opens_section = element.attr("aria-expanded") is not None and not element.attr("aria-haspopup")
    is_label = element.attr("role") == "tab" or text.endswith("?")
    is_label = is_label or (opens_section and (size > 15 or (" " in text and opens_a_text(element))))
    return not (
        is_label
        or _YEAR_OR_TIME.search(text)
        or phrases.DAY.search(text)
        or _SIZE.match(text)
        or element.select_one("code")
        or (not outside_main and _tells_a_state(element, text))
        or (size > 15 and _COUNT.search(text))
    )


def is_awaited(element: Element) -> bool:
    """As "View results" is. A poll and a search have that button too, beside their fields."""
    if not phrases.AWAITED.fullmatch(text_of(element)):
        return False
    before = element_before(element)
    return not (element.closest("form") or (before and (before.matches(FIELDS) or before.select_one("input"))))


def is_offered_by_the_text(link: Element) -> bool:
    """A "Register" that follows a paragraph is for what that tells of, and a "Facebook" may be one of its list."""
    if not (phrases.ALSO_CONTENT.match(text_of(link)) and link.matches("p a[href], li > a[href]")):
        return False
    before = element_before(link.closest("p, ul, ol") or link)
    return before is not None and before.tag == "p" and prose(before) > _A_LABEL


def _tells_a_state(element: Element, label: str) -> bool:
    """The one button of an offer, which reads "Position filled" in some language or names a release."""
    if not label:
        return False
    if element.matches(_ONE_OF_SEVERAL):
        return len(label) > len("open") and bool(phrases.STATE.fullmatch(label))
    return furniture_odds(label) < _A_STATE or bool(VERSION.search(label))


def offers_choices(field: Element) -> bool:
    """Whether its options tell prices, stock, dates, or the sizes and colours on offer."""
    options = [option.text.strip() for option in field.select("option")]
    is_offer = (phrases.AVAILABILITY.search(text) or phrases.DAY.search(text) for text in options)
    return len(options) <= _MOST_CHOICES and (any(is_offer) or field.matches(_VARIANTS))


def _offers_versions(field: Element) -> bool:
    options = field.select("option")
    return len(options) <= _MOST_CHOICES and sum(bool(_RELEASE.match(text_of(each))) for each in options) > 1
