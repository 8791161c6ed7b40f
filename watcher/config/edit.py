"""Adds and removes watches, leaving every other line of the file as it was."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from watcher.config.ids import default_id
from watcher.config.keys import Invalid
from watcher.config.layout import Statement, statements
from watcher.config.load import ConfigError, parse, read_text
from watcher.config.model import FILE_NAME, Config, Watch
from watcher.config.values import web_url
from watcher.errors import UsageError
from watcher.files import replace_file

_NEEDS_HEADINGS = f"{FILE_NAME} must give each watch a [[watch]] heading before watcher can edit it."
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def with_watches(text: str, tables: Sequence[Mapping[str, object]]) -> str:
    """The text with a `[[watch]]` table added for each mapping. The caller parses it to check it."""
    lines, newline = split_lines(text)
    if any(statement.path == ("watch",) for statement in statements("\n".join(lines))):
        raise UsageError(_NEEDS_HEADINGS)
    while lines and not lines[-1].strip():
        lines.pop()
    for table in tables:
        lines += [""] if lines else []
        lines += ["[[watch]]", *(f"{key} = {toml_value(value)}" for key, value in table.items())]
    return newline.join([*lines, ""])


def draft_watch(root: Path, url: str, watch_id: str | None, keys: Mapping[str, object]) -> tuple[str, Watch]:
    """The file's text with one more watch, and that watch as it would be loaded. Empty keys are left out."""
    text = read_text(root) if (root / FILE_NAME).exists() else ""
    existing = parse(text).watches
    try:
        url = web_url(url)
    except Invalid as error:
        raise UsageError(error.message) from None
    if not watch_id and (same := [watch.id for watch in existing if watch.url.rstrip("/") == url.rstrip("/")]):
        raise UsageError(f"That URL is already watched as {same[0]!r}. To watch it twice, give this one an --id.")
    taken = any(watch.id == default_id(url) for watch in existing)
    table = {"url": url, "id": watch_id or default_id(url, always_hash=taken)}
    text = with_watches(text, [table | {key: value for key, value in keys.items() if value}])
    try:
        return text, parse(text).watches[-1]
    except ConfigError as error:
        raise UsageError(f"{error.problems[0].message} Nothing was added.") from None


def without_watch(text: str, watch_id: str) -> str:
    """The text without a watch's own lines. Comments above and below it stay."""
    lines, newline = split_lines(text)
    own = own_statements(statements("\n".join(lines)), parse(text), watch_id)
    for statement in reversed(own):
        del lines[statement.start : statement.end]
    gap = own[0].start
    while gap < len(lines) and not lines[gap].strip() and (gap == 0 or not lines[gap - 1].strip()):
        del lines[gap]
    return newline.join(lines)


def own_statements(layout: list[Statement], config: Config, watch_id: str) -> list[Statement]:
    """One watch's heading and keys."""
    index = [watch.id for watch in config.watches].index(watch_id)
    if own := [statement for statement in layout if statement.path[:2] == ("watch", index)]:
        return own
    raise UsageError(_NEEDS_HEADINGS)


def toml_value(value: object) -> str:
    """A value on one line, in the TOML 1.0 that the loader reads."""
    if isinstance(value, Mapping):
        pairs = (
            f"{key if _BARE_KEY.fullmatch(key) else toml_value(key)} = {toml_value(item)}"
            for key, item in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, str) and re.search(r'["\\]', value) and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def save(root: Path, text: str) -> None:
    """Write the file in the encoding that it has."""
    path = root / FILE_NAME
    replace_file(path, text.encode(json.detect_encoding(path.read_bytes()) if path.exists() else "utf-8"))


def split_lines(text: str) -> tuple[list[str], str]:
    """The lines, and the line ending to join them with again."""
    return re.split(r"\r\n|\r|\n", text), "\r\n" if "\r\n" in text else "\n"
