"""A page's HTML errors."""

from collections.abc import Iterator

from turbohtml import Document, TokenType, tokenize
from turbohtml.conformance import check

from watcher.crawl.findings import tidy_text

MOST_ERRORS = 50
_LINES_SHOWN = 5
# The checker does not know the roles of digital publishing, such as doc-noteref, which are valid.
_UNRELIABLE = frozenset(["aria-invalid-role"])
_VOID = frozenset(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr".split()
)
_END_OPTIONAL = frozenset(
    "body caption colgroup dd dt head html li optgroup option p rb rp rt rtc tbody td tfoot th thead tr".split()
)
_UNPAIRED = _VOID | _END_OPTIONAL


def markup_errors(tree: Document, text: str) -> tuple[tuple[str, str], ...]:
    """Each distinct error with its lines."""
    errors = [
        *((error.code.replace("-", " "), error.line) for error in tree.errors),
        *((error.message, error.line) for error in check(tree).errors if error.code not in _UNRELIABLE),
        *_unbalanced_tags(text),
    ]
    lines: dict[str, set[int]] = {}
    for message, line in errors:
        lines.setdefault(message, set()).add(line)
    described = {tidy_text(message): _described(sorted(lines[message] - {0})) for message in list(lines)[:MOST_ERRORS]}
    return tuple(described.items())


def _described(lines: list[int]) -> str:
    more = f" and {len(lines) - _LINES_SHOWN} more" if len(lines) > _LINES_SHOWN else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LINES_SHOWN]))}{more}" if lines else ""


def _unbalanced_tags(text: str) -> Iterator[tuple[str, int]]:
    """The parser mends these without a word."""
    names: list[str] = []
    lines: list[int] = []
    open_count: dict[str, int] = {}
    start = TokenType.START_TAG
    for token in tokenize(text, capture_attributes=False):
        name = token.tag
        if name is None or name in _UNPAIRED:
            continue
        if token.type is start:
            if not token.self_closing:
                names.append(name)
                lines.append(token.line)
                open_count[name] = open_count.get(name, 0) + 1
        elif open_count.get(name):
            while True:
                inner, line = names.pop(), lines.pop()
                open_count[inner] -= 1
                if inner == name:
                    break
                yield f"<{inner}> is not closed", line
        else:
            yield f"</{name}> closes nothing", token.line
    yield from ((f"<{name}> is not closed", line) for name, line in zip(names, lines, strict=True))
