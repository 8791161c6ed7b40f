"""Rows of a diff as a document: sentences flow into paragraphs, and cells stand in their tables."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from watcher.compare.diff import Row
from watcher.publish.inline import row_markup, site_markup

# A paragraph, list item, heading, table row or line of code.
Block = list[Row]
_MOST_ROWS = 12
_SENTENCE_ENDS = tuple(".!?…؟।۔։።\"'”’»)")
_UNSPACED_ENDS = tuple("。！？」』）")


def blocks_of(rows: list[Row]) -> list[Block]:
    blocks: list[Block] = []
    is_open = False
    for row in rows:
        if row.kind == "syntax":
            is_open = False
        elif is_open and _continues(blocks[-1], row):
            blocks[-1].append(row)
        else:
            blocks.append([row])
            is_open = row.kind == "text"
    return blocks


def is_changed(block: Block) -> bool:
    return any(row.op != "same" for row in block)


def markup(blocks: list[Block], labels: Mapping[Row, str] = {}) -> str:
    """`labels` is markup to put before some of the rows."""
    return "\n".join(_elements(blocks, labels))


def _continues(block: Block, row: Row) -> bool:
    last = block[-1]
    if row.kind != "text" or row.move != last.move or len(block) >= _MOST_ROWS:
        return False
    # A paragraph that lost its first sentence goes on from it.
    line = row.before if row.before and last.op == "removed" else row.line
    return not line.starts_block


def _elements(blocks: list[Block], labels: Mapping[Row, str]) -> Iterator[str]:
    for table, group in groupby(blocks, key=lambda block: block[0].kind == "table" and (block[0].header or block[0])):
        if isinstance(table, Row):
            yield _table(table, [block[0] for block in group], labels)
        else:
            yield from (_line(block, labels.get(block[0], "")) for block in group)


def _state(block: Block) -> str:
    first = block[0]
    if first.move:
        return "moved-here" if first.after else "moved-away"
    return first.op if all(row.op == first.op for row in block) else "changed"


def _line(block: Block, label: str) -> str:
    first, state = block[0], _state(block)
    marker = first.marker
    classes = ["line"] if state == "same" else ["line", state]
    text = "".join(_joint(before) + row_markup(row) for before, row in zip([None, *block], block, strict=False))
    if state == "changed" and "<ins>" not in text and "<del>" not in text:
        label = '<span class="label" dir="ltr">Format changed</span>'
    if first.kind == "heading":
        return f'<h3 class="{" ".join(classes)} level-{marker.count("#")}" dir="auto">{label}{text}</h3>'
    if first.kind == "code":
        classes.append("code")
    if ">" in marker:
        classes.append("quote")
    if bullet := marker.replace(">", "").split():
        sign = "•" if first.line.number is None else f"{first.line.number}."
        text = f'<span class="bullet">{sign}</span> {text}'
    if depth := min(len(bullet) + (len(marker) - len(marker.lstrip())) // 4, 4):
        classes.append(f"depth-{depth}")
    return f'<p class="{" ".join(classes)}" dir="auto">{label}{text}</p>'


def _joint(before: Row | None) -> str:
    if before is None or before.line.body.endswith(_UNSPACED_ENDS):
        return ""
    return " " if before.line.body.endswith(_SENTENCE_ENDS) else "<br>"


def _table(header: Row, rows: list[Row], labels: Mapping[Row, str]) -> str:
    """Any stretch of a table gets its header."""
    is_repeated = header is not rows[0]
    lines = [_table_row(row, labels.get(row, "")) for row in rows if row is not header]
    head = _table_row(header, "" if is_repeated else labels.get(header, ""), is_repeated=is_repeated)
    return f'<div class="table" tabindex="0"><table dir="auto">{head}{"".join(lines)}</table></div>'


def _table_row(row: Row, label: str, *, is_repeated: bool = False) -> str:
    tag = "td" if row.header else "th"
    cells: list[str] = []
    for cell in row.cells:
        if is_repeated:
            cell = [span._replace(op="same") for span in cell if span.op != "removed" and not span.is_target]
        mark = ' class="edited"' if row.op == "changed" and any(span.op != "same" for span in cell) else ""
        cells.append(f"<{tag}{mark}>{'' if cells else label}{site_markup(cell)}</{tag}>")
    if not row.header and not label and not any(row.cells):
        return ""
    state = "" if is_repeated or row.op == "same" else f' class="{_state([row])}"'
    return f"<tr{state}>{''.join(cells)}</tr>"
