"""A table's cells, each in the column where a browser shows it."""

from collections.abc import Callable, Iterator

from turbohtml import Element

_SECTIONS = "thead, tbody, tfoot"
_WIDEST_SPAN = 50
_LONGEST_REPEATED, _MOST_REPEATS = 80, 100


def grid_of(rows: list[list[Element]], text_of: Callable[[Element], str]) -> Iterator[list[str]]:
    """A short cell that spans rows is repeated in each, so that a row makes sense by itself in a diff."""
    # By column: the last row that a cell from above reaches, and its text.
    hanging: dict[int, tuple[int, str]] = {}
    section = None
    for at, row in enumerate(rows):
        cells: list[str] = []
        # A cell reaches no further than its table's head or body.
        if hanging and row and row[0].closest(_SECTIONS) != section:
            hanging.clear()
        for cell in row:
            while hanging and (above := hanging.get(len(cells))) and above[0] >= at:
                cells.append(above[1])
            texts = [text_of(cell), *[""] * (min(_span(cell, "colspan"), _WIDEST_SPAN) - 1)]
            if (height := _span(cell, "rowspan")) > 1:
                section = cell.closest(_SECTIONS)
                is_short = len(texts[0]) <= _LONGEST_REPEATED and height <= _MOST_REPEATS
                for column, text in zip(range(len(cells), _WIDEST_SPAN), texts, strict=False):
                    hanging[column] = at + height - 1, text if is_short else ""
            cells += texts
        for column, (last, text) in sorted(hanging.items()):
            if last >= at and column >= len(cells):
                cells += [*[""] * (column - len(cells)), text]
        yield cells


def _span(cell: Element, name: str) -> int:
    span = cell.attr(name)
    return int(span) if span and span.isdecimal() and len(span) < 5 else 1
