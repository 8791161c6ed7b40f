"""Goes through a page for the parts that its markup marks as chrome, and for what lies around its main content."""

import re

from turbohtml import Element, Text

from watcher.extract.chrome import phrases
from watcher.extract.chrome.names import Part, part_of
from watcher.extract.chrome.news import VERSION, has_news, is_news, links_files
from watcher.extract.chrome.outline import Outline, length, prose, text_of
from watcher.extract.chrome.suspects import Suspect
from watcher.extract.chrome.told import revision_lines_in, told_in

_MAY_HOLD_NEWS = (Part.HEADER, Part.SIDEBAR, Part.OUTSIDE)
# The answer, the subject, the part, and how much text there is to it. Less than that may be only its row of buttons.
_PROMPTS = [
    (phrases.CONSENT, phrases.COOKIES, Part.COOKIES, 60),
    (phrases.GOES_ON, phrases.USES_COOKIES, Part.COOKIES, 20),
    (phrases.GOES_ON, phrases.LEAVING, Part.DIALOG, 60),
]
_ASKS_FOR_WORDS = "textarea, input[type=email], input[name*=mail i]"


def remove_prompts(outline: Outline) -> None:
    """Whatever it is called, a small box that speaks of cookies or of leaving the site, and has a button to answer."""
    for button in outline.body.select("button, [role=button], a[href^='#'], a[href^=javascript], a[onclick]"):
        label = text_of(button)
        for answer, subject, part, size in _PROMPTS if len(label) < 40 else ():
            if answer.match(label) and (box := _prompt_around(button, subject, size, outline)):
                outline.drop(box, part)
                break


def _prompt_around(button: Element, subject: re.Pattern[str], size: int, outline: Outline) -> Element | None:
    dialog = button.closest("dialog, [role=dialog], [role=alertdialog]")
    if dialog and dialog not in outline.spine and subject.search(text_of(dialog)[:300]):
        return dialog
    for box in button.ancestors:
        if not isinstance(box, Element) or box in outline.spine or box == outline.body or length(box) > 1200:
            break
        if box.matches(":is(main, article) section:has(> h2, > h3)"):
            break
        if prose(box) > size and subject.search(text_of(box)):
            return _widened(box, outline, room=40)
    return None


def remove_named_parts(outline: Outline) -> None:
    pending = [(outline.body, False)]
    while pending:
        element, in_main = pending.pop()
        part, is_declared = part_of(element)
        is_suspect = part and element.tag != "body" and element not in outline.spine
        if part and is_suspect and Suspect(element, outline, is_declared, in_main).is_really(part):
            _drop(element, part, outline)
        elif element.tag not in ("pre", "code"):
            in_main = in_main or element == outline.main
            pending += [(child, in_main) for child in element if type(child) is Element][::-1]


def remove_surroundings(outline: Outline) -> None:
    """What lies around <main>, unless it has something to say."""
    for node in list(outline.path_to(outline.main)) if outline.main else []:
        for each in [*node.previous_siblings, *node.next_siblings]:
            is_minor = isinstance(each, Element) and 0 < length(each) <= outline.main_length
            if isinstance(each, Element) and is_minor and each not in outline.spine and not _says_something(each):
                _drop(each, Part.OUTSIDE, outline)


def _says_something(element: Element) -> bool:
    text, own = text_of(element), prose(element)
    if element.attr("aria-hidden") == "true":
        return False
    if own < length(element) / 2:
        return links_files(element) or bool(own and len(text) < 100 and VERSION.search(text))
    is_statement = own > 30 or any(map(str.isdecimal, text)) or text.endswith((".", "!", "。")) or element.tag == "p"
    return is_statement and not (own < 300 and phrases.COPYRIGHT.search(text))


def _drop(element: Element, part: Part, outline: Outline) -> None:
    if part is Part.FORM and outline.prose > 1500 and element.select_one(_ASKS_FOR_WORDS):
        # The words that lead up to a newsletter or comment form go with it.
        element = _widened(element, outline, room=250)
    dates_the_page = part in (Part.MENU, Part.AUTHOR, Part.SHARE) and any(
        box == outline.main for box in element.ancestors
    )
    for told in (*told_in(element, part, outline), *(revision_lines_in(element) if dates_the_page else ())):
        outline.keep(told)
    stamp = _revision_stamp_in(element) if part is Part.FOOTER else None
    _drop_all_but_news(element, part, outline)
    if stamp and element.parent and stamp not in text_of(element):
        element.append(Element("p", children=[Text(stamp)]))


def _revision_stamp_in(footer: Element) -> str | None:
    stamps = (text_of(each) for each in reversed(footer.select("p, li, div, span")) if length(each) < 100)
    return next(filter(phrases.PAGE_REVISED.match, stamps), None)


def _drop_all_but_news(element: Element, part: Part, outline: Outline) -> None:
    pending = [element]
    while pending:
        each = pending.pop()
        if each in outline.told:
            continue
        holds_told = each in outline.around_told
        if not (holds_told or (part in _MAY_HOLD_NEWS and has_news(each))):
            outline.drop(each, part)
        elif holds_told or not is_news(each):
            pending += [child for child in each if isinstance(child, Element)][::-1]


def _widened(box: Element, outline: Outline, *, room: int) -> Element:
    """The largest box around this one that adds at most so much text, and no news."""
    room += length(box)
    while isinstance(parent := box.parent, Element) and parent not in outline.spine and parent != outline.body:
        if length(parent) > room or has_news(parent) or phrases.AVAILABILITY.search(text_of(parent)):
            break
        box = parent
    return box
