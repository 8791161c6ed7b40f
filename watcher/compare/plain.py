"""A diff as plain text, for the terminal and the text part of mail."""

from collections.abc import Callable, Iterator

from watcher.compare.diff import Diff, Op, Row

_SIGNS = {"same": " ", "added": "+", "removed": "-", "changed": "~"}
Paint = Callable[[Op, str], str]


def brackets(op: Op, text: str) -> str:
    return {"same": text, "added": f"{{+{text}+}}", "removed": f"[-{text}-]"}[op]


def plain_lines(diff: Diff, *, context: int = 1, paint: Paint | None = None) -> Iterator[str]:
    """Each line starts with its sign. Changed words are in brackets, unless `paint` marks them."""
    for index, hunk in enumerate(diff.hunks(context)):
        if index:
            yield ""
        if hunk.section:
            yield f"§ {hunk.section}"
        for row in hunk.rows:
            yield f"{_SIGNS[row.op]} {row.marker}{_row_text(row, paint)}"


def _row_text(row: Row, paint: Paint | None) -> str:
    paint = paint or (brackets if row.op == "changed" else lambda op, text: text)
    return "".join(paint(span.op, f" <{span.text}>" if span.is_target else span.text) for span in row.spans)
