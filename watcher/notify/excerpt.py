"""As much of a diff as a message has room for."""

from itertools import groupby
from typing import NamedTuple, cast

from watcher.compare.diff import Diff, Op, Row, Span
from watcher.compare.plain import brackets, left_out, sign, span_text
from watcher.text import one_line

# In characters: unchanged text on each side of an edit, one edit, and one line.
_AROUND, _EDIT, _LINE = 90, 500, 1200


class Line(NamedTuple):
    # A row's operation, "moved", or "section" for the heading above the next rows, which may be empty.
    op: str
    sign: str
    spans: list[Span]

    @property
    def plain(self) -> str:
        text = "".join(brackets(span.op, span.text) if self.op == "changed" else span.text for span in self.spans)
        return f"{self.sign} {text}" if text else "  ⋯"


class Excerpt(NamedTuple):
    lines: list[Line]
    # What is left out, in words.
    rest: str


def excerpt(whole: Diff, most: int, *, context: int = 1) -> Excerpt:
    diff = whole.news
    # A moved line is shown where it now is, and only if the edits leave room for it.
    candidates = sorted((row for row in diff.changes if not (row.move and row.op == "removed")), key=_is_moved)
    chosen = set(candidates[:most])
    lines: list[Line] = []
    section = ""
    for hunk in diff.hunks(context):
        places = [index for index, row in enumerate(hunk.rows) if row in chosen]
        if not places:
            continue
        heading = "" if hunk.section == section else one_line(hunk.section, _AROUND)
        if heading or lines:
            lines.append(Line("section", "§", [Span("same", heading)]))
        section = hunk.section
        near = {place + step for place in places for step in range(-context, context + 1)}
        rows = [row for at, row in enumerate(hunk.rows) if row in chosen or (row.op == "same" and at in near)]
        # Cells say little without the names of their columns.
        if context and (header := hunk.rows[places[0]].header) and header.op == "same" and header not in rows:
            rows.insert(0, header)
        lines += (Line("moved" if row.move else row.op, sign(row), spans) for row in rows if (spans := _shortened(row)))
    return Excerpt(lines, left_out(len(candidates) - len(chosen), whole.passing))


def _is_moved(row: Row) -> bool:
    return bool(row.move)


def _shortened(row: Row) -> list[Span]:
    stretches = groupby(row.spans, key=lambda span: "same" if row.move else span.op)
    merged = [Span(cast(Op, op), "".join(map(span_text, spans))) for op, spans in stretches]
    marker = row.marker.strip()
    spans = [Span("same", "• " if marker == "-" else f"{marker} ")] if merged and marker.strip("#|`") else []
    room = _LINE
    for index, (op, text, *_) in enumerate(merged):
        if room <= 0:
            return [*spans, Span("same", " …")]
        if op != "same":
            text = _ends(text, _EDIT, 0)
        else:
            is_last = index == len(merged) - 1
            text = _ends(text, _AROUND if index or is_last else 0, 0 if is_last else _AROUND)
        spans.append(Span(op, text))
        room -= len(text) + 40  # Its markup takes room too.
    return spans


def _ends(text: str, head: int, tail: int) -> str:
    """The start and the end of a long text, cut at spaces where it has any."""
    if len(text) <= head + tail + 30:
        return text
    start, end = text[:head], text[len(text) - tail :]
    start = start.rpartition(" ")[0] if " " in start[-20:] else start
    end = end.partition(" ")[2] if " " in end[:20] else end
    return " ".join(filter(None, (start, "…", end)))
