"""Reads other tools' files and values, which nothing has checked, with messages that show none of their contents."""

import re
from email.utils import getaddresses
from pathlib import Path
from typing import Any

from watcher.config import load
from watcher.config.keys import Invalid
from watcher.config.load import MAX_BYTES, ConfigError
from watcher.errors import UsageError


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path.name} is larger than {MAX_BYTES // 1_000_000} MB. Split it, and import each part.")
    return data


def decode(data: bytes, name: str) -> str:
    try:
        return re.sub(r"\r\n?", "\n", load.decode(data))
    except ConfigError as error:
        [problem] = error.problems
        raise UsageError(f"{name}:{problem.line}: {problem.message}") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path.name)


def text(value: object) -> str:
    if isinstance(value, list | dict):
        raise Invalid("it should be a single value.")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def texts(value: object) -> list[str]:
    return [each for each in map(text, items(value)) if each.strip()]


def table(value: object) -> dict[str, Any]:
    if value and not isinstance(value, dict):
        raise Invalid("it should be a table of names and values.")
    return dict(value) if isinstance(value, dict) else {}


def text_table(value: object) -> dict[str, str]:
    return {name: text(each) for name, each in table(value).items() if each is not None}


def number(value: object) -> float:
    if not re.fullmatch(r"\d{0,9}(\.\d+)?", digits := text(value).strip()):
        raise Invalid("it should be a number.")
    return float(digits or 0)


def is_on(value: object) -> bool:
    return value.strip().lower() not in ("", "false", "no", "off") if isinstance(value, str) else bool(value)


def addresses(value: object) -> list[str]:
    """From a list, or from one text with commas or semicolons."""
    parts = (part for each in texts(value) for part in each.split(";") if part.strip(" ,"))
    return [address or name or part for part in parts for name, address in getaddresses([part.strip(" ,")])]


def duration(seconds: float) -> str:
    """As `watches.toml` writes it."""
    parts, rest = [], max(1, round(seconds))
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        count, rest = divmod(rest, length)
        parts += [f"{count}{unit}"] if count else []
    return " ".join(parts)
