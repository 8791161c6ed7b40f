"""A name alone never makes chrome: the part must also look like what it is called."""

import re
from functools import cached_property

from turbohtml import Element

from watcher.extract.chrome import phrases
from watcher.extract.chrome.clauses import is_a_clause, is_a_passage
from watcher.extract.chrome.controls import is_a_control, is_awaited, offers_choices
from watcher.extract.chrome.names import Part, part_of
from watcher.extract.chrome.news import NOTICES, VERSION, has_figures, has_news, is_an_alert_bar, links_files
from watcher.extract.chrome.outline import (
    ENOUGH_TEXT,
    FIELDS,
    HEADINGS,
    Outline,
    element_after,
    element_before,
    is_in_sentence,
    length,
    prose,
    text_of,
)
from watcher.extract.phrasing import furniture_odds

_TOPICS = frozenset([Part.COOKIES, Part.PROMO, Part.ADVERT, Part.SHARE, Part.RELATED])
_INLINE_TAGS = frozenset("a span b i em strong button".split())
_CONTROLS = f"{FIELDS}, button, [role=button], a[href='#'], a[href^=javascript], a[onclick]"
_CONSENT_MANAGERS = frozenset("onetrust-consent-sdk CybotCookiebotDialog didomi-host usercentrics-root".split())
_AN_ANSWER, _A_PARAGRAPH, _CARD, _ARTICLE = 40, 80, 500, 2000
_LEADS_AWAY = "a[href*='//']"
_RATE = re.compile(r"[\d.,]+ ?[%€]|[$€£¥] ?[\d.,]+")
_NAMES_A_RELEASE = re.compile(r"(?:\S+ )?v?\d+\.\d+\.\d\S*")
_OF_A_COMPONENT = "[class*=card- i], [class*=card_ i], [class*=panel-foot i], [class*=table- i], .view-footer"
# Odds of being furniture.
_A_STATEMENT = -1.5
_FLOATS = re.compile(r"banner|bar\b|pop|modal|notice|overlay|fixed", re.IGNORECASE)


class Suspect:
    """An element that its tag or role declares, or its class or id names, to be a part of the chrome."""

    def __init__(self, element: Element, outline: Outline, is_declared: bool, in_main: bool) -> None:
        self.element, self.outline, self.is_declared, self.in_main = element, outline, is_declared, in_main
        self.outside_main = outline.main is not None and not in_main
        self.size = length(element)

    def is_really(self, part: Part) -> bool:
        element, outline, size = self.element, self.outline, self.size
        if part is Part.NOTICE:
            return size < 400 and not self.in_main and bool(phrases.ABOUT_THE_BROWSER.search(text_of(element)))
        if part is Part.ADD_ON:
            return size < 200
        if part is Part.SCREEN_READER:
            is_state = phrases.AVAILABILITY.search(text := text_of(element)) or phrases.STATE.fullmatch(text)
            return size < 100 and not is_state and not element.closest("td")
        if element.tag in _INLINE_TAGS and part is not Part.CLOCK and is_in_sentence(element):
            return False
        if part in (Part.AUXILIARY, Part.OVERLAY):
            return self._is_incidental(part)
        if part is Part.CONTROL:
            return is_a_control(element, self.is_declared, in_main=self.in_main, outside_main=self.outside_main)
        if not size and part is not Part.FORM:
            return self.is_declared or self.outside_main or (part is Part.SHARE and not links_files(element))
        if part is Part.FOOTER and size < 60 and phrases.is_revision_line(text_of(element)):
            return False
        if part is Part.FOOTER and size < 100 and not self.outside_main and self._ends_an_offer:
            return False
        if part is Part.PROMO and size < 400 and phrases.WARNING.search(text_of(element)):
            return False
        if part is Part.MENU and (self._is_the_page_itself or is_an_alert_bar(element) or self._shows_values):
            return False
        if part in _TOPICS and not self.outside_main and is_a_clause(element, outline):
            return False
        if part in (Part.SHARE, Part.RELATED) and not self.outside_main and is_a_passage(element):
            return False
        if part is Part.COOKIES:
            return self.outside_main or self._is_cookie_banner()
        if self.outside_main:
            return self._is_outer(part)
        is_sure = self.is_declared and part in (Part.MENU, Part.FOOTER, Part.DIALOG)
        is_bulk = (self.prose > outline.prose / 2 and not is_sure) or (
            self.in_main and size > outline.main_length * 0.6
        )
        if is_bulk or (part in outline.subjects and not self.is_declared):
            return False
        return (
            self._is_frame(part)
            if part in (Part.MENU, Part.HEADER, Part.FOOTER, Part.SIDEBAR)
            else self._is_widget(part)
        )

    def _is_outer(self, part: Part) -> bool:
        """Outside <main>, where little evidence is needed."""
        is_smaller = self.prose < self.outline.main_length
        if part is Part.FOOTER or self._is_mostly_links:
            return part not in (Part.SIDEBAR, Part.PROMO) or not links_files(self.element)
        if part in (Part.MENU, Part.HEADER):
            return self.is_declared and (is_smaller or part is Part.MENU)
        if part in (Part.SIDEBAR, Part.DIALOG):
            return is_smaller or self.size < 1000
        return self.size < 1000 and (part in (Part.CLOCK, Part.WEATHER, Part.ADVERT) or not has_figures(self.element))

    def _is_frame(self, part: Part) -> bool:
        element = self.element
        if part is Part.FOOTER:
            return self._is_footer()
        if links_files(element):
            return False
        if part is Part.MENU:
            # A restaurant's menu has prices, and a list of articles has long links.
            has_labels = self.size < 50 * len(element.select("a, button"))
            is_linked = self._is_mostly_links or (self.prose < 40 and not has_figures(element))
            # Site builders put the answers of an accordion in a <nav>.
            is_a_text = self.prose > max(_AN_ANSWER, self.size * 0.9) and phrases.is_sentence(text_of(element))
            return (self.is_declared and not is_a_text) or (has_labels and is_linked and not self._is_a_section)
        if part is Part.SIDEBAR:
            return self._is_mostly_links and not (self._is_one_of_many or self._is_the_range)
        if (
            self.in_main
            or element.closest("article, li, td, details")
            or self.outline.prose_before(element, 200) >= 200
        ):
            return False
        return self._is_mostly_links or (self.is_declared and self._holds("nav"))

    def _is_footer(self) -> bool:
        element, text = self.element, text_of(self.element)
        signs_off = phrases.COPYRIGHT.search(text) is not None
        if self.in_main or element.closest("article, blockquote, figure, li") or element.matches(_OF_A_COMPONENT):
            is_dated = phrases.REVISED.search(text) is not None
            if signs_off and self.outline.prose_after(element, 200) < 200:
                return not (is_dated and self.size < 200)
            return self._is_mostly_links and not (is_dated or phrases.AVAILABILITY.search(text) or links_files(element))
        if self.is_declared and (self._is_mostly_links or signs_off):
            return not self._is_one_of_many
        if not (self.is_declared or signs_off or self._holds("a")) and self._is_amid_text:
            return False
        is_last = self.outline.prose_after(element, 600) < 600
        return is_last and (element.tag == "ul" or not self._is_one_of_many)

    def _is_widget(self, part: Part) -> bool:
        element, size = self.element, self.size
        match part:
            case Part.FORM:
                labels = (each.attr("value") or "" for each in element.select("input[type=submit]"))
                is_small = (
                    self.prose < (400 if self.is_declared or self._holds(FIELDS) else 2 * _A_PARAGRAPH)
                    and len(element.select("a")) < 10
                    and self._holds(_CONTROLS)
                    and not has_figures(element)
                    and not any(map(offers_choices, element.select("select")))
                )
                return is_small and not phrases.AVAILABILITY.search(" ".join([text_of(element), *labels]))
            case Part.DIALOG:
                if self._holds(FIELDS) or (self.is_declared and size < 60):
                    return self.prose < 1500
                is_folded_content = self.in_main or element.closest("td, li, article") or size > 600
                return not is_folded_content and element.tag not in _INLINE_TAGS
            case Part.SHARE:
                is_small = self.prose < 120 and (size < 200 or self.prose < size / 10)
                return is_small and self._is_interactive and not (self._has_digits and not self._holds("a, button"))
            case Part.PROMO:
                is_offer = self._has_digits or links_files(element) or is_awaited(element)
                # A sentence that asks for no click is a call-out.
                if phrases.is_sentence(text_of(element)) and not self._holds(f"a, {_CONTROLS}") and element.tag != "a":
                    return False
                return size < 300 and self._is_interactive and not is_offer and not self._is_a_card
            case Part.ADVERT:
                is_content = links_files(element) or self._is_one_of_many or self._is_the_sites_own
                return size < 300 and self._is_interactive and not is_content
            case Part.RELATED:
                before = self.outline.prose_before(element, _ARTICLE)
                # After an article, teasers may be nearly all summary.
                are_teasers = self._is_interactive or (before >= _ARTICLE and len(element.select("a[href]")) > 1)
                return before >= ENOUGH_TEXT and are_teasers and not (links_files(element) or self._is_recommended_here)
            case Part.AUTHOR:
                # On someone's own short page, it is the subject.
                is_byline = size < 40 and not self._has_digits and self.outline.is_above_the_text(element)
                return size < 800 and self.outline.prose - self.prose > 1000 and not is_byline
            case Part.WEATHER:
                return size < 100 and not self.in_main and self.outline.is_above_the_text(element)
        return size < 100

    def _is_incidental(self, part: Part) -> bool:
        """Notices are kept off paper and pinned to the screen too."""
        element = self.element
        if self.size > 400 or has_news(element) or links_files(element) or element.closest(NOTICES):
            return False
        if phrases.AVAILABILITY.search(text_of(element)) or self.prose > self.outline.prose / 2:
            return False
        if part is Part.OVERLAY:
            return self._holds(_CONTROLS) or self.size < 30
        return bool(element.closest(HEADINGS)) or (not self._has_digits and self.prose < 30 and self._holds(_CONTROLS))

    def _is_cookie_banner(self) -> bool:
        element = self.element
        if element.attr("id") in _CONSENT_MANAGERS:
            return True
        if not phrases.COOKIES.search(text_of(element)) or element.closest("td, li") or element.tag in _INLINE_TAGS:
            return False
        names = " ".join(element.attr(name) or "" for name in ("class", "id", "style"))
        if self.size < 1000 and _FLOATS.search(names) and not self.in_main:
            return True
        buttons = element.select("button, a, input, [role=button]")
        asks = any(phrases.CONSENT.match(each.attr("value") or text_of(each)) for each in buttons)
        return asks and not (self.in_main and self.size > self.outline.main_length / 2)

    @cached_property
    def prose(self) -> int:
        return prose(self.element)

    @property
    def _is_mostly_links(self) -> bool:
        return self.prose < self.size / 2

    @property
    def _is_the_page_itself(self) -> bool:
        """Long links under the title of a page that has little else, such as a list of members."""
        outline = self.outline
        if self.outside_main or outline.prose > ENOUGH_TEXT or not outline.title:
            return False
        links = len(self.element.select("a"))
        before = outline.nodes_before(self.element)
        return links > 2 and self.size > 22 * links and not {outline.title, *outline.title.ancestors}.isdisjoint(before)

    @property
    def _is_a_section(self) -> bool:
        """Within an article, a drawer with a heading and a paragraph is a collapsed part of the text."""
        paragraphs = self.element.select(f":scope > :is({HEADINGS}) + p") if self.element.closest("article") else []
        return any(prose(each) > _AN_ANSWER for each in paragraphs)

    @property
    def _ends_an_offer(self) -> bool:
        card = self.element.parent
        return card is not None and length(card) < _CARD and bool(phrases.PRICE.search(card.text))

    @property
    def _is_the_range(self) -> bool:
        """A shop names the box around its goods after the filters beside them."""
        is_large = self.in_main and self.size > self.outline.main_length / 3
        return is_large and len(phrases.PRICE.findall(self.element.text)) > 2

    @property
    def _is_recommended_here(self) -> bool:
        """The popular plan, the recommended version or a list of advice, as opposed to a list of other pages."""
        text = text_of(self.element)
        is_own = (
            phrases.PRICE.search(text) or VERSION.search(text) or (text.endswith(".") and not self._is_mostly_links)
        )
        return bool(is_own or self._is_an_option) and len(self.element.select("a[href]")) < 2

    @property
    def _is_an_option(self) -> bool:
        """It has a name of its own and a short link, and is the one that stands out in a row of such boxes."""
        neighbours = filter(None, (element_before(self.element), element_after(self.element)))
        plain = (each for each in neighbours if part_of(each)[0] is None)
        is_alike = _last_tags(self.element) in map(_last_tags, plain)
        return is_alike and self._holds(HEADINGS) and self._holds("p, li") and not self._is_mostly_links

    @property
    def _is_the_sites_own(self) -> bool:
        """An advertisement with a price or a statement, which leads to no other site, is what the site is for."""
        text = text_of(self.element)
        if self.element.closest(_LEADS_AWAY) or self._holds(_LEADS_AWAY) or "sponsored" in text.lower():
            return False
        return bool(phrases.PRICE.search(text)) or (self._has_nothing_to_click and furniture_odds(text) < _A_STATEMENT)

    @property
    def _has_nothing_to_click(self) -> bool:
        return not (self.element.closest("a") or self._holds(f"a, {_CONTROLS}"))

    @property
    def _shows_values(self) -> bool:
        """Style kits lay out rates, priced tabs and lists of releases as menus."""
        element = self.element
        if self.outside_main or self.size > _CARD or not self._has_digits:
            return False
        if element.attr("role") == "tablist":
            return bool(phrases.PRICE.search(element.text))
        if self._has_nothing_to_click:
            return any(map(_RATE.fullmatch, element.stripped_strings))
        links = element.select("a")
        return len(links) > 1 and all(_NAMES_A_RELEASE.fullmatch(text_of(link)) for link in links)

    @property
    def _is_amid_text(self) -> bool:
        following = (each for node in list(self.outline.path_to(self.element))[:2] for each in node.next_siblings)
        after = next((each for each in following if isinstance(each, Element) and length(each)), None)
        if not (after and after.matches("p:not([class])")):
            return False
        return prose(after) > _A_PARAGRAPH and not phrases.COPYRIGHT.search(after.text)

    @property
    def _is_interactive(self) -> bool:
        """A section that is merely about sharing or advertising is plain text."""
        return self.prose < self.size * 0.9 or self.size < 40 or self._holds(_CONTROLS)

    @property
    def _has_digits(self) -> bool:
        return any(map(str.isdecimal, self.element.text))

    @property
    def _is_one_of_many(self) -> bool:
        """Many sites call their cards promos, and give each card a footer."""
        classes = self.element.attr("class")
        for box in list(self.outline.path_to(self.element))[1:5] if classes else []:
            if len(box.find_all(self.element.tag, attrs={"class": classes or ""}, limit=3)) > 2:
                return True
        return False

    @property
    def _is_a_card(self) -> bool:
        """A promotion that comes again further down says the same. A bar at the top may hold several."""
        is_in_text = self.size > _AN_ANSWER and (self.in_main or not self.outline.is_above_the_text(self.element))
        alike = self.outline.by_classes.get(self.element.attr("class") or "", [])[:10] if is_in_text else []
        return len(set(map(text_of, alike)) - {""}) > 2 or self._is_one_of_many

    def _holds(self, selector: str) -> bool:
        return self.element.select_one(selector) is not None


def _last_tags(card: Element) -> list[str]:
    """The first may be a badge."""
    return [child.tag for child in card.select(":scope > *")[-2:]]
