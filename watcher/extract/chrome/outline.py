"""Where a page's content lies, and measures of its parts. Lengths never count white space, which is only layout."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from turbohtml import Element, Node, Text

from watcher.extract.chrome.names import Part, named_part
from watcher.extract.values import LeftOut

FIELDS = "input:not([type=hidden]), select, textarea"
HEADINGS = "h1, h2, h3, h4, h5, h6"
# Links that follow this much text are an appendix to it, and not the point of the page.
ENOUGH_TEXT = 250
_LONGEST_NAME, _LONGEST_CONTROL, _AN_OPENING = 15, 40, 100
_INNER_PAGE = re.compile(r"(?<![:/])/[^/?#]{8}(?<!index\...)")
_CONTROLS = (Part.CONTROL, Part.PROMO)
_MAIN = "main, [role=main]"


class Outline:
    def __init__(self, body: Element) -> None:
        self.body = body
        self.prose = prose(body)
        self.classed = [(each, each.attr("class") or "") for each in body.select("[class]")]
        mains = [
            (each, size) for each in body.select(f":is({_MAIN}):not(:is({_MAIN}) *)") if (size := length(each)) > 20
        ]
        self.main: Element | None
        self.main, self.main_length = mains[0] if len(mains) == 1 else (None, 0)
        headings = (each for scope in (self.main, body) if scope for each in scope.select("h1:not(nav *, dialog *)"))
        self.title = next((each for each in headings if prose(each) or _links_a_page(each)), None)
        # What holds the main content or the title is never chrome as a whole, whatever it is called.
        self.spine: set[Node] = {each for end in (self.main, self.title) if end for each in (end, *end.ancestors)}
        # On a page about the weather or a newsletter, what is named so is content.
        self.subjects = {named_part(word) for word in self.title.text.split()[:30]} if self.title else set()
        # The statements that were found within chrome, and all that is in them.
        self.told: set[Element] = set()
        self.around_told: set[Node] = set()
        self.left_out: list[LeftOut] = []
        self.dropped: dict[Element, LeftOut] = {}
        # Where a control with one link stood, and its target.
        self.controls_linked: list[tuple[Element, str]] = []

    @cached_property
    def by_classes(self) -> dict[str, list[Element]]:
        alike = defaultdict(list)
        for element, classes in self.classed:
            alike[classes].append(element)
        return alike

    def keep(self, statement: Element) -> None:
        self.told.update([statement], statement.select("*"))
        self.around_told.update(statement.ancestors)

    def drop(self, element: Element, reason: str) -> None:
        """A block is emptied, not removed, so that the text on its two sides stays apart."""
        self.left_out.append(LeftOut(str(reason), " ".join(element.strings)))
        self.dropped.setdefault(element, self.left_out[-1])
        if reason in _CONTROLS and length(element) <= _LONGEST_CONTROL:
            self._note_target([element] if element.tag == "a" else element.select("a[href]"), element)
        if element.tag in ("input", "a", "img"):
            element.replace_with(Text(" "))
        else:
            element.clear()

    def drop_text(self, nodes: list[Text], links: list[Element], reason: str) -> None:
        text = "".join(node.data for node in nodes)
        if links and reason in _CONTROLS and _unspaced_length(text) <= _LONGEST_CONTROL:
            self._note_target(links, links[0])
        if self.left_out and self.left_out[-1].reason == reason:
            text = f"{self.left_out.pop().text} {text}"
        self.left_out.append(LeftOut(str(reason), text))
        for node in nodes:
            node.data = " "
        for link in links:
            link.remove("img")

    def _note_target(self, links: list[Element], control: Element) -> None:
        if len(links) == 1 and isinstance(control.parent, Element):
            self.controls_linked.append((control.parent, links[0].attr("href") or ""))

    def prose_before(self, element: Element, limit: int) -> int:
        """Counting stops at the limit."""
        return _prose_up_to(limit, self.nodes_before(element))

    def is_above_the_text(self, element: Element) -> bool:
        return self.prose_before(element, _AN_OPENING) < _AN_OPENING

    def nodes_before(self, element: Element) -> Iterator[Node]:
        """The earlier siblings of the element and of its ancestors, nearest first."""
        return (each for node in self.path_to(element) for each in node.previous_siblings)

    def prose_after(self, element: Element, limit: int) -> int:
        return _prose_up_to(limit, (each for node in self.path_to(element) for each in node.next_siblings))

    def path_to(self, element: Element) -> Iterator[Node]:
        """The element and its ancestors below the body."""
        for node in (element, *element.ancestors):
            if node == self.body:
                return
            yield node


def text_of(node: Node) -> str:
    return " ".join(node.text.split())


def length(node: Node) -> int:
    return _unspaced_length(node.text)


def prose(element: Element) -> int:
    """The length of the text that is not in links or controls."""
    linked = "".join([each.text for each in element.select("a[href], select")])
    return 0 if element.tag == "a" else max(0, length(element) - _unspaced_length(linked))


def element_before(node: Node) -> Element | None:
    return next((each for each in node.previous_siblings if isinstance(each, Element)), None)


def element_after(node: Node) -> Element | None:
    return next((each for each in node.next_siblings if isinstance(each, Element)), None)


def is_in_sentence(element: Element) -> bool:
    """Whether words stand right beside it."""
    beside = (element.previous_sibling, element.next_sibling)
    return any(isinstance(node, Text) and any(map(str.isalpha, node.data)) for node in beside)


def _links_a_page(heading: Element) -> bool:
    """A heading that is all link is the site's name, unless it is long and leads to a page within."""
    link = heading.select_one("a[href]")
    return bool(link and length(link) > _LONGEST_NAME and _INNER_PAGE.search(link.attr("href") or ""))


def _unspaced_length(text: str) -> int:
    return len("".join(text.split()))


def _prose_up_to(limit: int, nodes: Iterator[Node]) -> int:
    total = 0
    for count, node in enumerate(nodes):
        total += prose(node) if isinstance(node, Element) else length(node) if isinstance(node, Text) else 0
        if total >= limit or count > 100:
            return limit
    return total
