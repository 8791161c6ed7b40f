"""The expressions of `select` and `remove`: CSS, XPath or JSONPath, told apart by how they begin."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from turbohtml import Element, Node, Text, XPathString

from watcher.extract.values import LeftOut, Refusal

if TYPE_CHECKING:
    from jsonpath import JSONPathMatch

Language = Literal["CSS", "XPath", "JSONPath"]

_XPATH = re.compile(r"[/(]|\.\.?/|[a-z][a-z-]*\(|[\w:-]+/|(?:descendant|child)[a-z-]*::")
_QUOTED_OR_PREFIX = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.-])[A-Za-z_][\w.-]*:(?=[A-Za-z_*])(?<!::)""")


def language_of(expression: str) -> Language:
    return "JSONPath" if expression.startswith("$") else "XPath" if _XPATH.match(expression) else "CSS"


def find(root: Node, expression: str) -> list[Node | str]:
    """The nodes that CSS or XPath matches, or the strings that XPath gives. Raises ValueError if it is not valid."""
    if language_of(expression) == "CSS":
        return list(root.select(expression))
    # Documents are read without their namespaces, so prefixes are dropped here too.
    try:
        found = root.xpath(_QUOTED_OR_PREFIX.sub(lambda match: match[1] or "", expression), smart_strings=True)
    except TypeError as error:
        raise ValueError(str(error)) from None
    if isinstance(found, list):
        return found
    if isinstance(found, bool):
        return [str(found).lower()]
    return [found if isinstance(found, str) else f"{found:.15g}"] if found != "" else []


def select(root: Node, expressions: Sequence[str]) -> list[Node | str]:
    """What the expressions match, each in turn, leaving out an element that lies within another match."""
    found: list[Node | str] = []
    for expression in expressions:
        found += _find_or_refuse(root, expression)
    if not found:
        raise nothing_selected(expressions)
    nodes = {each for each in found if not isinstance(each, str)}
    outermost = {node for node in nodes if nodes.isdisjoint(node.ancestors)}
    selected: list[Node | str] = []
    for each in found:
        if isinstance(each, str) or each in outermost:
            selected.append(each)
            outermost -= {each}
    return selected


def remove(root: Node, expressions: Sequence[str]) -> list[LeftOut]:
    left_out = []
    for expression, found in [(expression, _find_or_refuse(root, expression)) for expression in expressions]:
        for each in found:
            left_out.append(LeftOut(f"remove = {expression!r}", each if isinstance(each, str) else each.text))
            if not isinstance(each, str):
                each.extract()
            elif isinstance(each, XPathString) and (owner := each.getparent()):
                if each.attrname:
                    owner.attrs.pop(each.attrname, None)
                elif text := next((node for node in owner if isinstance(node, Text) and node.data == each), None):
                    text.extract()
    return left_out


def select_and_remove(
    root: Node, selects: Sequence[str], removes: Sequence[str]
) -> tuple[list[Node | str], list[LeftOut]]:
    """Both rules see the whole document, so that positions in one do not depend on the other."""
    selected = select(root, selects)
    left_out = remove(root, removes)
    if removes:
        owners = [(each, _owner(each)) for each in selected]
        selected = [each for each, owner in owners if owner is None or root in (owner, *owner.ancestors)]
    return selected, left_out


def elements_read(root: Node, expressions: Sequence[str]) -> set[Node]:
    """The scripts and styles that the expressions match, or take text from."""
    read: set[Node] = set()
    for expression in expressions:
        with suppress(ValueError):
            owners = [_owner(each) for each in find(root, expression)]
            read.update(owner for owner in owners if isinstance(owner, Element) and owner.tag in ("script", "style"))
            # A function such as substring-after() gives a string that does not say where it came from.
            if None in owners:
                read.update(each for each in root.select("script, style") if each.tag in expression)
    return read


def _owner(found: Node | str) -> Node | None:
    return found.getparent() if isinstance(found, XPathString) else None if isinstance(found, str) else found


def nothing_selected(expressions: Sequence[str]) -> Refusal:
    cause = f"select {', '.join(map(repr, expressions))} matches nothing"
    return Refusal(cause, "The document may have changed its layout. Try another selector with `watcher preview`.")


def _find_or_refuse(root: Node, expression: str) -> list[Node | str]:
    if language_of(expression) == "JSONPath":
        raise Refusal(f"{expression!r} is JSONPath, but the document is not JSON", "Use CSS or XPath.")
    try:
        return find(root, expression)
    except ValueError as error:
        raise Refusal(f"{expression!r} cannot be evaluated ({error})", "Correct the rule.") from None


def find_in_json(value: object, expression: str) -> "list[JSONPathMatch]":
    """Raises ValueError if the expression is not valid."""
    import jsonpath

    try:
        # The library would parse a string as JSON once more.
        return list(jsonpath.compile(expression).finditer(value if isinstance(value, dict | list) else []))
    except jsonpath.JSONPathError as error:
        raise ValueError(str(error).splitlines()[0]) from None
