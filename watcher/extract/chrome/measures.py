"""The boxes that may be chrome, each described by measures that hold in any language and any markup."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from watcher.extract.chrome.clauses import is_a_further_section
from watcher.extract.chrome.layout import LISTS, Layout, Sums
from watcher.extract.chrome.lines import Box, Line
from watcher.extract.chrome.names import Part
from watcher.extract.chrome.outline import ENOUGH_TEXT
from watcher.extract.chrome.phrases import PICTURE_CREDIT

_DEEPEST = 2
_MOST_BOXES = 150
_FEWEST_CARDS = 3
SHORT_PAGE = 2500
# A large menu often links a file or two.
_SAFE_SHARE = 0.1
# What an author writes, as opposed to the boxes that a template puts around it.
_WRITTEN = frozenset("p ul ol dl table blockquote figure details h1 h2 h3 h4 h5 h6".split())


class Measures(NamedTuple):
    """Sizes are in characters, and sides are -1, 0 or 1."""

    size: int
    share_of_page: float
    line_size: float
    links: int
    link_size: float
    share_linked: float
    share_in_paragraphs: float
    share_of_sentences: float
    share_with_digits: float
    headings: int
    first_rank: int
    copyright_signs: int
    controls: int
    images: int
    is_paragraph: bool
    side_of_core: int
    side_of_main: int
    lines_from_title: int
    in_article: bool
    size_before: int
    size_after: int
    share_of_prose_before: float
    share_of_prose_after: float
    chrome_inside: int
    chrome_before: int
    chrome_after: int
    chrome_toward_core: int
    links_toward_core: int
    sign_offs: int
    depth: int
    siblings: int
    siblings_alike: int
    parent_share_of_page: float
    parent_share_linked: float
    parent_copyright_signs: int
    page_size: int
    page_share_linked: float
    page_share_in_paragraphs: float
    core_share_of_page: float


class Candidates:
    def __init__(self, layout: Layout) -> None:
        self.layout, lines = layout, layout.lines
        self._chrome = Sums([line.size if line.gone else 0 for line in lines])
        self._signs = Sums(["©" in line.text and not _credits_a_picture(line) for line in lines])
        self._footers = Sums([line.gone == Part.FOOTER for line in lines])

    def __iter__(self) -> Iterator[tuple[Box, Measures]]:
        """Outer boxes come first. Those inside one that is dropped in the meantime are passed over."""
        layout, room = self.layout, _MOST_BOXES
        pending = [(layout.root, 0)]
        for parent, depth in pending:
            # A list stands or falls as a whole.
            if parent.blocks and parent.blocks[0].tag in LISTS and not layout.holds_core(parent):
                continue
            parts = layout.parts_of(parent)
            alike = Counter(box.signature for box in parts)
            for box in parts:
                if layout.holds_core(box) or self._is_bulk(box):
                    pending.append((box, 0))
                elif self._is_outer(box, alike[box.signature]) and (kept := layout.kept_in(box)):
                    if self._may_go(box, kept):
                        if (room := room - 1) < 0:
                            return
                        yield box, self._measures(box, kept, parent, depth, len(parts), alike[box.signature])
                    if depth < _DEEPEST and len(kept) > 1 and not all(line.gone for line in kept):
                        pending.append((box, depth + 1))

    def _may_go(self, box: Box, kept: list[Line]) -> bool:
        """With no link, footer or known chrome, a box has only statements and their headings, which stay."""
        layout = self.layout
        if layout.holds_title(box):
            return False
        if not (any(line.links for line in kept) or self._sign_offs(box) or self._chrome.of(box)):
            return False
        return sum(map(layout.is_safe, kept)) <= len(kept) * _SAFE_SHARE

    def _sign_offs(self, box: Box) -> int:
        """From the core to the end of this box."""
        start = min(self.layout.core.stop, box.start)
        return self._footers.between(start, box.stop) + self._signs.between(start, box.stop)

    def _is_bulk(self, box: Box) -> bool:
        """Most of the page is never chrome, unless it is links beside a real text."""
        layout = self.layout
        is_beside_text = layout.side_of(box) and layout.paragraphs.of(layout.core) > ENOUGH_TEXT
        return layout.size.of(box) > layout.size.total * 0.6 and not is_beside_text

    def _is_outer(self, box: Box, alike: int) -> bool:
        """Beside the core, or a template's box at one of its ends, so that the text gets no holes."""
        layout = self.layout
        core, paragraphs = layout.core, layout.paragraphs
        signs_off = self._signs.of(box) and not paragraphs.between(box.stop, core.stop)
        if signs_off or box.stop <= (layout.title or 0):
            return True
        if layout.size.total < SHORT_PAGE and box.blocks and is_a_further_section(box.blocks[-1]):
            return False
        if layout.side_of(box):
            return not self._holds_cards(box)
        before, after = paragraphs.between(core.start, box.start), paragraphs.between(box.stop, core.stop)
        if min(before, after) > paragraphs.of(core) / 10 or box.signature[0] in _WRITTEN:
            return False
        # Cards and the rows of a table made of boxes repeat each other.
        inner = Counter(child.signature for child in box.children)
        return max([alike if box.blocks else 0, *inner.values()]) < _FEWEST_CARDS

    def _holds_cards(self, box: Box) -> bool:
        """Linked headings, each with words of its own. Only their wording could tell that they lead elsewhere."""
        pairs = pairwise(self.layout.lines_in(box))
        cards = sum(bool(head.is_heading and head.links and not (head.gone or text.links)) for head, text in pairs)
        return cards > 1

    def _measures(self, box: Box, kept: list[Line], parent: Box, depth: int, siblings: int, alike: int) -> Measures:
        layout, chrome, end, count = self.layout, self._chrome, len(self.layout.lines), len(kept)
        core, title, sizes, prose, side = layout.core, layout.title, layout.size, layout.prose, layout.side_of(box)
        size, page, page_prose = sizes.of(box), sizes.total, max(prose.total, 1)
        links, linked = sum(len(line.links) for line in kept), size - prose.of(box)
        block, place = box.blocks[-1] if box.blocks else None, kept[0].block
        is_above_title = title is not None and box.start < title
        toward = (
            (box.stop, title or 0) if is_above_title else (box.stop, core.start) if side < 0 else (core.stop, box.start)
        )
        return Measures(
            size=size,
            share_of_page=size / page,
            line_size=size / count,
            links=links,
            link_size=linked / max(links, 1),
            share_linked=linked / size,
            share_in_paragraphs=layout.paragraphs.of(box) / size,
            share_of_sentences=sum(line.text.endswith((".", "。")) for line in kept) / count,
            share_with_digits=sum(line.has_digits for line in kept) / count,
            headings=sum(line.is_heading for line in kept),
            first_rank=kept[0].rank,
            copyright_signs=self._signs.of(box),
            controls=len(block.select("button, form, input")) if block else 0,
            images=len(block.select("img")) if block else 0,
            is_paragraph=bool(block and block.tag == "p"),
            side_of_core=side,
            side_of_main=layout.side_of_main(kept[0]),
            lines_from_title=layout.lines_from_title(box.start),
            in_article=bool(place.closest("article")),
            size_before=sizes.between(0, box.start),
            size_after=sizes.between(box.stop, end),
            share_of_prose_before=prose.between(0, box.start) / page_prose,
            share_of_prose_after=prose.between(box.stop, end) / page_prose,
            chrome_inside=chrome.of(box),
            chrome_before=chrome.between(0, box.start),
            chrome_after=chrome.between(box.stop, end),
            chrome_toward_core=chrome.between(*toward),
            links_toward_core=sizes.between(*toward) - prose.between(*toward),
            sign_offs=self._sign_offs(box) if side > 0 else 0,
            depth=depth,
            siblings=siblings,
            siblings_alike=alike,
            parent_share_of_page=sizes.of(parent) / page,
            parent_share_linked=1 - prose.of(parent) / sizes.of(parent),
            parent_copyright_signs=self._signs.of(parent) if depth else -1,
            page_size=page,
            page_share_linked=1 - page_prose / page,
            page_share_in_paragraphs=layout.paragraphs.total / page,
            core_share_of_page=sizes.of(core) / page,
        )


def _credits_a_picture(line: Line) -> bool:
    return not line.gone and bool(line.block.closest("figure") or PICTURE_CREDIT.search(line.text))
