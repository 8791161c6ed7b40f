"""What `select` matched, as Markdown."""

import copy
import json
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import unquote

from turbohtml import Element, Node, XPathString

from watcher.extract import markdown
from watcher.extract.html import to_blocks
from watcher.extract.links import Links


def selected_blocks(found: Iterable[Node | str], links: Links, *, as_source: bool = False) -> list[str]:
    """Neighbouring items stay a list, and neighbouring rows a table."""
    blocks: list[str] = []
    for tag, group in groupby(found, lambda each: each.tag if isinstance(each, Element) else None):
        matches = list(group)
        nodes = [each for each in matches if isinstance(each, Element)]
        if not nodes:
            blocks.append("\n".join(filter(None, (_selected_string(each, links) for each in matches))))
        elif as_source:
            blocks.append(markdown.fenced("\n".join(node.html for node in nodes)))
        elif tag in ("script", "style"):
            blocks += (_code(node.text) for node in nodes)
        elif tag == "meta":
            blocks += (markdown.paragraph(node.attr("content") or "") for node in nodes)
        elif tag in ("li", "tr", "tbody"):
            holder = "ol" if nodes[0].matches("ol > li") else "ul" if tag == "li" else "table"
            blocks += to_blocks([Element(holder, children=[copy.copy(node) for node in nodes])], links)
        else:
            blocks += to_blocks(nodes, links) or to_blocks(nodes, links, bare_images=True)
    return [block for block in blocks if block]


def _selected_string(found: Node | str, links: Links) -> str:
    if isinstance(found, XPathString) and found.attrname in ("href", "src") and (target := links.resolve(found)):
        return f"[{markdown.escape(markdown.tidy(unquote(target)))}]({target})"
    return markdown.paragraph(found if isinstance(found, str) else found.text)


def _code(text: str) -> str:
    try:
        return markdown.fenced_json([json.loads(text)])
    except ValueError:
        return markdown.fenced(text)
