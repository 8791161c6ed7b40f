"""A change in brief: its summary and excerpt for lists, and its markup for feeds."""

from collections import Counter
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from watcher.compare.diff import Diff, Row, Span
from watcher.compare.plain import left_out
from watcher.compare.words import split_words
from watcher.publish.inline import feed_markup, shortened, site_markup
from watcher.publish.records import Details, Edit, is_crawled, title_of
from watcher.text import one_line, plural

_EXCERPT_ROWS, _EXCERPT_DOCUMENTS = 2, 3
_FEED_DOCUMENTS, _FEED_DIFFS, _FEED_SIZE = 30, 8, 8_000
_SUMMARIES = {
    "gone": "the page is gone",
    "back": "the page is back",
    "baseline": "snapshot committed by hand",
    "rebaselined": "new baseline",
}


class Digest(NamedTuple):
    # Summary, excerpt, and the words added and removed.
    for_lists: tuple[str, str, int, int]
    feed_markup: str


def describe(event: str, summary: str, details: Details, diff_of: Callable[[Edit], Diff], *, is_first: bool) -> Digest:
    edits = details.edits
    page = diff_of(edits[0]) if edits and not edits[0].folder and edits[0].old else None
    further = [edit for edit in edits if edit.folder]
    if event == "new" or (is_first and event == "baseline"):
        summary = "first snapshot"
    summary = (
        summary or _SUMMARIES.get(event) or "; ".join(filter(None, [page.gist() if page else "", counted(further)]))
    )
    summary = summary or "changed"
    if event not in ("changed", "minor") or not (page or further):
        return Digest((summary, "", 0, 0), f"<p>{escape(sentence(summary))}.</p>")
    excerpt = _excerpt(page.news) if page else ""
    for edit in further[:_EXCERPT_DOCUMENTS]:
        excerpt += f'<p class="document"><span class="badge {edit.verb}">{edit.verb}</span> {_title(edit)}</p>'
    if len(further) > _EXCERPT_DOCUMENTS:
        excerpt += f'<p class="more">In all, {counted(further)}</p>'
    words = (_words(page.news, "added"), _words(page.news, "removed")) if page else (0, 0)
    return Digest((summary, excerpt, *words), (_for_feed(page, _FEED_SIZE) if page else "") + _list(further, diff_of))


def counted(edits: list[Edit]) -> str:
    counts = Counter((edit.verb, "page" if is_crawled(edit.folder) else "file") for edit in edits)
    return ", ".join(f"{plural(count, noun)} {verb}" for (verb, noun), count in counts.items())


def sentence(summary: str) -> str:
    """Only our own words get a capital: the rest may quote the page."""
    is_ours = summary.startswith(("added “", "removed “", "moved “", "new ", "first ", "the page ", "read ", "snap"))
    return summary[0].upper() + summary[1:] if is_ours else summary


def document_for_feed(diff: Diff) -> str:
    """For one of several documents in an entry."""
    return _for_feed(diff, _FEED_SIZE // 4)


def _title(edit: Edit) -> str:
    return f"<bdi>{escape(one_line(title_of(edit.about, edit.folder), 120))}</bdi>"


def _words(diff: Diff, op: str) -> int:
    rows = (row for row in diff.changes if not row.move)
    texts = (span.text for row in rows for span in row.spans if span.op == op and not span.is_target)
    return sum(word[0].isalnum() for word in split_words(" ".join(texts)))


def _excerpt(diff: Diff) -> str:
    rows = [row for row in diff.telling() if not (row.move and row.op == "removed") and _differs(row)]
    lines = [_excerpt_line(diff, row) for row in sorted(rows[:_EXCERPT_ROWS], key=diff.changes.index)]
    rest = sum(not (row.move and row.op == "removed") for row in diff.changes) - len(lines)
    return "".join(lines) + (f'<p class="more">and {plural(rest, "more line")}</p>' if lines and rest else "")


def _excerpt_line(diff: Diff, row: Row) -> str:
    if row.move:
        return f'<p dir="auto"><span class="badge" dir="ltr">moved</span> {escape(one_line(_text(row), 160))}</p>'
    if row.op == "changed":
        words = [span for span in _flat(row) if not span.is_target]
        spans = words if any(span.op != "same" for span in words) else _flat(row)
        before, after = ("", "") if any(map(str.isalpha, _text(row))) else _beside(diff, row)
        return f'<p dir="auto">{before} {site_markup(shortened(spans, 70, 170))} {after}</p>'
    return f'<p class="whole" dir="auto">{site_markup([Span(row.op, one_line(_text(row), 190))])}</p>'


def _beside(diff: Diff, row: Row) -> tuple[str, ...]:
    """A figure alone on its line is named by the line above it, or by the one below."""
    at = diff.rows.index(row)
    texts = ("".join(map(_text, diff.rows[max(near, 0) : near + 1])) for near in (at - 1, at + 1))
    return tuple(
        f'<span class="beside">{escape(one_line(text, 40))}</span>' if any(map(str.isalpha, text)) else ""
        for text in texts
    )


def _differs(row: Row) -> bool:
    return any(span.op != "same" for span in row.spans)


def _text(row: Row) -> str:
    return "".join(span.text for span in _flat(row) if span.op != "removed" or not row.after)


def _flat(row: Row) -> list[Span]:
    """A table row as a line of text."""
    if row.kind != "table":
        return row.spans
    return [span for cell in row.cells if cell for span in (Span("same", " · "), *cell)][1:]


def _list(further: list[Edit], diff_of: Callable[[Edit], Diff]) -> str:
    parts = []
    for position, edit in enumerate(further[:_FEED_DOCUMENTS]):
        parts.append(f"<h3>{edit.verb.capitalize()}: {escape(one_line(title_of(edit.about, edit.folder), 120))}</h3>")
        if edit.verb == "changed" and position < _FEED_DIFFS:
            parts.append(document_for_feed(diff_of(edit)))
    return "".join(parts) + (f"<p>In all, {counted(further)}.</p>" if len(further) > _FEED_DOCUMENTS else "")


def _for_feed(whole: Diff, size: int) -> str:
    """Feed readers drop styles and classes, so elements and signs alone carry the meaning."""
    parts: list[str] = []
    diff = whole.news
    section, left = "", len(diff.changes)
    for hunk in diff.hunks(context=0):
        if hunk.section not in ("", section):
            parts.append(f"<h4>{escape(one_line(hunk.section, 120))}</h4>")
        section = hunk.section
        for row in hunk.rows:
            if size <= 0:
                return "".join(parts) + f"<p><i>{left_out(left, whole.passing)}</i></p>"
            left -= 1
            if not row.move:
                sign = {"added": "+ ", "removed": "− "}.get(row.op, "")
                parts.append(f'<p dir="auto">{sign}{feed_markup(shortened(_flat(row), 200, 1000))}</p>')
                size -= len(parts[-1])
            elif row.op == "added":
                parts.append(f'<p dir="auto"><i>Moved:</i> {escape(one_line(_text(row), 200))}</p>')
                size -= len(parts[-1])
    parts += [f"<p><i>{left_out(0, whole.passing)}</i></p>"] if whole.passing else []
    return "".join(parts) or "<p>Only the layout changed.</p>"
