"""XML, indented alike and without its namespaces. Feeds are read by entry."""

import re
from html.entities import html5

import turbohtml
from lxml import etree
from turbohtml import Element, Html, Indent, Node

from watcher.config.model import Watch
from watcher.extract import markdown, selectors
from watcher.extract.formats import feed
from watcher.extract.kinds import Content
from watcher.extract.links import Links
from watcher.extract.selection import selected_blocks
from watcher.extract.values import Draft, Refusal

_STYLE = Html(xml=True, layout=Indent(), sort_attributes=True)
# What feeds get wrong: a bare &, HTML's named characters, and control characters.
_SLIP = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\w+;)(\w+;)?", re.DOTALL)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_DECLARATION = re.compile(r"""\s*<\?xml(?:[^>]*encoding\s*=\s*["']([\w-]+))?[^>]*>""")


def read(content: Content, watch: Watch) -> Draft:
    tree, links = _parse(content), Links(content.url)
    root = tree.select_one(":root")
    assert root
    is_feed = root.tag in ("rss", "feed", "RDF") and watch.content != "source"
    title = feed.title_of(root) if is_feed else ""
    found, left_out = selectors.select_and_remove(tree, watch.select or [":root"], watch.remove)
    if is_feed and not watch.select and (root.tag != "RDF" or root.select_one("channel")):
        return Draft(feed.feed_blocks(root, links), title, left_out)
    return Draft([block for each in found for block in _blocks(each, links, is_feed)], title, left_out)


def _blocks(found: Node | str, links: Links, is_feed: bool) -> list[str]:
    if not isinstance(found, Element):
        return selected_blocks([found if isinstance(found, str) else found.text], links)
    if is_feed and found.tag in feed.ENTRIES:
        return feed.entry_blocks(found, links)
    if found.select_one("*") or not found.text.strip() or not isinstance(found.parent, Element):
        return [markdown.fenced(found.serialize(_STYLE), "xml")]
    return feed.body_blocks(found, links) if is_feed else [markdown.paragraph(found.text)]


def _parse(content: Content) -> turbohtml.Document:
    text = content.text
    if declaration := _DECLARATION.match(text):
        text = (content.text_declared_as(declaration[1]) if declaration[1] else text)[declaration.end() :]
    if "<!ENTITY" not in text:
        text = _SLIP.sub(_mended, text)
    # lxml expands only internal entities, and only within its own limit.
    parser = etree.XMLParser(no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(_CONTROL.sub("", text).strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        if "amplification" in error.msg or "entity reference loop" in error.msg:
            raise Refusal("the XML's entities expand beyond the limit") from None
        if "Excessive depth" in error.msg:
            raise Refusal("the XML is nested more than 256 elements deep") from None
        advice = 'It may be cut off. To watch it as text, set content = "source".'
        raise Refusal(f"the XML is not well-formed ({error.msg})", advice) from None
    for element in root.iter(etree.Element):
        _simplify(element)
    etree.cleanup_namespaces(root)
    return turbohtml.parse_xml(etree.tostring(root, encoding="unicode"))


def _mended(slip: re.Match[str]) -> str:
    if slip[1]:
        return slip[1]
    characters = html5.get(slip[2] or "")
    return "".join(f"&#{ord(each)};" for each in characters) if characters else f"&amp;{slip[2] or ''}"


def _simplify(element: "etree._Element") -> None:
    """Without namespaces, and without the white space that only lays elements out."""
    element.tag = element.tag.rpartition("}")[2]
    for name in map(str, element.keys()):
        if name[0] == "{" and (local := name.rpartition("}")[2]) not in element.attrib:
            element.set(local, element.attrib.pop(name, ""))
    if len(element) and not any(text and text.strip() for text in [element.text, *(child.tail for child in element)]):
        element.text = None
        for child in element:
            child.tail = None
