"""Chrome that the markup does not name, known by its wording and by its place before or after the content."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.clauses import is_a_further_section
from watcher.extract.chrome.controls import is_offered_by_the_text
from watcher.extract.chrome.lines import Finding, Line, drop_lines, size_of, title_at
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.news import NOTICES
from watcher.extract.chrome.notices import reads_like_a_notice
from watcher.extract.chrome.outline import HEADINGS, Outline, prose
from watcher.extract.chrome.sections import appended_sections, only_begins_like_an_appeal
from watcher.extract.chrome.tallies import tallies

_LONGEST_OPENING = 300
_LINES_OF_A_CARD = 4


def remove_anchor_signs(body: Element) -> None:
    body.remove(".mw-editsection")
    for sign in body.select(f":is({HEADINGS}, dt) :is(a, span)"):
        if sign.text.strip() in ("#", "¶", "🔗", "[edit]"):
            sign.clear()


def remove_by_wording(lines: list[Line], outline: Outline) -> None:
    for rule in (_font_probes, _opening, _footer, appended_sections, tallies, _controls, _last_headings):
        lines = [line for line in lines if not line.gone]
        for found, reason in rule(lines, outline):
            drop_lines(found, reason, outline)


def _font_probes(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Scripts append them to the body."""
    yield [line for line in lines[-20:] if phrases.FONT_PROBE.fullmatch(line.text)], "font probe"


def _opening(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """Links above the title are a menu, as are a few very short ones that open a page without a title."""
    title = title_at(lines, outline)
    opening: list[Line] = []
    passed = 0
    spans = Counter(line.links[0] for line in lines[: title or _LONGEST_OPENING] if line.links)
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
    if size_of(opening) < size_of(lines) * (0.3 if title is None else 0.9):
        yield opening, Part.MENU


def _footer(lines: list[Line], outline: Outline) -> Iterator[Finding]:
    """A copyright line or a link to the small print near the end, with the links before it and the lines after."""
    total, after = size_of(lines), 0
    for index in range(len(lines) - 1, 0, -1):
        line = lines[index]
        if _signs_off(line):
            if _ends_a_text(lines[index - 1 :]):
                return
            start = index
            while start > 1 and _is_footer_link(lines[start - 1], line):
                start -= 1
            # Links under a heading are a list of the page's own.
            if lines[start - 1].is_heading or size_of(lines[start:]) > total / 3:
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
            is_content = phrases.DAY.search(label) or "you agree" in label or only_begins_like_an_appeal(line)
            reason = "" if is_content else Part.PROMO
        elif line.size > 25 and phrases.is_small_print(label):
            reason = "small print"
        if reason and not line.links_files:
            yield [line], reason


def _is_control(line: Line, label: str) -> bool:
    if 0 < len(line.links) < 3 and _is_pager(line) and line.is_all_links:
        return True
    if line.links and (len(line.links) > 1 or _is_control_label(label)) and line.is_menu_like:
        if not all(map(_is_control_label, line.link_labels)):
            return False
        return not (line.block.matches("td + td, td:has(+ td)") or all(map(is_offered_by_the_text, line.links)))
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
    for line in reversed(lines[-4:] if size_of(lines) > 1000 else []):
        if not line.is_heading or line.rank == 1 or line.linked or line.has_digits or line.size > 60:
            return
        if line.text.endswith("."):
            return
        yield [line], "heading with nothing under it"
