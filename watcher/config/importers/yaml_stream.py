"""Reads a YAML stream one document at a time, so that a broken one costs no other."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from watcher.config.importers.loose import read_text
from watcher.config.keys import Invalid

MAX_DEPTH = 30
MAX_ALIASES = 30
_MAX_INCLUDE_DEPTH = 3
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_START = re.compile(r"^---(?=\s|$)", re.MULTILINE)
_NAMES_A_JOB = ("url", "navigate", "command")


def documents(text: str, folder: Path, includes: int = 0) -> Iterator[tuple[int, object]]:
    """The first line and the value of each document that is not empty. A broken one gives an `Invalid`."""
    line = 1
    for source in _START.split(text):
        try:
            _check_size(source)
            if (node := yaml.compose(source, _LOADER)) and (value := _value(node, folder, includes)) is not None:
                yield line + node.start_mark.line, value
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            yield line + (mark.line if mark else 0), _syntax_error(source)
        except Invalid as error:
            yield line + source.startswith("\n"), error
        line += source.count("\n")


def _syntax_error(source: str) -> Invalid:
    # The parser's own message quotes the line, which may hold a secret.
    if re.search("^ *[\t\u00a0]|:\u00a0", source, re.MULTILINE):
        return Invalid("this is not valid YAML. Replace its tabs and non-breaking spaces with plain spaces.")
    return Invalid("this is not valid YAML. Check its indentation, and put values that hold ': ' in quotes.")


def _check_size(source: str) -> None:
    """Deep nesting would overflow the C parser's stack, and aliases of aliases would fill memory."""
    if len(source) < 1000 and "&" not in source:
        return
    depth = aliases = 0
    for event in yaml.parse(source, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_DEPTH or aliases > MAX_ALIASES:
            raise Invalid(f"it has more than {MAX_DEPTH} levels or {MAX_ALIASES} aliases. Simplify it.")


def _value(node: yaml.Node, folder: Path, includes: int, depth: int = 0) -> object:
    if depth > MAX_DEPTH:
        raise Invalid(f"it has more than {MAX_DEPTH} levels. Simplify it.")
    if isinstance(node, yaml.SequenceNode):
        values = [_value(each, folder, includes, depth + 1) for each in node.value]
        # urlwatch 2.29 saves tags as a pickled set.
        return values[0] if node.tag.endswith("frozenset") and values else values
    if isinstance(node, yaml.MappingNode):
        pairs = [(str(key.value), _value(each, folder, includes, depth + 1)) for key, each in node.value]
        if not depth and any([key for key, _ in pairs].count(name) > 1 for name in _NAMES_A_JOB):
            raise Invalid("several jobs run together here. Put a line --- between them.")
        mapping = dict(pairs)
        return merged | mapping if isinstance(merged := mapping.pop("<<", None), dict) else mapping
    if node.tag == "!include":
        return _included(folder, node.value, includes)
    return _scalar(node.tag.rpartition(":")[2], node.value)


def _scalar(kind: str, typed: str) -> object:
    """Text stays as typed wherever YAML would alter it: 1.10, 007, no, 12:30."""
    if kind == "null":
        return None
    if kind == "bool" and typed.lower() in ("true", "false"):
        return typed.lower() == "true"
    if kind == "int" and re.fullmatch(r"0|-?[1-9]\d{0,17}", typed):
        return int(typed)
    if kind == "float" and re.fullmatch(r"-?\d+\.\d+", typed) and str(float(typed)) == typed:
        return float(typed)
    return typed


def _included(folder: Path, name: str, includes: int) -> list[object]:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()) or not path.is_file() or includes >= _MAX_INCLUDE_DEPTH:
        raise Invalid(f"!include {name} is missing, circular or outside this file's folder. Import that file itself.")
    return [value for _, value in documents(read_text(path), folder, includes + 1)]
