"""The rules that work on the lines of any document: `keep_lines`, `ignore` and `sort`."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from watcher.config.model import Watch
from watcher.extract import markdown
from watcher.extract.patterns import Matcher, is_plain_words
from watcher.extract.values import LeftOut

_MARKER = re.compile(r"(?:> ?| +|- |\d+\. |#{1,6} )*")
# Each piece of markup, with the character that it stands for or the address that it holds.
_MARKUP = re.compile(r"\\(?P<escaped>.)|!?\[|\]\((?P<target>[^)\s]*)\)|~~")
_EMPTIED = re.compile(r"(?<!\\)!?\[ *\]\([^)\s]*\)|(?<!\\)~~ *~~")
_NO_TARGET = re.compile(r"(?<!\\)!?\[((?:\\.|[^\]\\])*)\]\((?!\w+:)[^)\s]*\)")
_PADDED = re.compile(r"(?<![\\!])\[(?= |[^\]]* \]\() *([^\]]*?) *\]\(")
_RULE_ROW = re.compile(r"(?:\| --- )+\|")


class Line(NamedTuple):
    kind: Literal["text", "row", "code"]
    # Lines of one block have the same number.
    block: int
    marker: str
    body: str

    @property
    def shown(self) -> str:
        """As a reader sees it."""
        return self.body if self.kind == "code" else _MARKUP.sub(lambda match: match["escaped"] or "", self.body)


def apply_line_rules(text: str, watch: Watch) -> tuple[str, list[LeftOut]]:
    if not (watch.keep_lines or watch.ignore or watch.sort):
        return text, []
    lines, left_out = list(_lines_of(text)), []
    if watch.keep_lines:
        matchers = [Matcher(pattern) for pattern in watch.keep_lines]
        wanted = [any(_holds(line, matcher) for matcher in matchers) for line in lines]
        rest = [line.shown for line, keep in zip(lines, wanted, strict=True) if not keep]
        left_out.append(LeftOut("matches no keep_lines", " ".join(rest)))
        lines = [line for line, keep in zip(lines, wanted, strict=True) if keep]
    for pattern in watch.ignore:
        lines = list(_ignoring(lines, Matcher(pattern), left_out))
    if watch.keep_lines or watch.sort:
        lines = _as_one_list(lines, sort=watch.sort, has_header=not watch.keep_lines)
    blocks = [
        _block(list(group), has_header=not watch.keep_lines) for _, group in groupby(lines, lambda line: line[:2])
    ]
    return markdown.document(blocks), left_out


def _lines_of(text: str) -> Iterator[Line]:
    block, fence = 0, ""
    for line in text.split("\n"):
        if fence and line != fence:
            yield Line("code", block, "", line)
        elif line.startswith("```"):
            fence = "" if fence else line[: line.rindex("`") + 1]
        elif not line:
            block += 1
        elif line.startswith("|"):
            if not _RULE_ROW.fullmatch(line):
                yield Line("row", block, "", line)
        elif marker := _MARKER.match(line):
            yield Line("text", block, marker[0], line[marker.end() :])


def _holds(line: Line, matcher: Matcher) -> bool:
    """Users copy from the page, or from content.md with its markup and addresses."""
    shown, written = line.shown, line.marker + line.body
    return matcher.search(shown) or (written != shown and matcher.search(written))


def _ignoring(lines: list[Line], matcher: Matcher, left_out: list[LeftOut]) -> Iterator[Line]:
    reason, whole_lines = f"ignore = '{matcher.pattern}'", is_plain_words(matcher.pattern)
    # The marker of a list item whose first line is gone.
    vacant: Line | None = None
    for line in lines:
        if not _holds(line, matcher):
            kept: Line | None = line
        elif whole_lines:
            left_out.append(LeftOut(reason, line.shown))
            kept = None
        else:
            kept, hidden = _without_matches(line, matcher)
            left_out.append(LeftOut(reason, hidden))
        if kept is None:
            vacant = line if line.marker.strip(" >") else vacant
            continue
        if vacant and vacant.block == kept.block and kept.marker.isspace() and len(kept.marker) > len(vacant.marker):
            kept = kept._replace(marker=vacant.marker)
        vacant = None
        yield kept


def _without_matches(line: Line, matcher: Matcher) -> tuple[Line | None, str]:
    """What is left of the line, if anything, and what was hidden. Markup is never cut through."""
    body, is_code = line.body, line.kind == "code"
    # For each character that is shown, the positions that spell it.
    shown: list[range] = []
    in_targets: set[int] = set()
    position = 0
    for markup in [] if is_code else _MARKUP.finditer(body):
        shown += (range(index, index + 1) for index in range(position, markup.start()))
        shown += [range(*markup.span())] if markup["escaped"] else []
        in_targets.update(range(*markup.span("target")))
        position = markup.end()
    shown += (range(index, index + 1) for index in range(position, len(body)))
    cut = {index for start, end in matcher.spans(line.shown) for spelling in shown[start:end] for index in spelling}
    # A pattern for an address counts if it takes in more than a word of it: \d+ must not hide a new version's file.
    offset = len(line.marker)
    for start, end in matcher.spans(line.marker + body) if not is_code else []:
        span = set(range(start - offset, end - offset))
        if not body[max(start - offset, 0) : end - offset].isalnum() and (span & in_targets or not cut):
            cut |= span & in_targets | {index for spelling in shown if spelling[0] in span for index in spelling}
    if line.kind == "row":
        cut -= {spelling[0] for spelling in shown if body[spelling[0]] == "|"}
    hidden = "".join(character for index, character in enumerate(body) if index in cut)
    rest = "".join(character for index, character in enumerate(body) if index not in cut)
    if is_code:
        return line._replace(body=rest.rstrip()) if rest.strip() else None, hidden
    # Cutting may bring together what now reads as markup.
    rest = re.sub(r"(?<!\\)<(?=[A-Za-z/!?])", r"\\<", _NO_TARGET.sub(r"\1", _EMPTIED.sub("", rest)))
    rest = " ".join(_PADDED.sub(r" [\1](", rest).split())
    return line._replace(body=markdown.guard_start(rest)) if any(map(str.isalnum, rest)) else None, hidden


def _as_one_list(lines: list[Line], *, sort: bool, has_header: bool) -> list[Line]:
    """Once lines are picked or sorted, the blocks that they came from mean nothing, except for tables."""
    flat = [line if line.kind == "row" else _flat(line) for line in lines]
    if not sort:
        return flat
    headers = {line.block: line for line in reversed(flat) if line.kind == "row" and has_header}
    return sorted(
        (line._replace(body=line.body.rstrip(",")) if line.kind == "code" else line for line in flat),
        key=lambda line: (line.block, line.kind, line != headers.get(line.block), line.shown.casefold(), line),
    )


def _flat(line: Line) -> Line:
    body = markdown.guard_start(line.body) if line.kind == "text" else line.body
    return Line(line.kind, -1, "- " if line.marker.strip(" >#") else "", body)


def _block(lines: list[Line], *, has_header: bool) -> str:
    kind, written = lines[0].kind, [line.marker + line.body for line in lines]
    if kind == "code":
        return markdown.fenced("\n".join(written))
    if kind == "text":
        # What was nested in a line that is gone would read as code.
        indent = len(written[0]) - len(written[0].lstrip())
        return "\n".join(line.removeprefix(" " * indent) for line in written)
    rows = [[cell.strip() for cell in re.findall(r"((?:\\.|[^|\\])*)\|", row[1:])] for row in written]
    return markdown.table(rows if has_header else [[""], *rows])
