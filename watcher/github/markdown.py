"""GitHub's Markdown. Text from pages and strangers goes in as code, where it cannot mention, link or format."""

import re
from collections.abc import Iterable, Sequence

from watcher.text import one_line, plural, printable

# A comment may have 65,536 characters.
COMMENT_LIMIT = 60_000


def code(text: str, limit: int = 300) -> str:
    line = _short_runs(one_line(text, limit))
    ticks = _more_ticks_than(line, 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`" if line else ""


def block(text: str, language: str = "text", limit: int = 8000) -> str:
    """A code block of about `limit` characters at most, which says how much it leaves out."""
    lines = printable(text).strip("\n").split("\n")
    shown = _that_fit((line if len(line) <= 1000 else f"{line[:1000]}…" for line in lines), limit)
    if left_out := len(lines) - len(shown):
        shown.append(f"… and {plural(left_out, 'more line')}")
    body = _short_runs("\n".join(shown))
    fence = _more_ticks_than(body, 3)
    return f"{fence}{language}\n{body}\n{fence}"


def link(label: str, url: str) -> str:
    """`label` is Markdown."""
    return f"[{label}]({re.sub(r'[][ <>()`|]', lambda found: f'%{ord(found[0]):02X}', one_line(url))})"


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], limit: int = COMMENT_LIMIT // 2) -> str:
    def line(cells: Sequence[str]) -> str:
        # A backslash before a pipe would undo its escape.
        return "| " + " | ".join(cell.replace("\\|", "\\\u200b|").replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", fitted(list(map(line, rows)), limit, "\n")])


def fitted(parts: Sequence[str], limit: int = COMMENT_LIMIT, gap: str = "\n\n") -> str:
    """As many whole parts as fit. A cut within one could let text out of its code block."""
    parts = list(filter(None, parts))
    shown = _that_fit(parts, limit)
    return gap.join(shown) + (f"\n\n… and {len(parts) - len(shown):,} more." if len(shown) < len(parts) else "")


def marked(mark: str, text: str) -> str:
    """A text that `mark_of` can recognise later. Readers do not see the mark."""
    return f"<!-- watcher {mark} -->\n{text}"


def mark_of(text: str | None) -> str:
    """Only the very start counts, since a page's text may follow."""
    found = re.match(r"<!-- watcher (.*?) -->", text or "")
    return found[1] if found else ""


def _that_fit(parts: Iterable[str], limit: int) -> list[str]:
    shown = []
    for part in parts:
        if (limit := limit - len(part) - 2) < 0:
            break
        shown.append(part)
    return shown


def _more_ticks_than(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _short_runs(text: str) -> str:
    """GitHub's parser gives up on very long runs of backticks, so the delimiters must never need one."""
    return re.sub(r"`{20}(?=`)", "\\g<0>\u200b", text)
