"""Sections that a site appends to its content, known by their headings: related posts, appeals and author boxes."""

from collections.abc import Iterator

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.lines import Finding, Line, size_of
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import ENOUGH_TEXT, Outline, length
from watcher.extract.phrasing import furniture_odds

_LONGEST_SECTION = 300
_A_DESCRIPTION, _ARTICLE = 80, 1000
# Odds of being furniture.
_A_STATEMENT, _A_PITCH = -2, 2


def appended_sections(lines: list[Line], outline: Outline) -> Iterator[Finding]:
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
    size, linked = size_of(section), sum(line.linked for line in section)
    if any(line.links_files for line in section):
        return False
    if part is Part.RELATED and linked and phrases.SUGGESTS.search(section[0].text) and section[0].is_heading:
        return True
    if max(size, ENOUGH_TEXT) > prose_before or any(phrases.REVISED.match(line.text) for line in section):
        return False
    if part is Part.PROMO and (_only_states(section) or only_begins_like_an_appeal(section[0])):
        return False
    if (part is Part.PROMO or (part is Part.RELATED and not linked)) and any(map(_tells_something, section[1:])):
        return False
    if part is Part.RELATED and not linked and _only_states(section):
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


def only_begins_like_an_appeal(line: Line) -> bool:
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
    has_form = isinstance(box, Element) and length(box) < 2 * size_of(section) and box.select_one("form, button")
    is_a_topic = " " not in heading.label
    states = furniture_odds(last.text) < 0 if last.is_all_links else phrases.is_sentence(last.text)
    return is_a_topic and states and not has_form
