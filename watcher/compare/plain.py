"""A diff as plain text, for the terminal and the text part of mail."""

from collections.abc import Callable, Iterator
from itertools import groupby

from watcher.compare.diff import Diff, Op, Row, Span
from watcher.text import plural

_SIGNS = {"same": " ", "added": "+", "removed": "-", "changed": "~"}
_MOVE_SIGNS = {"added": ">", "removed": "<"}
Paint = Callable[[Op, str], str]


def brackets(op: Op, text: str) -> str:
    return {"same": text, "added": f"{{+{text}+}}", "removed": f"[-{text}-]"}[op]


def sign(row: Row) -> str:
    """`+`, `-` or `~`. A moved line has `<` where it was and `>` where it is."""
    return (_MOVE_SIGNS if row.move else _SIGNS)[row.op]


def left_out(more: int, passing: int) -> str:
    """What an excerpt says of the changed lines that it does not show, if there are any."""
    counts = (plural(more, "more line"), f"{plural(passing, 'line')} with only noise, such as ages or counters")
    return " ".join(f"and {words}" for words, count in zip(counts, (more, passing), strict=True) if count)


def plain_lines(diff: Diff, *, context: int = 1, paint: Paint | None = None) -> Iterator[str]:
    """Each line starts with its sign. Changed words are in brackets, unless `paint` marks them."""
    for index, hunk in enumerate(diff.hunks(context)):
        if index:
            yield ""
        if hunk.section:
            yield f"§ {hunk.section}"
        for row in hunk.rows:
            yield f"{sign(row)} {row.marker}{_row_text(row, paint)}"


def _row_text(row: Row, paint: Paint | None) -> str:
    paint = paint or (brackets if row.op == "changed" else lambda op, text: text)
    stretches = groupby(row.spans, key=lambda span: span.op)
    return "".join(paint(op, "".join(map(span_text, spans))) for op, spans in stretches)


def span_text(span: Span) -> str:
    return f" <{span.text}>" if span.is_target else span.text
