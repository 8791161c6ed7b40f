"""The expressions of `select` and `remove`: CSS, XPath or JSONPath, told apart by how they begin."""

import re
from typing import TYPE_CHECKING, Literal

from turbohtml import Node

if TYPE_CHECKING:
    from jsonpath import JSONPathMatch

Language = Literal["CSS", "XPath", "JSONPath"]

_XPATH = re.compile(r"[/(]|\.\.?/|[a-z][a-z-]*\(|[\w:-]+/|(?:descendant|child)[a-z-]*::")
_QUOTED_OR_PREFIX = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.-])[A-Za-z_][\w.-]*:(?=[A-Za-z_*])(?<!::)""")
_ATTRIBUTE_STEP = re.compile(r"(.*[^/])(/?)/@([\w:.-]+)\s*", re.DOTALL)


def language_of(expression: str) -> Language:
    return "JSONPath" if expression.startswith("$") else "XPath" if _XPATH.match(expression) else "CSS"


def find(root: Node, expression: str) -> list[Node | str]:
    """The nodes that CSS or XPath matches, or the strings that XPath gives. Raises ValueError if it is not valid."""
    if language_of(expression) == "CSS":
        return list(root.select(expression))
    # Documents are read without their namespaces, so prefixes are dropped here too.
    try:
        found = root.xpath(_QUOTED_OR_PREFIX.sub(lambda match: match[1] or "", expression))
    except TypeError as error:
        raise ValueError(str(error)) from None
    if isinstance(found, list):
        return found
    if isinstance(found, bool):
        return [str(found).lower()]
    return [found if isinstance(found, str) else f"{found:.15g}"] if found != "" else []


def attribute_step(expression: str) -> tuple[str, str] | None:
    """For an XPath that ends at an attribute: the XPath of its elements, and its name."""
    match = _ATTRIBUTE_STEP.fullmatch(expression) if language_of(expression) == "XPath" else None
    return (match[1] + ("/descendant-or-self::*" if match[2] else ""), match[3]) if match else None


def find_in_json(value: object, expression: str) -> "list[JSONPathMatch]":
    """Raises ValueError if the expression is not valid."""
    import jsonpath

    try:
        # The library would parse a string as JSON once more.
        return list(jsonpath.compile(expression).finditer(value if isinstance(value, dict | list) else []))
    except jsonpath.JSONPathError as error:
        raise ValueError(str(error).splitlines()[0]) from None
