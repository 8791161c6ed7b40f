"""Icons, lights and colours that are a value: a tick in a table, a red dot beside a service."""

import re
from itertools import islice

from turbohtml import Element, Node, Text

from watcher.extract.chrome import phrases
from watcher.extract.chrome.names import words_in
from watcher.extract.pictures import is_small, source_of
from watcher.extract.wordlists import any_of

ICONS = """
    :is(td, li) :is(svg, i), td > span:empty, td img, img[alt], :is(span, i):is([title], [aria-label]):empty,
    :is(span, i, div):is([class*=status i], [class*=dot i], [class*=indicator i]):empty, abbr[title]
"""
CELLS = "td:is([title], [bgcolor], [class*=book i], [class*=free i], [class*=availab i], [class*=closed i])"
_OF_AN_ICON_SET = re.compile(
    r"\b(?:fa|bi|mdi|icon|lucide|glyphicon)-(?:(check|tick|ok)\b|(?:times|x|xmark|cross)(?:-circle)?(?![\w-]))"
)
# Words in a class or in a file's name.
_TICK_OR_CROSS = any_of(r"\b(?:(check(?:mark)?|tick|yes)|cross|close|no(?!-(?!icon)))\b")
_FILE_TYPE = re.compile(r"\.\w+(?:\?.*)?$")
_COLOUR = any_of(r"\b(?:green|yellow|amber|orange|red)\b")
_SHOWS = any_of(
    rf"""
    {_COLOUR.pattern} | \b(?:ok|success|warning|danger|error|critical|operational|degraded)\b
    | (?<!arrow-)(?<!chevron-)(?<!caret-)\b(?:up|down)\b
    """
)
_ON_A_PICTURE_OR_LINK = "a *, img + *, :has(+ img)"
_LIGHT = any_of(r"\b(?:status|dot|indicator)\b")
_TAKEN_OR_FREE = any_of(r"\b(?:(?:not-|un)?(?:available|booked))\b|^(?:free|closed)$")
_LIGATURE = re.compile(r"[a-z][a-z\d_]{1,40}")
_TELLING_LIGATURE = re.compile(r"error|warning|cancel|close|clear|block|report|danger|remove|lock|do_not|pending|_off")
_LEVEL = any_of(rf"{_COLOUR.pattern}|\b(?:low|moderate|medium|high|severe|extreme|good|fair|poor)\b")
FIGURE = re.compile(r"\d[\d.,]{0,12} ?%?")
_LONGEST_LABEL, _START_OF_A_ROW = 30, 200


def name_icon(icon: Element) -> None:
    """One that fills a cell is its value. Beside words it is an ornament, unless it tells a state or says no."""
    title = icon.select_one("title") if icon.tag == "svg" else None
    label = title.text if title else icon.attr("aria-label") or icon.attr("title") or icon.attr("alt") or ""
    if len(label) > _LONGEST_LABEL or icon.closest("button") or (icon.tag == "abbr" and _has_words(icon)):
        return
    item = icon.closest("td, li")
    if item and item.tag == "td" and _first_words(item) == _first_words(icon):
        # A described picture in a cell is kept as a picture.
        is_kept = bool(label and icon.tag == "img") or icon.closest("a")
        said = "" if is_kept else label or _mark_of_a_set(icon) or _value_in_names(icon)
    elif label:
        said = label if phrases.STATE.fullmatch(label.strip()) or _is_a_grade(icon, label) else ""
    else:
        said = "✗" if item and _mark_of_a_set(icon) == "✗" else _light(icon)
    if said and icon.parent:
        icon.replace_with(Text(f" {said} "))


def name_state_of_cell(cell: Element) -> bool:
    """As a plan of bookings or of services shows it, by a colour."""
    state, text = cell.attr("title") or "", cell.text.strip()
    if not phrases.STATE.fullmatch(state):
        names = (cell.attr("class") or "").split() if len(text) <= _LONGEST_LABEL else []
        colour = None if text else _COLOUR.fullmatch(cell.attr("bgcolor") or "")
        state = next((found[0] for found in (*map(_TAKEN_OR_FREE.search, map(words_in, names)), colour) if found), "")
    if state.lower() not in text.lower():
        cell.append(Text(f" ({state})"))
    return True


def _mark_of_a_set(icon: Element) -> str:
    return _mark(_OF_AN_ICON_SET.search(icon.attr("class") or ""))


def _mark(found: re.Match[str] | None) -> str:
    return "" if not found else "✓" if found[1] else "✗"


def _value_in_names(icon: Element) -> str:
    """In the name of its file or its drawing, or else of its class."""
    drawing = icon.select_one("use")
    address = (drawing and (drawing.attr("href") or drawing.attr("xlink:href"))) or source_of(icon)
    name = "" if address.startswith("data:") else _FILE_TYPE.sub("", address.rpartition("/")[2])
    names = " ".join(map(words_in, (name or icon.attr("class") or "").split()))
    colour = _COLOUR.search(name.replace("_", " "))
    return _mark(_TICK_OR_CROSS.search(names)) or (f"({colour[0].lower()})" if colour else _light(icon))


def _light(icon: Element) -> str:
    """Beside a member's picture or in a menu, it tells who is online or what is unread."""
    if icon.tag == "img" or len(icon):
        return ""
    names = " ".join(map(words_in, (icon.attr("class") or "").replace(":", "-").split()))
    shown = _LIGHT.search(names) and _SHOWS.search(names)
    if not (shown and icon.parent and _has_words(icon.parent)) or icon.matches(_ON_A_PICTURE_OR_LINK):
        return ""
    return f"({shown[0]})"


def _has_words(element: Node) -> bool:
    return any(map(str.isalnum, next(element.stripped_strings, "")))


def _is_a_grade(icon: Element, label: str) -> bool:
    """One figure or level after its name. A row of them is a hit counter."""
    before = icon.previous_sibling
    is_named = isinstance(before, Text) and before.data.rstrip().endswith(":")
    is_a_value = FIGURE.fullmatch(label) or (is_small(icon) and _LEVEL.search(label))
    return is_named and bool(is_a_value) and not icon.matches(":has(+ img)")


def name_linked_icon(link: Element) -> bool:
    """In a row with a date, it leads to something of that day, such as a meeting's minutes."""
    cell, icon = link.parent, link.select_one("img")
    label = (icon.attr("alt") or "") if icon and cell and not cell.text.strip() else ""
    if (
        0 < len(label) <= _LONGEST_LABEL
        and cell
        and cell.parent
        and phrases.DAY.search(cell.parent.text[:_START_OF_A_ROW])
    ):
        link.append(Text(label))
    return False


def name_swatch(label: Element) -> bool:
    if not label.text.strip() and len(name := label.attr("title") or "") <= _LONGEST_LABEL:
        label.append(Text(f" {name} "))
    return False


def name_ligature(icon: Element) -> bool:
    """An icon font draws a picture in place of its name. The name stays if it is a value or a warning."""
    if not _LIGATURE.fullmatch(name := icon.text.strip()):
        return False
    cell = icon.closest("td")
    is_said = (cell and _first_words(cell) == [name]) or _TELLING_LIGATURE.search(name)
    icon.replace_with(Text(f" ({name.replace('_', ' ')}) " if is_said and not icon.closest("a, button") else " "))
    return True


def _first_words(element: Element) -> list[str]:
    return list(islice(element.stripped_strings, 2))
