"""JSON, with its keys sorted."""

import json
from typing import TYPE_CHECKING, Any

from watcher.config.model import Watch
from watcher.extract import markdown, selectors
from watcher.extract.formats.text import text_blocks
from watcher.extract.kinds import Content
from watcher.extract.values import Draft, LeftOut, Refusal

if TYPE_CHECKING:
    from jsonpath import JSONPathMatch

_REMOVED = object()


def read(content: Content, watch: Watch) -> Draft:
    value = _parse(content.text, has_lines=content.is_json_lines)
    selected = [match for expression in watch.select for match in _find(value, expression)]
    if watch.select and not selected:
        raise selectors.nothing_selected(watch.select)
    left_out = []
    removed = [(expression, match) for expression in watch.remove for match in _find(value, expression)]
    for expression, match in removed:
        left_out.append(LeftOut(f"remove = {expression!r}", f"{match.path}: {json.dumps(match.obj, default=str)}"))
    for _, match in removed:
        if match.parent and isinstance(holder := match.parent.obj, dict | list):
            holder[match.parts[-1]] = _REMOVED  # type: ignore[index]
    values = [match.obj for match in selected] if watch.select else [value]
    values = [_pruned(each) for each in values] if removed else values
    if any(isinstance(each, dict | list) for each in values):
        return Draft([markdown.fenced_json(values)], left_out=left_out)
    lines = (each if isinstance(each, str) else json.dumps(each) for each in values)
    return Draft(text_blocks("\n".join(lines), unwrap=False), left_out=left_out)


def _parse(text: str, *, has_lines: bool) -> object:
    try:
        if has_lines:
            return [_DECODER.decode(line) for line in text.split("\n") if line.strip()]
        return _DECODER.decode(text)
    except ValueError as error:
        advice = 'It may be cut off. To watch it as text, set content = "source".'
        raise Refusal(f"the JSON is not valid ({error})", advice) from None


def _number(text: str) -> object:
    """1.0 is 1, and a number with more digits than a float holds keeps them all, as text."""
    number = float(text)
    if len(text.strip("-0").partition("e")[0]) > 18 or number in (float("inf"), float("-inf")):
        return number if repr(number) == text else text
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_DECODER = json.JSONDecoder(parse_float=_number, strict=False)


def _find(value: object, expression: str) -> "list[JSONPathMatch]":
    if selectors.language_of(expression) != "JSONPath":
        raise Refusal(f"the document is JSON, but {expression!r} is not JSONPath", "Write it like '$.items[*].name'.")
    try:
        return selectors.find_in_json(value, expression)
    except ValueError as error:
        raise Refusal(f"{expression!r} cannot be evaluated ({error})", "Correct the rule.") from None


def _pruned(value: Any) -> object:
    if isinstance(value, dict):
        return {key: _pruned(item) for key, item in value.items() if item is not _REMOVED}
    return [_pruned(item) for item in value if item is not _REMOVED] if isinstance(value, list) else value
