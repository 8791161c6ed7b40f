"""Reads TOML values into the config's structs, guided by their annotations."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec

from watcher.errors import nearest

KeyPath = tuple[str | int, ...]
Table = TypeVar("Table", bound=msgspec.Struct)


@dataclass(frozen=True)
class Key:
    """What a key means, for editors."""

    doc: str


@dataclass(frozen=True, eq=False)
class Parse:
    """Checks and tidies a value as typed, before its type is read. `schema` says what may be typed."""

    function: Callable[[Any], object]
    schema: Mapping[str, object] | None = None


class Invalid(Exception):
    """A bad value. The message is its cause and fix; the path leads to it from the table that raised it."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.message = message
        self.path: KeyPath = path

    def under(self, *path: str | int) -> "Invalid":
        return Invalid(self.message, *path, *self.path)


def read_table(kind: type[Table], raw: object) -> Table:
    return kind(**read_keys(kind, raw))


def read_keys(kind: type[msgspec.Struct], raw: object) -> dict[str, Any]:
    """The values of the keys that a table really has."""
    if not isinstance(raw, dict):
        keys = keys_of(kind)[0]
        example = f"{{ {'url' if 'url' in keys else next(iter(keys))} = ... }}"
        fix = (
            "Use single brackets in its heading" if isinstance(raw, list) else f"Give it a heading, or write {example}"
        )
        raise Invalid(f"expected a table, not {_describe(raw)}. {fix}.")
    hints, required = keys_of(kind)
    values = {}
    for key, value in raw.items():
        if key not in hints:
            raise unknown("key", key, list(hints)).under(key)
        values[key] = _read_at(key, hints[key], value)
    for key in required:
        if key not in values:
            raise Invalid(f"{key!r} is missing. Add it.")
    return values


@cache
def keys_of(kind: type[msgspec.Struct]) -> tuple[dict[str, Any], list[str]]:
    """A struct's annotations by key, and the keys that have no default."""
    hints = get_type_hints(kind, include_extras=True)
    fields = msgspec.structs.fields(kind)
    return {field.name: hints[field.name] for field in fields}, [field.name for field in fields if field.required]


# What other monitors call our keys.
_SYNONYMS = {
    word: key
    for key, words in {
        "every": "interval frequency schedule",
        "title": "name",
        "note": "description comment",
        "notify": "email mail to recipients",
        "select": "css xpath filter include",
        "remove": "exclude",
    }.items()
    for word in words.split()
}


def unknown(what: str, word: str, valid: list[str]) -> Invalid:
    close = _SYNONYMS[word] if _SYNONYMS.get(word) in valid else nearest(word, valid)
    fix = f"Rename it to {close!r}" if close else f"Use one of: {', '.join(valid)}"
    return Invalid(f"unknown {what} {word!r}. {fix}.")


def _read_at(place: str | int, hint: Any, raw: object) -> object:
    try:
        return _read(hint, raw)
    except Invalid as error:
        raise error.under(place) from None


def _read(hint: Any, raw: Any) -> object:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        for note in arguments[1:]:
            if isinstance(note, Parse):
                raw = note.function(raw)
        return _read(arguments[0], raw)
    if origin in (Union, UnionType):
        return None if raw is None else _read(next(each for each in arguments if each is not NoneType), raw)
    if origin is tuple:
        items = raw if isinstance(raw, list) else [raw]
        return tuple(_read_at(index, arguments[0], item) for index, item in enumerate(items))
    if origin is dict:
        if not isinstance(raw, dict):
            raise Invalid(f'expected a table, not {_describe(raw)}. Write it like {{ name = "value" }}.')
        return {_read_at(key, arguments[0], key): _read_at(key, arguments[1], item) for key, item in raw.items()}
    if origin is Literal:
        if raw not in arguments:
            raise unknown("value", str(raw), list(arguments))
        return raw
    if issubclass(hint, msgspec.Struct):
        return read_table(hint, raw)
    return expect(hint, raw)


_EXPECTED: dict[type, tuple[str, str]] = {
    str: ("text", "Put it in quotes"),
    bool: ("true or false", "Write one of those, without quotes"),
    int: ("a whole number", "Write it without quotes"),
    float: ("a number", "Write it without quotes"),
}
Scalar = TypeVar("Scalar", str, bool, int, float)


def expect(kind: type[Scalar], raw: Any) -> Scalar:
    if type(raw) is kind or (kind is float and type(raw) is int):
        return kind(raw)
    expected, fix = _EXPECTED[kind]
    if isinstance(raw, list | dict):
        fix = "Give a single value"
    elif kind is str and isinstance(raw, bool):
        fix = "This key is no switch: write its value in quotes"
    raise Invalid(f"expected {expected}, not {_describe(raw)}. {fix}.")


def _describe(raw: object) -> str:
    if isinstance(raw, list | dict):
        return "a list" if isinstance(raw, list) else "a table"
    return repr(raw) if isinstance(raw, str) else str(raw).lower()


_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        0.001: "ms",
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        604800: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_ADVERBS = {"hourly": "1h", "daily": "1d", "weekly": "1w"}
_AMOUNT = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)\s*")


def parse_duration(raw: object) -> float:
    """Seconds, from "90s", "1h 30m" or "2 days"."""
    if re.search(r"\d\s*M\b", str(raw)):
        raise Invalid(f'{raw!r} could be minutes or months. Write "1m" for a minute, or "30d" for a month.')
    text = str(raw).strip().lower()
    text = _ADVERBS.get(text, text)
    amounts = _AMOUNT.findall(text)
    if text != "0" and (not amounts or _AMOUNT.sub("", text) or any(unit not in _UNITS for _, unit in amounts)):
        raise Invalid(
            f'{_describe(raw)} is not a length of time. Write it with a unit: "30s", "15m", "6h", "1d", "2w".'
        )
    return sum(float(number) * _UNITS[unit] for number, unit in amounts)


def _positive(raw: object) -> int:
    if expect(int, raw) < 1:
        raise Invalid(f"{raw} is too small. Write 1 or more.")
    return expect(int, raw)


Positive = Annotated[int, Parse(_positive, {"type": "integer", "minimum": 1})]
Duration = Annotated[float, Parse(parse_duration, {"type": "string", "examples": ["30s", "15m", "6h", "1d"]})]
