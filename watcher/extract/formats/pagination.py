"""The lines that head, foot and number a document's pages. In the text, one added sentence would move them all."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from watcher.extract.wordlists import any_of

_PAGE_WORD = r"(?:page|p\.|seite|p[áa]g(?:ina|\.)?|strona|sida|стр(?:аница|\.)?)"
_PAGE_NUMBER = any_of(
    rf"""
    (?P<word>\b{_PAGE_WORD} ?)?(?<![\w.,/:])(?P<number>\d{{1,4}})(?P<total> ?(?:of|von|de|sur|di|van|из|/) ?\d{{1,4}})?
    (?![\w/:]|[.,]\d)
    """
)
_ORNAMENTS = " -–—|·•[]()"
_AT_AN_EDGE, _LONGEST, _SHORTEST_TITLE = 3, 200, 15
# Left and right pages may each have their own.
_SHARE_OF_PAGES = 0.4
_TOP, _BOTTOM = 0, -1


class _Running(NamedTuple):
    words: str
    # How far its page number is from the page's place in the file.
    offset: int | None = None


def without_running_lines(texts: list[str]) -> tuple[list[str], list[str]]:
    """The words of those lines, once each, and the pages without them."""
    pages = [text.strip().splitlines() for text in texts]
    least = max(2, min(len(pages), 3), len(pages) * _SHARE_OF_PAGES)
    repeats = Counter(
        running
        for at, page in enumerate(pages)
        for running in {each for line in page[:_AT_AN_EDGE] + page[-_AT_AN_EDGE:] for each in _readings(line, at)}
    )
    words = []
    for end in (_TOP, _BOTTOM):
        # Beside the number, each chapter may have its own title.
        offsets = Counter(each.offset for at, page in enumerate(pages) if page for each in _readings(page[end], at))
        offsets[None] = 0
        for at, page in enumerate(pages):
            for depth in range(min(_AT_AN_EDGE, len(page))):
                found = [
                    each
                    for each in _readings(page[end], at)
                    if repeats[each] >= least or (depth == 0 and offsets[each.offset] >= least)
                ]
                if not found:
                    break
                words.append(found[0].words)
                del page[end]
    return list(filter(None, dict.fromkeys(words))), ["\n".join(page) for page in pages]


def _readings(line: str, page: int) -> Iterator[_Running]:
    line = line.strip()
    if len(line) > _LONGEST:
        return
    for match in _PAGE_NUMBER.finditer(line):
        sides = list(filter(None, (side.strip(_ORNAMENTS) for side in (line[: match.start()], line[match.end() :]))))
        words = " ".join(sides)
        # "Lot 7" names what is on its page.
        if match["word"] or match["total"] or not sides or (len(sides) == 1 and len(words) >= _SHORTEST_TITLE):
            yield _Running(words, int(match["number"]) - page)
    if any(map(str.isalpha, line)):
        yield _Running(line)
