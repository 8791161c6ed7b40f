"""Chrome that the markup gives away. A name alone is never enough: the part must also look like what it is called."""

import re
from functools import cached_property

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.names import Part, declared_part, named_part
from watcher.extract.chrome.outline import FIELDS, HEADINGS, Outline, has_figures, is_in_sentence, length, prose
from watcher.extract.links import file_name

_TEXT_TAGS = frozenset("h1 h2 h3 h4 h5 h6 tr pre code dt dd main".split())
_INLINE_TAGS = frozenset("a span b i em strong button".split())
_CONTROLS = f"{FIELDS}, button, [role=button], a[href='#'], a[href^=javascript], a[onclick]"
_NOTICES = "[role=alert], [class*=alert i], [class*=notice i], [class*=emergency i], [id*=alert i], [id*=emergency i]"
_FLOATS = re.compile(r"banner|bar\b|pop|modal|notice|overlay|fixed", re.IGNORECASE)


def remove_named_parts(outline: Outline) -> None:
    pending = [(outline.body, False)]
    while pending:
        element, in_main = pending.pop()
        tag = element.tag
        part = declared = declared_part(element, tag)
        if not part and tag not in _TEXT_TAGS:
            classes, name = element.attr("class"), element.attr("id")
            part = (named_part(classes) if classes else None) or (named_part(name) if name else None)
        is_suspect = part and tag != "body" and element not in outline.spine
        if part and is_suspect and _Suspect(element, outline, part is declared, in_main).is_really(part):
            outline.drop(element, part)
        elif tag != "pre":
            in_main = in_main or element == outline.main
            pending += [(child, in_main) for child in element if type(child) is Element][::-1]


def remove_surroundings(outline: Outline) -> None:
    """What lies around <main>, unless it has something to say."""
    if outline.main is None:
        return
    main_prose = prose(outline.main)
    for node in list(outline.path_to(outline.main)):
        for is_before, siblings in ((True, node.previous_siblings), (False, node.next_siblings)):
            for each in [each for each in siblings if isinstance(each, Element) and each not in outline.spine]:
                size, own = length(each), prose(each)
                if not size or size > outline.main_length or _has_news(each):
                    continue
                if own < size / 2 or own < (30 if is_before else max(300, main_prose // 4)):
                    outline.drop(each, "outside the main content")


def _has_news(element: Element) -> bool:
    notices = element.select(_NOTICES) + [element] * element.matches(_NOTICES)
    return any(map(_is_notice, notices)) or has_figures(element)


def _is_notice(element: Element) -> bool:
    names = f"{element.attr('class')} {element.attr('id')}"
    return (
        length(element) > 20 and named_part(names) is Part.NOTICE and not phrases.ABOUT_THE_BROWSER.search(element.text)
    ) or (
        element.attr("role") == "alert" and length(element) > 20 and not phrases.ABOUT_THE_BROWSER.search(element.text)
    )


class _Suspect:
    def __init__(self, element: Element, outline: Outline, is_declared: bool, in_main: bool) -> None:
        self.element, self.outline, self.is_declared, self.in_main = element, outline, is_declared, in_main
        self.outside_main = outline.main is not None and not in_main
        self.size = length(element)

    @cached_property
    def prose(self) -> int:
        return prose(self.element)

    @property
    def link_share(self) -> float:
        return 1 - self.prose / self.size

    @property
    def is_interactive(self) -> bool:
        """A section that is merely about cookies, sharing or advertising is plain text."""
        return self.link_share > 0.3 or self.size < 40 or self._holds(_CONTROLS)

    def is_really(self, part: Part) -> bool:
        element, outline, size = self.element, self.outline, self.size
        if part is Part.NOTICE:
            return size < 400 and bool(phrases.ABOUT_THE_BROWSER.search(element.text)) and not self.in_main
        if part is Part.SCREEN_READER:
            return size < 100 and not phrases.AVAILABILITY.search(element.text) and not element.closest("td")
        if element.tag in _INLINE_TAGS and part is not Part.WIDGET and is_in_sentence(element):
            return False
        if part is Part.CONTROL:
            return self._is_control()
        if not size:
            return element.tag not in _INLINE_TAGS or not file_name(element.attr("href") or "")
        if part is Part.COOKIES:
            return self._is_cookie_banner()
        if self.prose > outline.prose / 2 and not (self.is_declared and part in (Part.MENU, Part.FOOTER, Part.DIALOG)):
            return self.outside_main and size < outline.main_length
        if self.in_main and size > outline.main_length * 0.6:
            return False
        if part in (Part.HEADER, Part.SIDEBAR) and _has_news(element):
            return False
        return self._looks_like(part)

    def _looks_like(self, part: Part) -> bool:
        element, outline, size = self.element, self.outline, self.size
        match part:
            case Part.MENU:
                is_list_of_files = not self.outside_main and self._links_files()
                return not is_list_of_files and (self.is_declared or self.link_share > 0.5 or self._is_unlinked_menu())
            case Part.HEADER:
                if (
                    self.in_main
                    or element.closest("article, li, td, details")
                    or outline.prose_before(element, 200) >= 200
                ):
                    return False
                return self.link_share > 0.5 or (self.is_declared and (self.outside_main or self._holds("nav")))
            case Part.FOOTER:
                if self.outside_main:
                    return True
                if self.in_main or element.closest("article, blockquote, figure, li"):
                    return self._is_small_print_of_content()
                return outline.prose_after(element, 600) < 600 and (self.is_declared or not self._is_one_of_many())
            case Part.SIDEBAR:
                if self._links_files():
                    return False
                return self.link_share > 0.5 or (self.outside_main and size < outline.main_length)
            case Part.FORM:
                is_offer = not self.outside_main and phrases.AVAILABILITY.search(element.text + self._button_labels())
                return self.prose < 400 and self._holds(_CONTROLS) and not is_offer and not has_figures(element)
            case Part.DIALOG:
                if self.outside_main or self._holds(FIELDS):
                    return size < 2000 or self.outside_main
                is_folded_content = self.in_main or element.closest("td, li, article") or size > 600
                return (self.size < 60 and self.is_declared) or (
                    not is_folded_content and element.tag not in _INLINE_TAGS
                )
            case Part.SHARE:
                return (
                    self.is_interactive
                    and self.prose < 120
                    and (size < 200 or self.link_share > 0.9)
                    and not has_figures(element)
                )
            case Part.PROMO:
                return (
                    (self.outside_main or (self.is_interactive and size < 400))
                    and not self._is_one_of_many()
                    and not self._links_files()
                )
            case Part.RELATED:
                return not self._links_files() and (self.outside_main or outline.prose_before(element, 500) >= 500)
            case Part.AUTHOR:
                return size < 800
        return size < 100

    def _holds(self, selector: str) -> bool:
        return self.element.select_one(selector) is not None

    def _links_files(self) -> bool:
        links = self.element.select("a[href]") or [self.element]
        return sum(bool(file_name(link.attr("href") or "")) for link in links) > len(links) / 5

    def _button_labels(self) -> str:
        return " ".join(each.attr("value") or "" for each in self.element.select("input[type=submit]"))

    def _is_one_of_many(self) -> bool:
        """Many sites call their cards promos, and give each card a footer."""
        classes, parent = self.element.attr("class"), self.element.parent
        for _ in range(4):
            if not (classes and isinstance(parent, Element)) or parent.tag == "body":
                break
            if len(parent.find_all(self.element.tag, attrs={"class": classes}, limit=3)) > 2:
                return True
            parent = parent.parent
        return False

    def _is_unlinked_menu(self) -> bool:
        # A restaurant's menu has prices, and a list of dishes has no links at all.
        return (
            (self.outside_main or self.prose < 40) and self._holds(f"a, {_CONTROLS}") and not has_figures(self.element)
        )

    def _is_small_print_of_content(self) -> bool:
        text = self.element.text
        if phrases.COPYRIGHT.search(text) and self.outline.prose_after(self.element, 200) < 200:
            return not (self.size < 200 and phrases.REVISED.search(text))
        if phrases.REVISED.search(text) or phrases.AVAILABILITY.search(text) or self._links_files():
            return False
        return self.link_share > 0.5

    def _is_cookie_banner(self) -> bool:
        element = self.element
        if self.outside_main:
            return True
        if not phrases.COOKIES.search(element.text) or element.closest("td, li") or element.tag in _INLINE_TAGS:
            return False
        names = " ".join(element.attr(name) or "" for name in ("class", "id", "style"))
        if self.size < 1000 and _FLOATS.search(names) and not self.in_main:
            return True
        buttons = element.select("button, a, input, [role=button]")
        asks = any(phrases.CONSENT.match((each.attr("value") or each.text).strip()) for each in buttons)
        return asks and not (self.in_main and self.size > self.outline.main_length / 2)

    def _is_control(self) -> bool:
        element = self.element
        if element.tag in ("select", "textarea"):
            return True
        text = " ".join((element.attr("value") or "" if element.tag == "input" else element.text).split())
        if self.size > 60 or phrases.AVAILABILITY.search(text) or self._holds(HEADINGS) or element.closest(HEADINGS):
            return False
        if not self.is_declared or element.attr("href"):
            return bool(phrases.INVITATION.match(text)) and not self._links_files() and not element.closest("td")
        opens_section = element.attr("aria-expanded") is not None and not element.attr("aria-haspopup")
        is_label = element.attr("role") == "tab" or text.endswith("?") or (opens_section and self.size > 15)
        return not is_label and not (element.closest("td") and not phrases.CONTROL.fullmatch(text))
