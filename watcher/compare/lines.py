"""A snapshot as lines that know their place in the document."""

import re
from typing import Literal, NamedTuple

from watcher.compare.words import split_marker

# `syntax` is a code fence or the rule under a table's header, which no reader sees.
Kind = Literal["text", "heading", "table", "code", "syntax"]
_FENCE = re.compile(r"`{3,}(?=[^`]*$)")
_NUMBER = re.compile(r"([ >]*)(?:(\d+)[.)] )?")
_TABLE_RULE = re.compile(r"\|(?: ?:?-+:? ?\|)+")


class Line(NamedTuple):
    source: str
    kind: Kind
    marker: str
    body: str
    # It does not continue the paragraph, list item, table or code above it.
    starts_block: bool
    # A numbered item's number as a reader sees it. Snapshots repeat a list's first, so that an insertion is one line.
    number: int | None = None


def lines_of(text: str) -> list[Line]:
    """Every line that is not blank."""
    lines: list[Line] = []
    lists: dict[int, int] = {}
    fence, fence_depth, after_break = "", 0, True
    for source in text.split("\n"):
        if not source.strip():
            after_break = not fence
            continue
        kind: Kind
        if fence:
            marker, body = source[:fence_depth], source[fence_depth:]
            if marker.strip("> "):
                marker, body = "", source
            closes = body.startswith(fence) and not body.strip("` ")
            lines.append(Line(source, "syntax" if closes else "code", marker, body, False))
            fence, after_break = ("", True) if closes else (fence, False)
            continue
        marker, body = split_marker(source)
        if body.startswith("```") and (opening := _FENCE.match(body)):
            kind, fence, fence_depth, after_break = "syntax", opening[0], len(marker), True
        elif "#" in marker:
            kind = "heading"
        elif len(body) > 1 and body[0] == body[-1] == "|":
            is_second = bool(lines) and lines[-1].starts_block and not after_break
            kind = "syntax" if is_second and _TABLE_RULE.fullmatch(body) else "table"
        else:
            kind = "text" if body or marker.strip("> ") else "syntax"
        number = _count(lists, marker) if marker or (lists and after_break) else None
        lines.append(Line(source, kind, marker, body, after_break or bool(marker.strip("> ")), number))
        after_break = kind == "heading" or not body
    return lines


def _count(lists: dict[int, int], marker: str) -> int | None:
    """`lists` holds the last number of each open list, by its indentation."""
    found = _NUMBER.match(marker)
    assert found
    depth = len(found[1])
    for inner in [each for each in lists if each > depth or (each == depth and not found[2])]:
        del lists[inner]
    if found[2]:
        lists[depth] = max(lists.get(depth, -1) + 1, int(found[2]))
    return lists.get(depth)
