"""Spells out what a page says without words: icons, ticks, greyed buttons, struck rows and embedded files."""

import re
from collections.abc import Callable
from itertools import islice
from urllib.parse import unquote

from turbohtml import Document, Element, Text

from watcher.extract.chrome import phrases
from watcher.extract.links import file_name

_STRUCK = "[style*=line-through], .line-through, .text-decoration-line-through, .strikethrough"
_MOMENTS = (
    "time:not([datetime^=P], :has(*)), time > span, [class$=-when], [class$=-ago], [class$=date], td > [class^=age-]"
)
_TOTALS = ("data-to-value", "data-to", "data-target", "data-counter-value", "data-purecounter-end")
_ICON_NAME = re.compile(
    r"\b(?:fa|bi|mdi|icon|lucide|glyphicon)-(?:(check|tick|ok)\b|(?:times|x|xmark|cross)(?:-circle)?(?![\w-]))"
)
_LIGATURE = re.compile(r"[a-z][a-z\d_]{1,40}")
_TELLING_LIGATURE = re.compile(r"error|warning|cancel|close|clear|block|report|danger|remove|lock|do_not|pending|_off")
_SIZE = re.compile(r"\d\d(?:[.,]5)?|X{0,2}[SML]")
_FIGURE = re.compile(r"\d[\d.,]{0,12} ?%?")
_TERSE_AGE = re.compile(r"\d+ ?(?:[smhdwy]|mo|min|hr|yr)")
_BARE_AGE = re.compile(r"\d+ (?:min\.|(?:hour|day|week|month|year)s?)")
_RUN_TOGETHER = re.compile(r"[a-z]{2}[A-Z\d]|\d\d[A-Z]|[a-z][.!?][A-Z]")
_FILM = re.compile(r"[^?#]+/(?:embed|video)/[\w-]{6,}(?=$|[?#])")
_SET_IN_THE_TEXT = ":is(p, figure) > *, :is(h1, h2, h3, h4) + *"
_EXHIBITS = f"img:is({_SET_IN_THE_TEXT}), a:is({_SET_IN_THE_TEXT}) > img"
_DESCRIBED_OR_DECORATIVE = "[alt]:not([alt='']), [role=presentation], [aria-hidden=true]"
# A GIF or an SVG with no description is a spacer or an ornament.
_PHOTO = re.compile(r"\.(?:jpe?g|png|webp)\b", re.IGNORECASE)
_NOT_DIGITS = re.compile(r"\D")
_LONGEST_LABEL, _START_OF_A_ROW = 30, 200


def spell_out_signs(root: Document | Element) -> None:
    for element in root.select(_ANY_SIGN):
        # One that lay inside an earlier sign has gone with it.
        if element.parent:
            for selector, spell_out in _SIGNS.items():
                if element.matches(selector) and spell_out(element):
                    break


def describe_exhibits(body: Element) -> bool:
    """Pictures with no description that are set into the text, as a scanned menu or timetable is."""
    candidates = body.select(f":is({_EXHIBITS}):not({_DESCRIBED_OR_DECORATIVE})")
    pictures = list(filter(_is_a_photo, candidates))
    for picture in pictures:
        picture.attrs["alt"] = "Picture"
    return bool(pictures)


def _is_a_photo(picture: Element) -> bool:
    """One that links to a page is a banner or a teaser."""
    holder = picture.closest("a") or picture
    return any(_PHOTO.search(holder.attr(name) or "") for name in ("href", "src", "data-src"))


def _strike(element: Element) -> bool:
    if not (isinstance(element.parent, Element) and element.parent.closest(_STRUCK)):
        for text in [node for node in element.descendants if isinstance(node, Text) and node.data.strip()]:
            text.wrap(Element("s"))
    return True


def _link_file(holder: Element) -> bool:
    source = holder.select_one("source") or holder
    address = source.attr("src") or source.attr("data") or ""
    name = address.partition("?")[0].rpartition("/")[2] if holder.tag == "audio" else file_name(address)
    if not name and (film := _FILM.match(holder.attr("data-src") or address)):
        name, address = holder.attr("title") or "Video", film[0]
    if name:
        holder.replace_with(Element("p", children=[Element("a", {"href": address}, children=[Text(name)])]))
    return bool(name)


def _show_field(field: Element) -> bool:
    if field.attr("type") == "checkbox":
        field.insert_after(Text("☑ " if "checked" in field.attrs else "☐ "))
    elif _FIGURE.fullmatch(value := field.attr("value") or "") and field.attr("type") in (None, "text", "number"):
        field.insert_after(Text(f" {value} "))
    return True


def _show_number(link: Element) -> bool:
    if (label := link.text.strip()) and not any(map(str.isdecimal, label)):
        link.append(Text(f" ({unquote(link.attr('href') or '').partition(':')[2].strip('/ ')})"))
    return False


def _complete_age(time: Element) -> bool:
    """A moment that is given as "5d" lies five days back."""
    if (_BARE_AGE if time.matches("[class^=age-]") else _TERSE_AGE).fullmatch(time.text.strip()):
        time.append(Text(" ago"))
    return False


def _part_labels(label: Element) -> bool:
    """A style sheet sets them apart."""
    before = label.previous_sibling
    if type(before) is Element and _RUN_TOGETHER.fullmatch(before.text[-2:] + label.text[:1]):
        label.insert_before(Text(" "))
    return False


def _show_total(counter: Element) -> bool:
    """A script counts up to it from nothing."""
    total = next(filter(None, map(counter.attr, _TOTALS)), "")
    if counter.text.strip() in ("", "0") and _FIGURE.fullmatch(total):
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


def _name_state_of_cell(cell: Element) -> bool:
    if phrases.STATE.fullmatch(state := cell.attr("title") or "") and state.lower() not in cell.text.lower():
        cell.append(Text(f" ({state})"))
    return True


def _name_linked_icon(link: Element) -> bool:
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


def _name_swatch(label: Element) -> bool:
    if not label.text.strip() and len(name := label.attr("title") or "") <= _LONGEST_LABEL:
        label.append(Text(f" {name} "))
    return False


def _name_icon(icon: Element) -> bool:
    """One that fills a cell is its value. Beside words it is an ornament, unless it tells a state or says no."""
    title = icon.select_one("title") if icon.tag == "svg" else None
    label = title.text if title else icon.attr("aria-label") or icon.attr("title") or icon.attr("alt") or ""
    named = None if label else _ICON_NAME.search(icon.attr("class") or "")
    if len(label) > _LONGEST_LABEL or not (label or named) or icon.closest("button"):
        return False
    item = icon.closest("td, li")
    fills_cell = item is not None and item.tag == "td" and _first_words(item) == _first_words(icon)
    if named:
        label = "✓" if named[1] else "✗"
    if fills_cell or (item and label == "✗"):
        # A picture in a cell is kept as a picture.
        is_said = icon.tag != "img" and not icon.closest("a")
    else:
        is_said = bool(phrases.STATE.fullmatch(label.strip()) or _is_a_grade(icon, label))
    if is_said:
        icon.replace_with(Text(f" {label} "))
    return is_said


def _name_ligature(icon: Element) -> bool:
    """An icon font draws a picture in place of its name. The name stays if it is a value or a warning."""
    if not _LIGATURE.fullmatch(name := icon.text.strip()):
        return False
    cell = icon.closest("td")
    is_said = (cell and _first_words(cell) == [name]) or _TELLING_LIGATURE.search(name)
    icon.replace_with(Text(f" ({name.replace('_', ' ')}) " if is_said and not icon.closest("a, button") else " "))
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


def _is_a_grade(icon: Element, label: str) -> bool:
    """One figure after its name. A row of them is a hit counter."""
    before = icon.previous_sibling
    is_named = isinstance(before, Text) and before.data.rstrip().endswith(":")
    return is_named and bool(_FIGURE.fullmatch(label)) and not icon.matches(":has(+ img)")


def _first_words(element: Element) -> list[str]:
    return list(islice(element.stripped_strings, 2))


# Each says whether it has dealt with the element.
_SIGNS: dict[str, Callable[[Element], bool]] = {
    _STRUCK: _strike,
    "[class*=material-icons], [class*=material-symbols], .google-symbols, mat-icon": _name_ligature,
    "td:is(.linenos, .gutter, .rouge-gutter), pre span:is(.linenos, .lineno, .lnt, .ln)": _drop_line_numbers,
    "td > :is([class*=cell-label], [class*=responsive__heading])": _drop_column_label,
    "iframe, embed, object, audio[controls]": _link_file,
    "input[disabled], input[readonly]": _show_field,
    "a[href^='tel:']": _show_number,
    ":is(button, option, a):is([disabled], [aria-disabled=true])": _mark_disabled,
    "span + span[aria-hidden=true]:has(span)": _drop_second_price,
    "span:is([role=cell], [role=gridcell], [role=columnheader])": _part_cell,
    _MOMENTS: _complete_age,
    ":is(div, li, td) > :is(a, span) + :is(a, span, time):not(pre *)": _part_labels,
    f"[class*=count i]:is({', '.join(f'[{name}]' for name in _TOTALS)}):not(:has(*))": _show_total,
    "mfrac, msup": _join_formula,
    "td > a[href]:has(> img[alt])": _name_linked_icon,
    "input[type=radio] + label[title][class*=swatch i]": _name_swatch,
    "td[title]": _name_state_of_cell,
    ":is(td, li) :is(svg, i), :is(span, i):is([title], [aria-label]):empty, img[alt]": _name_icon,
}
_ANY_SIGN = ", ".join(_SIGNS)
