"""Where things stand in a TOML file, which the parser does not tell."""

import tomllib
from dataclasses import dataclass

from watcher.config.keys import KeyPath


@dataclass(frozen=True)
class Statement:
    """A heading or a `key = value`, on the lines `start` up to `end`, counted from 0."""

    path: KeyPath
    start: int
    end: int


def statements(text: str) -> list[Statement]:
    """The statements of a valid TOML text, in order."""
    found: list[Statement] = []
    table: KeyPath = ()
    last_index: dict[KeyPath, int] = {}
    lines = text.split("\n")
    start = 0
    for end in range(1, len(lines) + 1):
        source = "\n".join(lines[start:end]) + "\n"
        try:
            keys = _keys(tomllib.loads(source))
        except tomllib.TOMLDecodeError:
            continue  # The value goes on in the next line.
        if source.lstrip().startswith("["):
            table = ()
            for position, key in enumerate(keys, 1):
                table = (*table, key)
                if position == len(keys) and source.lstrip().startswith("[["):
                    last_index[table] = last_index.get(table, -1) + 1
                if table in last_index:
                    table = (*table, last_index[table])
            found.append(Statement(table, start, end))
        elif keys:
            found.append(Statement((*table, *keys), start, end))
        start = end
    return found


def line_of(layout: list[Statement], path: KeyPath) -> int:
    """The line, from 1, of the first statement that shares most of a path."""
    for length in range(len(path), 0, -1):
        for statement in layout:
            if statement.path[:length] == path[:length]:
                return statement.start + 1
    return 1


def _keys(value: object) -> tuple[str, ...]:
    if isinstance(value, dict) and len(value) == 1:
        [(key, inner)] = value.items()
        return (key, *_keys(inner))
    return ()
