"""The words of one line as markup. All page text is escaped here."""

import re
from html import escape
from itertools import groupby

from watcher.compare.diff import Row, Span
from watcher.text import printable

_SAFE_LINK = re.compile(r"https?://|ftp://|mailto:|tel:", re.IGNORECASE)
_ON_SITE = {"same": "{}", "added": "<ins>{}</ins>", "removed": "<del>{}</del>"}
_IN_FEED = {"same": "{}", "added": "<ins><b>{}</b></ins>", "removed": "<del><s>{}</s></del>"}


def safe_link(url: str | None) -> str | None:
    """An address that is safe in an `href`, or nothing."""
    return url if url and _SAFE_LINK.match(url) and "${" not in url else None


def row_markup(row: Row) -> str:
    """Most rows are unchanged and plain, and need not be taken apart."""
    body = row.line.body
    return _escaped(body) if row.op == "same" and "](" not in body and "\\" not in body else site_markup(row.spans)


def site_markup(spans: list[Span]) -> str:
    stretches = groupby(spans, key=lambda span: span.op)
    return "".join(_marked(op, "".join(map(_span, group))) for op, group in stretches)


def feed_markup(spans: list[Span]) -> str:
    texts = ((span.op, f" <{span.text}>" if span.is_target else span.text) for span in spans)
    return "".join(_IN_FEED[op].format(_escaped(text)) for op, text in texts)


def shortened(spans: list[Span], context: int, room: int) -> list[Span]:
    """The first edits of a line with `context` characters around each, in about `room` characters."""
    kept: list[Span] = []
    groups = [(op, list(group)) for op, group in groupby(spans, key=lambda span: span.op)]
    for at, (op, group) in enumerate(groups):
        text, is_target = "".join(span.text for span in group), all(span.is_target for span in group)
        is_pair = at and op == "added" and groups[at - 1][0] == "removed"
        if room <= 0 and not is_pair:
            return [*kept, Span("same", _start(text, context // 2) if op == "same" else "…")]
        if op != "same":
            text = text if is_target else "".join(span.text for span in group if not span.is_target)
            text = _start(text, max(room, context) if len(groups) == 1 or not is_target else context)
        elif at == len(groups) - 1:
            text = _start(text, context)
        elif at == 0:
            text = _start(text[::-1], context)[::-1]
        elif len(text) > context:
            text = _start(text, context // 2) + _start(text[::-1], context // 2)[::-1].replace("…", " ", 1)
        kept.append(Span(op, text, None, is_target))
        room -= len(text) if at or op != "same" else 0
    return kept


def _marked(op: str, markup: str) -> str:
    """The space that comes or goes with a word looks better outside its mark."""
    words = markup.strip(" ")
    if op == "same" or not words or len(markup) - len(words) > 1:
        return _ON_SITE[op].format(markup)
    return " " * markup.startswith(" ") + _ON_SITE[op].format(words) + " " * markup.endswith(" ")


def _start(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    cut = text[:length]
    return (cut.rpartition(" ")[0] if " " in cut[length // 2 :] else cut) + "…"


def _escaped(text: str) -> str:
    return escape(text if text.isprintable() else printable(text), quote=False)


def _span(span: Span) -> str:
    text = _escaped(span.text)
    if href := safe_link(span.href):
        text = f'<a href="{escape(printable(href))}" rel="nofollow">{text}</a>'
    return f'<bdi class="target">{text}</bdi>' if span.is_target else text
