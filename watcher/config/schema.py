"""A JSON Schema of `watches.toml` for editors, made from the annotations that the loader reads."""

import json
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from watcher.config.keys import Key, Parse, keys_of
from watcher.config.load import NOT_DEFAULTS
from watcher.config.model import FILE_NAME, Config, Watch

SCHEMA_FILE = "watches.schema.json"
Schema = dict[str, Any]
_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number"}


def schema_text() -> str:
    return json.dumps(_schema(), indent=2) + "\n"


def _schema() -> Schema:
    top, watch = _table(Config), _table(Watch)
    del top["properties"]["watches"]
    shared = (key for key in watch["properties"] if key not in NOT_DEFAULTS)
    defaults = {key: {"$ref": f"#/definitions/watch/properties/{key}"} for key in shared}
    top["properties"] |= {
        "defaults": watch | {"description": "Values for the watches that do not set them.", "properties": defaults},
        "watch": {"description": "What to watch.", "type": "array", "items": {"$ref": "#/definitions/watch"}},
    }
    source = {"oneOf": [{"required": ["url"]}, {"required": ["command"]}], "dependencies": {"command": ["id"]}}
    heading = {"$schema": "http://json-schema.org/draft-07/schema#", "title": FILE_NAME}
    return heading | top | {"definitions": {"watch": watch | source}}


def _table(kind: type[msgspec.Struct]) -> Schema:
    hints, required = keys_of(kind)
    properties = {key: _of(hint) for key, hint in hints.items()}
    table = {"type": "object", "additionalProperties": False, "properties": properties}
    return table | ({"required": required} if required else {})


def _of(hint: Any) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        schema = _of(arguments[0])
        for note in arguments[1:]:
            if isinstance(note, Parse):
                schema |= note.schema or {}
            elif isinstance(note, Key):
                schema = {"description": note.doc} | schema
        return schema
    if origin in (Union, UnionType):
        return _of(next(each for each in arguments if each is not NoneType))
    if origin is tuple:  # The loader takes a single value for a list of one.
        return {"anyOf": [{"type": "array", "items": _of(arguments[0])}, _of(arguments[0])]}
    if origin is dict:
        return {"type": "object", "additionalProperties": _of(arguments[1])}
    if origin is Literal:
        return {"enum": list(arguments)}
    return _table(hint) if issubclass(hint, msgspec.Struct) else {"type": _SCALARS[hint]}
