"""Scraps around the content, which the chrome that is already known gives away by where it stands."""

import re
from collections.abc import Iterator

from watcher.extract.audience import VIEWS
from watcher.extract.chrome import phrases
from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.lines import Finding, Line, drop_lines, size_of
from watcher.extract.chrome.menus import explained_menu
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.news import FIGURE, VERSION
from watcher.extract.chrome.outline import ENOUGH_TEXT
from watcher.extract.chrome.told import is_statement
from watcher.extract.phrasing import furniture_odds
from watcher.extract.wordlists import any_of

_MENU_SIZE = 25
_SCRAP_ABOVE, _SCRAP_BELOW = 30, 100
_MOST_SCRAPS, _LONGEST_BAR = 300, 200
# Below these odds of being furniture, a temperature is the page's own, such as the water's.
_A_READING = -1
_LAST_LINES = 300
_DATE = re.compile(r"\D{0,20}(?:\d\d?\D{1,16}(?:\d\d?\D{1,2})?\d{4}|\d{4}\D\d\d?\D\d\d?)[^.]{0,16}")
# To the second, or a row of them.
_TIMES = re.compile(r"\d:\d\d:\d\d|(?:\d:\d\d.{1,15}){2}\d:\d\d")
_TEMPERATURE = re.compile(r"\d ?[°℃]")
_VISITORS = any_of(rf"(?<!\w)(?:{VIEWS})(?!\w)")
_STATISTICS = any_of(
    r"statisti|estad[ií]s|estat[ií]s|counter|online|pageviews|licznik|sayaç|статистик|счетчик|thống kê|สถิติ"
)


def remove_frame(layout: Layout) -> None:
    for rule in (explained_menu, _above_the_menu, _below_the_footer, _promotions, _widgets):
        for found, reason in rule(layout):
            drop_lines(list(filter(layout.may_drop, found)), reason, layout.outline)


def _above_the_menu(layout: Layout) -> Iterator[Finding]:
    """A few words or a date, between the top of the page and its menu. More than that may be a notice."""
    size = 0
    for at in reversed(range(layout.core.start)):
        line = layout.lines[at]
        size = size + line.size if line.gone and line.gone != Part.COOKIES else 0
        if size >= _MENU_SIZE:
            # What follows the page's title is about the page.
            scraps = _scraps(layout.lines[: at if layout.title is None else min(at, layout.title)])
            yield [each for each in scraps if _tells_the_time(each.text) or _is_a_few_words(each)], Part.HEADER
            return


def _is_a_few_words(line: Line) -> bool:
    return line.size <= _SCRAP_ABOVE and (bool(line.links) or not is_statement(line.text, Part.HEADER))


def _tells_the_time(text: str) -> bool:
    return bool(
        _DATE.fullmatch(text) or phrases.TODAY.match(text) or _TIMES.search(text) or phrases.NAME_DAY.search(text)
    )


def _below_the_footer(layout: Layout) -> Iterator[Finding]:
    for at in range(layout.core.stop, len(layout.lines))[-_LAST_LINES:]:
        line = layout.lines[at]
        if line.gone == Part.FOOTER or (line.gone and "©" in line.text):
            yield [each for each in _scraps(layout.lines[at:]) if each.size <= _SCRAP_BELOW], Part.FOOTER


def _scraps(lines: list[Line]) -> list[Line]:
    """None if these lines say much, or show figures."""
    kept = [line for line in lines if not line.gone]
    if size_of(kept) > _MOST_SCRAPS or any(FIGURE.fullmatch(line.text) for line in kept):
        return []
    return [line for line in kept if not (line.text.endswith((".", "!", "。")) or line.block.closest("main, article"))]


def _promotions(layout: Layout) -> Iterator[Finding]:
    """A bar at the top of the page that sells something, with its link."""
    if layout.title is None and layout.size.between(layout.core.start, len(layout.lines)) < ENOUGH_TEXT:
        return
    headings = (at for at, line in enumerate(layout.lines) if line.is_heading and not line.gone)
    top = min(next(headings, layout.core.start), layout.core.start)
    for box in layout.boxes_beside_core():
        if box.stop <= top and layout.size.of(box) < _LONGEST_BAR:
            lines = layout.kept_in(box)
            if lines and phrases.PROMOTION.search(lines[0].text) and all(line.links for line in lines[1:]):
                is_news = VERSION.search(lines[0].text) or phrases.WARNING.search(lines[0].text)
                yield [] if is_news else lines, Part.PROMO


def _widgets(layout: Layout) -> Iterator[Finding]:
    """Small boxes beside the content that show the temperature, or count visitors."""
    for box in layout.boxes_beside_core():
        if layout.size.of(box) > _MOST_SCRAPS:
            continue
        lines = layout.kept_in(box)
        if not lines or any(line.size > 40 or phrases.is_sentence(line.text) for line in lines):
            continue
        if len(lines) <= 3 and _shows_temperature(lines) and not _shows_temperature(layout.lines_in(layout.core)):
            yield filter(_may_be_weather, lines), Part.WEATHER
        elif _VISITORS.search(lines[0].text) and any(_STATISTICS.search(line.text) for line in lines):
            yield lines, Part.CLOCK


def _may_be_weather(line: Line) -> bool:
    if _shows_temperature([line]):
        return not line.text[0].isalpha() or furniture_odds(line.text) > _A_READING
    return not (line.has_digits or line.is_heading or line.size >= 15)


def _shows_temperature(lines: list[Line]) -> bool:
    return any(_TEMPERATURE.search(line.text) for line in lines)
