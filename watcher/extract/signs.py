"""Spells out what a page says without words: icons, ticks, greyed buttons, struck rows and embedded files."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from turbohtml import Document, Element, Text

from watcher.extract import embedded, icons
from watcher.extract.chrome import phrases
from watcher.extract.chrome.outline import element_after
from watcher.extract.links import file_name

_STRUCK = "[style*=line-through], .line-through, .text-decoration-line-through, .strikethrough"
_MOMENTS = (
    "time:not([datetime^=P], :has(*)), time > span, [class$=-when], [class$=-ago], [class$=date], td > [class^=age-]"
)
_LABEL_AFTER_ANOTHER = ":is(div, li, td) > :is(a, span) + :is(a, span, time):not(pre *)"
_TOTALS = ("data-to-value", "data-to", "data-target", "data-counter-value", "data-purecounter-end")
_SIZE = re.compile(r"\d\d(?:[.,]5)?|X{0,2}[SML]")
_TERSE_AGE = re.compile(r"\d+ ?(?:[smhdwy]|mo|min|hr|yr)")
_BARE_AGE = re.compile(r"\d+ (?:min\.|(?:hour|day|week|month|year)s?)")
_RUN_TOGETHER = re.compile(r"[a-z]{2}[A-Z\d]|\d\d[A-Z]|[a-z][.!?][A-Z]")
_KEY_OR_VERSION = re.compile(r"^(?:ssh-|-----BEGIN )|[a-z][-=@:^~/ ]{0,3}\d+\.\d")
_NOT_DIGITS = re.compile(r"\D")


def spell_out_signs(root: Document | Element) -> None:
    """Labels and icons are many, so they are not tried against each of the rarer signs."""
    for label in root.select(_LABEL_AFTER_ANOTHER):
        _part_labels(label)
    for element in root.select(_ANY_SIGN):
        # One that lay inside an earlier sign has gone with it.
        if element.parent:
            for selector, spell_out in _SIGNS.items():
                if element.matches(selector) and spell_out(element):
                    break
    for icon in root.select(icons.ICONS):
        icons.name_icon(icon)


def _strike(element: Element) -> bool:
    if not (isinstance(element.parent, Element) and element.parent.closest(_STRUCK)):
        for text in [node for node in element.descendants if isinstance(node, Text) and node.data.strip()]:
            text.wrap(Element("s"))
    return True


def _show_field(field: Element) -> bool:
    if field.attr("type") == "checkbox":
        field.insert_after(Text("☑ " if "checked" in field.attrs else "☐ "))
    elif field.attr("type") == "radio":
        label = field.closest("label") or (field.matches(":has(+ label)") and element_after(field))
        if label and "disabled" in field.attrs and any(map(str.isdecimal, label.text)):
            label.append(Text(" (disabled)"))
    elif field.attr("type") in (None, "text", "number"):
        value = (field.attr("value") or field.text).strip()
        if icons.FIGURE.fullmatch(value) or ("readonly" in field.attrs and _is_to_be_copied(value)):
            field.insert_after(Text(f" {value} "))
    return True


def _is_to_be_copied(value: str) -> bool:
    """A command with a version, a key or a file, and not the page's own address or the markup that embeds it."""
    return bool(file_name(value) or (_KEY_OR_VERSION.search(value) and not value.startswith(("<", "[", "http"))))


def _show_number(link: Element) -> bool:
    if (label := link.text.strip()) and not any(map(str.isdecimal, label)):
        link.append(Text(f" ({unquote(link.attr('href') or '').partition(':')[2].strip('/ ')})"))
    return False


def _complete_age(time: Element) -> bool:
    """A moment that is given as "5d" lies five days back."""
    if (_BARE_AGE if time.matches("[class^=age-]") else _TERSE_AGE).fullmatch(time.text.strip()):
        time.append(Text(" ago"))
    return False


def _part_labels(label: Element) -> None:
    """A style sheet sets them apart."""
    before = label.previous_sibling
    if type(before) is Element and _RUN_TOGETHER.fullmatch(before.text[-2:] + label.text[:1]):
        label.insert_before(Text(" "))


def _show_total(counter: Element) -> bool:
    """A script counts up to it from nothing."""
    total = next(filter(None, map(counter.attr, _TOTALS)), "")
    if counter.text.strip() in ("", "0") and icons.FIGURE.fullmatch(total):
        counter.clear()
        counter.append(Text(total))
    return False


def _mark_disabled(control: Element) -> bool:
    if phrases.AVAILABILITY.search(text := control.text.strip()) or _SIZE.fullmatch(text):
        control.append(Text(" (disabled)"))
    return True


def _drop_second_price(copy: Element) -> bool:
    """Shops give a price once for screen readers, and once more in pieces."""
    first, digits = copy.previous_sibling, _NOT_DIGITS.sub("", copy.text)
    if first and phrases.PRICE.search(first.text) and _NOT_DIGITS.sub("", first.text) == digits:
        copy.clear()
        return True
    return False


def _part_cell(cell: Element) -> bool:
    cell.append(Text(" "))
    return True


def _join_formula(formula: Element) -> bool:
    if first := formula.select_one(":scope > *"):
        first.insert_after(Text("/" if formula.tag == "mfrac" else "^"))
        formula.append(Text(" "))
    return True


def _drop_line_numbers(gutter: Element) -> bool:
    if is_gutter := "".join(gutter.text.split()).isdecimal():
        gutter.extract()
    return is_gutter


def _drop_column_label(label: Element) -> bool:
    """Narrow screens show it in place of the table's head."""
    table = label.closest("table")
    head = table and table.select_one("thead")
    if is_repeated := bool(head and label.text.strip(" :\n") in head.text):
        label.extract()
    return is_repeated


# Each says whether it has dealt with the element.
_SIGNS: dict[str, Callable[[Element], bool]] = {
    _STRUCK: _strike,
    "[class*=material-icons], [class*=material-symbols], .google-symbols, mat-icon": icons.name_ligature,
    "td:is(.linenos, .gutter, .rouge-gutter), pre span:is(.linenos, .lineno, .lnt, .ln)": _drop_line_numbers,
    "td > :is([class*=cell-label], [class*=responsive__heading])": _drop_column_label,
    embedded.FRAMES: embedded.link_frame,
    embedded.OPENERS: embedded.link_opener,
    "input[disabled], :is(input, textarea)[readonly]": _show_field,
    "a[href^='tel:']": _show_number,
    ":is(button, option, a):is([disabled], [aria-disabled=true], .disabled), fieldset[disabled] button": _mark_disabled,
    "span + span[aria-hidden=true]:has(span)": _drop_second_price,
    "span:is([role=cell], [role=gridcell], [role=columnheader])": _part_cell,
    _MOMENTS: _complete_age,
    f"[class*=count i]:is({', '.join(f'[{name}]' for name in _TOTALS)}):not(:has(*))": _show_total,
    "mfrac, msup": _join_formula,
    "td > a[href]:has(> img[alt])": icons.name_linked_icon,
    "input[type=radio] + label[title][class*=swatch i]": icons.name_swatch,
    icons.CELLS: icons.name_state_of_cell,
}
_ANY_SIGN = ", ".join(_SIGNS)
