"""Chrome that the markup does not name, known by its wording and by its place before or after the content."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.clauses import is_a_further_section
from watcher.extract.chrome.controls import is_offered_by_the_text
from watcher.extract.chrome.lines import Finding, Line, drop_lines, title_at
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.news import NOTICES
from watcher.extract.chrome.notices import reads_like_a_notice
from watcher.extract.chrome.outline import ENOUGH_TEXT, HEADINGS, Outline, length, prose
from watcher.extract.chrome.tallies import tallies
from watcher.extract.phrasing import furniture_odds

_LONGEST_SECTION = 300
_LINES_OF_A_CARD = 4
_A_DESCRIPTION, _ARTICLE = 80, 1000
# Odds of being furniture.
_A_STATEMENT, _A_PITCH = -2, 2


def remove_anchor_signs(body: Element) -> None:
    body.remove(".mw-editsection")
    for sign in body.select(f":is({HEADINGS}, dt) :is(a, span)"):
        if sign.text.strip() in ("#", "¶", "🔗", "[edit]"):
            sign.clear()


def remove_by_wording(lines: list[Line], outline: Outline) -> None:
    for rule in (_font_probes, _opening, _footer, _appended_sections, tallies, _controls, _last_headings):
        lines = [line for line in lines if not line.gone]
        for found, reason in rule(lines, outline):
            drop_lines(found, reason, outline)


def _size(lines: Iterable[Line]) -> int:
    return sum(line.size for line in lines)


def _font_probes(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Scripts append them to the body."""
    yield [line for line in lines[-20:] if phrases.FONT_PROBE.fullmatch(line.text)], "font probe"


def _opening(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Links above the title are a menu, as are a few very short ones that open a page without a title."""
    title = title_at(lines, outline)
    opening: list[Line] = []
    passed = 0
    spans = Counter(line.links[0] for line in lines[: title or _LONGEST_SECTION] if line.links)
    for at, line in enumerate(lines[:title]):
        if title is None:
            is_menu = line.is_all_links and line.linked <= 18 * len(line.links) and not line.has_digits
            # A lone link between other lines is an entry of a list.
            is_menu = is_menu and (not at or sum(len(each.links) for each in lines[at - 1 : at + 2]) > 1)
            is_menu = is_menu and not line.block.closest("article, [role=article]")
        else:
            # A trail of breadcrumbs may have long links. One by itself is a headline.
            is_trail = line.is_all_links and len(line.links) > 1 and not line.is_heading and len(opening) < 2
            is_menu = line.is_menu_like or is_trail
        is_menu = is_menu and spans[line.links[0]] < _LINES_OF_A_CARD and not reads_like_a_notice(line, is_above=True)
        if is_menu and not (line.in_data or line.is_among(outline.told) or line.block.closest(NOTICES)):
            opening.append(line)
        elif (
            passed < 100
            and phrases.TODAY.fullmatch(line.text)
            and not line.block.closest("main, article, table:has(th)")
        ):
            if title is not None or opening:
                yield [line], Part.CLOCK
        elif (passed := passed + line.size) > 400 or (title is None and (line.is_heading or passed > 60)):
            break
    if _size(opening) < _size(lines) * (0.3 if title is None else 0.9):
        yield opening, Part.MENU


def _footer(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """A copyright line or a link to the small print near the end, with the links before it and the lines after."""
    total, after = _size(lines), 0
    for index in range(len(lines) - 1, 0, -1):
        line = lines[index]
        if _signs_off(line):
            if _ends_a_text(lines[index - 1 :]):
                return
            start = index
            while start > 1 and _is_footer_link(lines[start - 1], line):
                start -= 1
            # Links under a heading are a list of the page's own.
            if lines[start - 1].is_heading or _size(lines[start:]) > total / 3:
                if line.is_menu_like:
                    return
                start = index
            footer = (each for each in lines[start:] if each is line or each.is_menu_like or not each.has_digits)
            yield [each for each in footer if not _stays_in_a_footer(each, outline)], Part.FOOTER
            return
        if (after := after + line.size) > min(300, total / 4):
            return


def _stays_in_a_footer(line: Line, outline: Outline) -> bool:
    """A bar that is pinned to the screen often comes last in the source."""
    is_told = line.is_among(outline.told) or reads_like_a_notice(line, is_above=False)
    return is_told or bool(phrases.REVISED.search(line.text))


def _ends_a_text(lines: list[Line]) -> bool:
    """Whether a copyright line, the second of these, is a section of the content, or has one after it."""
    pairs = pairwise(lines)
    sections = (text for head, text in pairs if head.is_heading and not text.linked and text.text.endswith("."))
    return any(text.block.closest("main, article") or not _signs_off(text) for text in sections)


def _is_footer_link(line: Line, sign_off: Line) -> bool:
    """Links that share a box with text, away from the sign-off, end the content instead."""
    if not line.is_menu_like or line.has_digits:
        return False
    around = set(sign_off.block.ancestors)
    apart = [box for box in line.block.ancestors if isinstance(box, Element) and box not in around]
    return not apart or apart[-1] == sign_off.block or (prose(apart[-1]) < 100 and not is_a_further_section(apart[-1]))


def _signs_off(line: Line) -> bool:
    if line.size >= 300 or line.in_data:
        return False
    return bool(phrases.COPYRIGHT.search(line.text) or (line.is_menu_like and phrases.FOOTER_LINK.search(line.text)))


def _appended_sections(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Headings such as "Related posts" after the content, each with what it heads."""
    before = 0
    for index, line in enumerate(lines):
        if line.gone or line.block in outline.told:
            continue
        if before > _A_DESCRIPTION and line.size < 70 and not line.in_data and (line.is_heading or not line.linked):
            for part, pattern in phrases.SECTIONS.items():
                if pattern.fullmatch(line.label) and _looks_like(part, section := _section(lines, index), before):
                    yield section, part
        if before > ENOUGH_TEXT and phrases.OF_THE_DAY.match(line.text) and not line.is_heading:
            yield [line], Part.PROMO
        if before > _ARTICLE and _points_elsewhere(line):
            yield [line], Part.RELATED
        before += line.size - line.linked


def _points_elsewhere(line: Line) -> bool:
    is_a_link = len(line.links) == 1 and line.size - line.linked < 20 and line.linked > 20
    return is_a_link and bool(phrases.SEE_OTHER.match(line.text)) and not (line.in_data or line.links_files)


def _section(lines: list[Line], index: int) -> list[Line]:
    """Up to the next heading of its rank, within the largest box that the line opens."""
    first, previous = lines[index], lines[index - 1].block
    box, earlier = first.block, {previous, *previous.ancestors}
    while isinstance(box.parent, Element) and box.parent not in earlier:
        box = box.parent
    opens_box = length(box) > first.size and box not in earlier
    if not opens_box and not first.is_heading:
        return [first]
    holder = box if opens_box else box.parent
    section = [first]
    for line in lines[index + 1 : index + _LONGEST_SECTION]:
        if holder not in (line.block, *line.block.ancestors):
            break
        if first.is_heading and line.rank <= first.rank and not (opens_box and line.linked):
            break
        if (not opens_box or line.block.parent == first.block.parent) and _resumes_the_text(line, section[1:]):
            break
        section.append(line)
    return section


def _resumes_the_text(line: Line, items: list[Line]) -> bool:
    is_a_paragraph = line.block.tag == "p" and not line.links and phrases.is_sentence(line.text)
    return is_a_paragraph and len(items) > 1 and all(each.links for each in items)


def _looks_like(part: Part, section: list[Line], prose_before: int) -> bool:
    size, linked = _size(section), sum(line.linked for line in section)
    if any(line.links_files for line in section):
        return False
    if part is Part.RELATED and linked and phrases.SUGGESTS.search(section[0].text) and section[0].is_heading:
        return True
    if max(size, ENOUGH_TEXT) > prose_before or any(phrases.REVISED.match(line.text) for line in section):
        return False
    if part is Part.PROMO and (_only_states(section) or _only_begins_like_an_appeal(section[0])):
        return False
    if (part is Part.PROMO or (part is Part.RELATED and not linked)) and any(map(_tells_something, section[1:])):
        return False
    if part is Part.RELATED:
        is_linked = linked > size * (0 if section[0].is_heading else 0.3)
        return size < 60 or is_linked or (prose_before > _ARTICLE + 4 * size and _has_links(section))
    return (
        size < 800 if part is Part.AUTHOR else size < 300 and not any(phrases.DAY.search(line.text) for line in section)
    )


def _tells_something(line: Line) -> bool:
    """As "Applications are closed." does under "Ready to apply?"."""
    return line.in_data or (not line.linked and (_gives_a_price(line) or furniture_odds(line.text) < _A_STATEMENT))


def _only_begins_like_an_appeal(line: Line) -> bool:
    """As "Sign up for flu jabs at reception." does."""
    is_written = line.block.tag == "p" and line.text.endswith(".") and not line.is_all_links
    return is_written and (_gives_a_price(line) or furniture_odds(line.text) < _A_PITCH)


def _gives_a_price(line: Line) -> bool:
    return bool(phrases.PRICE.search(line.text)) and not phrases.PROMOTION.search(line.text)


def _has_links(section: list[Line]) -> bool:
    """A card's link may be a picture, or have no text and cover it."""
    boxes = {line.block.parent for line in section[1:]}
    return sum(isinstance(box, Element) and box.select_one("a[href]") is not None for box in boxes) > 1


def _only_states(section: list[Line]) -> bool:
    """A policy has a section on its newsletter, with nothing to fill in or to click, and a school lists its issues."""
    heading, last, box = section[0], section[-1], section[0].block.parent
    has_form = isinstance(box, Element) and length(box) < 2 * _size(section) and box.select_one("form, button")
    is_a_topic = " " not in heading.label
    states = furniture_odds(last.text) < 0 if last.is_all_links else phrases.is_sentence(last.text)
    return is_a_topic and states and not has_form


def _controls(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Single lines that say what to do on the site, or what all such sites say."""
    for before, line in zip([None, *lines], lines, strict=False):
        if line.in_data or line.size > 250 or line.rank == 1:
            continue
        label, reason = line.label, ""
        is_lead = before is not None and before.rank == 1
        if _is_control(line, label):
            reason = Part.CONTROL
        elif line.links and phrases.TRAIL.match(label):
            reason = Part.MENU
        elif line.links and line.size - line.linked < 30 and not line.has_digits and _shares_the_page(line):
            reason = Part.SHARE
        elif line.size < 130 and line.block.tag != "li" and not is_lead and phrases.APPEAL.match(label):
            is_content = phrases.DAY.search(label) or "you agree" in label or _only_begins_like_an_appeal(line)
            reason = "" if is_content else Part.PROMO
        elif line.size > 25 and phrases.is_small_print(label):
            reason = "small print"
        if reason and not line.links_files:
            yield [line], reason


def _is_control(line: Line, label: str) -> bool:
    if 0 < len(line.links) < 3 and _is_pager(line) and line.is_all_links:
        return True
    if line.links and (len(line.links) > 1 or _is_control_label(label)) and line.is_menu_like:
        is_content = line.block.matches("td + td, td:has(+ td)") or all(map(is_offered_by_the_text, line.links))
        return all(map(_is_control_label, line.link_labels)) and not is_content
    return line.size < 50 and line.block.tag not in ("td", "li") and bool(phrases.WIDGET_LABEL.fullmatch(label))


def _shares_the_page(line: Line) -> bool:
    return all(phrases.SHARING_ADDRESS.search(link.attr("href") or "") for link in line.links)


def _is_pager(line: Line) -> bool:
    """One "Next" by itself may be the next meeting."""
    if all(link.attr("rel") in ("prev", "next") for link in line.links):
        return True
    return len(line.links) == 2 and bool(phrases.PAGER.fullmatch("\n".join(line.link_labels)))


def _is_control_label(label: str) -> bool:
    if len(label) >= 50:
        return False
    return bool(phrases.CONTROL.fullmatch(label) or (phrases.SALES_PITCH.fullmatch(label) and "-day" not in label))


def _last_headings(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Headings at the very end of a long page, whose sections were chrome."""
    for line in reversed(lines[-4:] if _size(lines) > 1000 else []):
        if not line.is_heading or line.rank == 1 or line.linked or line.has_digits or line.size > 60:
            return
        if line.text.endswith("."):
            return
        yield [line], "heading with nothing under it"
