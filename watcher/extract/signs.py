"""Spells out what a page says without words: icons, ticks, greyed buttons, struck rows and embedded files."""

import re

from turbohtml import Element, Text

from watcher.extract.chrome import phrases
from watcher.extract.html import BLOCKS
from watcher.extract.links import file_name

_STRUCK = "[style*=line-through], .line-through, .text-decoration-line-through, .strikethrough"
_ICON_NAME = re.compile(r"(?:fa|bi|mdi|icon|lucide|glyphicon)-(?:(check|tick|ok)|times|x|xmark|cross)\b")
_LONGEST_LABEL = 30


def spell_out_signs(root: Element) -> None:
    for element in root.select(f"{_STRUCK}, [disabled], iframe, embed, object"):
        if element.matches(_STRUCK):
            _strike(element)
        elif element.tag in ("iframe", "embed", "object"):
            _link_file(element)
        elif element.attr("type") == "checkbox":
            element.insert_after(Text("☑ " if "checked" in element.attrs else "☐ "))
        elif element.tag in ("button", "option") and _offers_something(element):
            element.append(Text(" (disabled)"))
    for item in root.select("td, li"):
        if icon := item.select_one(":scope > :is(svg, i, img), :scope > :is(span, div):not(:has(a, button))"):
            _name_icon(icon.select_one("svg, i, img") or icon, item)


def _strike(element: Element) -> None:
    for text in [node for node in element.descendants if isinstance(node, Text) and node.data.strip()]:
        if element.tag in BLOCKS or "line-through" not in (element.attr("style") or ""):
            text.wrap(Element("s"))


def _link_file(frame: Element) -> None:
    address = frame.attr("src") or frame.attr("data") or ""
    if name := file_name(address):
        frame.replace_with(Element("p", children=[Element("a", {"href": address}, children=[Text(name)])]))


def _offers_something(control: Element) -> bool:
    return bool(phrases.AVAILABILITY.search(control.text))


def _name_icon(icon: Element, item: Element) -> None:
    """One that fills a cell is its value. Beside words it is an ornament, unless it tells a state."""
    title = icon.select_one("title")
    if icon.text.strip() and not title:
        return
    label = title.text if title else icon.attr("aria-label") or icon.attr("title") or icon.attr("alt") or ""
    fills_cell = item.tag == "td" and item.text.strip() == icon.text.strip()
    if fills_cell and not label and (named := _ICON_NAME.search(icon.attr("class") or "")):
        label = "✓" if named[1] else "✗"
    is_value = fills_cell and icon.tag != "img" and 0 < len(label) <= _LONGEST_LABEL
    if is_value or ((item.tag, icon.tag) != ("td", "img") and phrases.STATE.fullmatch(label.strip())):
        icon.replace_with(Text(f" {label} "))
