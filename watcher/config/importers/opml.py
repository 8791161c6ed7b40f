"""OPML, the subscription list of feed readers. Its folders become tags."""

import re

from lxml import etree

from watcher.config.importers.drafts import Draft, Found
from watcher.errors import UsageError

_ADDRESSES = ("xmlurl", "url", "htmlurl")
_TRANSLATED = {*_ADDRESSES, "text", "title", "description", "category", "iscomment"}
_DESCRIPTIVE = {"type", "version", "language", "created"}


def read_opml(data: bytes, name: str) -> Found:
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        fix = "Check that tags are closed, that each & is written &amp;, and that the declared encoding is right"
        raise UsageError(f"{name}:{error.lineno}: this is not valid XML. {fix}.") from None
    drafts = []
    for outline in root.iter("{*}outline"):
        own = _attributes(outline)
        url = next((own[key] for key in _ADDRESSES if own.get(key)), "")
        place = f"{name}:{outline.sourceline}"
        if not url:
            if own.get("type") and not len(outline) and own["type"].lower() != "folder":
                drafts.append(Draft(place, problem="this outline has no address. Give it an xmlUrl."))
            continue
        url = re.sub(r"^feed:(?=https?:)", "", url)
        keys = {"url": re.sub(r"^feed://", "http://", url), "title": _title(own), "note": own.get("description")}
        draft = Draft(place, keys | {"paused": own.get("iscomment") == "true"})
        draft.add("tags", *reversed([_title(_attributes(folder)) for folder in outline.iterancestors("{*}outline")]))
        draft.add("tags", *re.split("[,/]", own.get("category", "")))
        for key in sorted(own.keys() - _TRANSLATED - _DESCRIPTIVE):
            draft.omit(key)
        drafts.append(draft)
    return Found("OPML", drafts)


def _attributes(outline: etree._Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2].lower(): str(value).strip() for name, value in outline.attrib.items()}


def _title(attributes: dict[str, str]) -> str:
    return attributes.get("text") or attributes.get("title", "")
