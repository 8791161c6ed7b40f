"""Notices, figures and files, which are kept even where they stand among chrome."""

import re

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.names import Part, part_of
from watcher.extract.chrome.outline import length, prose, text_of
from watcher.extract.links import leads_to_file
from watcher.extract.phrasing import furniture_odds

NOTICES = "[role=alert], [class*=alert i], [class*=notice i], [class*=emergency i], [id*=alert i], [id*=emergency i]"
FIGURE = re.compile(r"[$€£¥]?(?!0$)\d[\d,.]{0,12}\s?[%€]?")
# A release is news, however it is trumpeted.
VERSION = re.compile(r"(?<![$€£\d])\d+\.\d+(?![\dMBk])")
_NOT_FIGURES = (
    "a, button, select, time, nav, [class*=cart i], [class*=calendar i], [id*=calendar i], [class*=count i] *"
)
_TILE, _LONGEST_HEADING, _LONGEST_LABEL = 200, 40, 20
# Odds of being furniture.
_OWN_HEADING = -1


def has_news(element: Element) -> bool:
    return any(map(_is_notice, [element, *element.select(NOTICES)])) or has_figures(element)


def is_news(element: Element) -> bool:
    """For an element that has news: whether it is to be kept whole."""
    if _is_notice(element) or element.tag in ("table", "dl"):
        return True
    return length(element) < _TILE and prose(element) > length(element) / 2 and has_figures(element)


def has_figures(element: Element) -> bool:
    """Whether it holds a table of data or a number that stands by itself, as in a tile."""
    return any(
        FIGURE.fullmatch(each.text.strip()) and not each.closest(_NOT_FIGURES) and not each.select_one("a, button")
        for each in element.select("div, p, span, strong, b, dd, td, h2, h3, h4")
        if len(each) == 1
    )


def links_files(element: Element) -> bool:
    links = element.select("a[href]") or [element]
    return sum(map(leads_to_file, links)) > len(links) / 5


def is_an_alert_bar(element: Element) -> bool:
    """It is named like a menu too, but has more to say than a menu's labels."""
    is_named = element.matches("[class*=alert i], [class*=emergency i]") and part_of(element) == (Part.MENU, False)
    return is_named and length(element) > _LONGEST_LABEL * max(1, len(element.select("a")))


def _is_notice(element: Element) -> bool:
    is_marked = element.attr("role") == "alert" or part_of(element)[0] is Part.NOTICE or is_an_alert_bar(element)
    return is_marked and length(element) > 8 and not phrases.ABOUT_THE_BROWSER.search(text_of(element))


def heads_own_list(heading: str) -> bool:
    """As "Current tenders" does, and "Quick links" does not. A longer heading is an item's."""
    is_short = len(heading) < _LONGEST_HEADING and heading.count(" ") < 4
    return is_short and (bool(phrases.RECORDS.search(heading)) or furniture_odds(heading) < _OWN_HEADING)
