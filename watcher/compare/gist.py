"""Picks the few words that tell most about a change."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from watcher.compare.rows import Row, Span
from watcher.compare.words import plain_text
from watcher.extract.phrasing import furniture_odds
from watcher.extract.wordlists import MONTH
from watcher.text import one_line

_ROWS_WEIGHED = 120
_DATE = re.compile(rf"\b(?:(?:19|20)\d\d\b|\d\d?:\d\d|\d\d?[/.]\d\d?[/.]\d\d|\d\d? {MONTH}|{MONTH} \d)", re.IGNORECASE)
_CLAUSE_NUMBERS = re.compile(r"(?:\d\d?\. ?)+")
_SHORT_LINE = 70
_FURNITURE = 2


def telling(rows: Sequence[Row]) -> list[Row]:
    """Changed rows, the most telling first."""
    candidates = sorted(rows, key=lambda row: bool(row.move))[:_ROWS_WEIGHED]
    return sorted(candidates, key=_weight, reverse=True) if len(candidates) > 1 else candidates


def gist(rows: Sequence[Row], limit: int) -> str:
    if not rows:
        return "layout only"
    row = telling(rows)[0]
    others = sum(not (each.move and each.op == "removed") for each in rows) - 1
    more = f" and {others:,} more" if others > 0 else ""
    room = max(limit - len(more), 24)
    if row.op != "changed":
        text = " · ".join(filter(None, map(_text, row.cells))) if row.kind == "table" else _text(row.spans)
        words = _quoted("moved" if row.move else row.op, text, room)
    elif not _edits(row.spans):
        return "layout only"
    else:
        words = _cell_gist(row, room) if row.kind == "table" else _edit_gist(row.spans, room)
    return one_line(words + more, limit)


def _weight(row: Row) -> float:
    """Words count for more than figures, figures for more than a date stamp, and that for more than a link."""
    changed = [span for span in row.spans if span.op != "same"]
    text = "".join(span.text for span in changed if not span.is_target)
    if row.move or not any(map(str.isalnum, text)):
        return 2 if any(span.is_target for span in changed) else 1.5 if row.move else 1 if changed else 0
    line = plain_text(row.line.source)
    if _is_noise(row, line):
        return 0.5
    if row.op == "changed" and row.spans[0].op != "same" and _CLAUSE_NUMBERS.fullmatch(text):
        return 2
    if len(line) < _SHORT_LINE and row.kind != "table" and _DATE.search(line):
        return 3
    size = min(len(text.encode(errors="replace")), 60)
    if row.op == "changed":
        # A few words swapped within a sentence can be quoted whole, and a rewrite cannot.
        is_precise = len(_edits(row.spans)) <= 2 and len(text) <= 80
        has_figure = any(map(str.isdigit, text)) and not _DATE.search(text)
        return 10 + size + 20 * is_precise + 25 * has_figure
    return 5 + size + 30 * (row.kind == "heading" and any(map(str.isalpha, text))) + 4 * (row.op == "added")


def _is_noise(row: Row, line: str) -> bool:
    """Noise is never recorded by itself, so it comes along with the next real change."""
    from watcher.compare.countdowns import differ_in_a_count
    from watcher.compare.data.members import name_on
    from watcher.compare.data.stamps import may_pass
    from watcher.compare.reduced import reduced

    if row.old and row.new and (reduced(row.old) == reduced(row.new) or may_pass(name_on(line))):
        return True
    if row.old and row.new and differ_in_a_count(row.old, row.new):
        return True
    return len(line) < 2 * _SHORT_LINE and row.kind not in ("table", "code") and furniture_odds(line) > _FURNITURE


def _edits(spans: list[Span]) -> list[slice]:
    groups = groupby(range(len(spans)), key=lambda at: spans[at].op == "same")
    return [slice(places[0], places[-1] + 1) for same, group in groups if not same and (places := list(group))]


def _text(spans: list[Span], *ops: str) -> str:
    return "".join(span.text for span in spans if not span.is_target and (not ops or span.op in ops))


def _quoted(verb: str, text: str, room: int) -> str:
    return f"{verb} “{one_line(text, room - len(verb) - 3)}”"


def _replacement(old: str, new: str, room: int) -> str:
    old, new = one_line(old), one_line(new)
    if not (old and new):
        return _quoted("added" if new else "removed", new or old, room)
    old = one_line(old, max((room - 7) // 2, room - 7 - len(new)))
    return f"“{old}” → “{one_line(new, room - 7 - len(old))}”"


def _cell_gist(row: Row, room: int) -> str:
    at, cell = next((at, cell) for at, cell in enumerate(row.cells) if _edits(cell))
    old, new = _text(cell, "same", "removed"), _text(cell, "same", "added")
    if at == 0 or old == new or len(old + new) > room // 2:
        return _edit_gist(cell, room)
    columns = row.header.cells if row.header and len(row.header.cells) == len(row.cells) else None
    # A serial number names no row.
    label = next((cell for cell in row.cells[:at][:2] if any(map(str.isalpha, _text(cell)))), row.cells[0])
    names = [_text(each, "same", "added") for each in (label, columns[at] if columns else [])]
    words = _replacement(old, new, room)
    place = one_line(", ".join(filter(None, names)), max(room - len(words) - 2, 2))
    return f"{place}: {words}" if place else words


def _edit_gist(spans: list[Span], room: int) -> str:
    edit = max(_edits(spans), key=partial(_substance, spans))
    old, new = _text(spans[edit], "removed"), _text(spans[edit], "added")
    if not (old.strip() or new.strip()):
        target = next((span for span in reversed(spans[edit]) if span.is_target), None)
        if target is None:
            return _quoted("respaced", _text(spans, "same", "added"), room)
        label = [span for span in spans[: edit.start] if span.href and not span.is_target][-1:]
        verb = "new link target for" if target.op == "added" else "unlinked"
        return _quoted(verb, _text(label or spans, "same"), room)
    words = _replacement(old, new, room)
    before, after = _text(spans[: edit.start], "same", "added"), _text(spans[edit.stop :], "same", "added")
    spare = room - len(words)
    if not (old.strip() and new.strip()):
        return f"{words} after “{_ending(before, spare - 9)}”" if before.strip() and spare > 30 else words
    # A figure always needs the words around it. Other edits gain nothing from a mere "It is".
    if spare <= 12 or (len(before) < 10 and not any(map(str.isdigit, new))):
        return words
    following = re.match(r"[^\w\s]?\s?\w{1,12}\b|[%°]", after)
    tail = following[0] if following and spare > 24 else ""
    return _ending(before, spare - len(tail) - 1) + " " * before.endswith(" ") + words + tail


def _substance(spans: list[Span], edit: slice) -> int:
    return min(sum(map(str.isalnum, _text(spans[edit]))), 40)


def _ending(text: str, limit: int) -> str:
    return one_line(text[::-1], min(limit, 40))[::-1]
