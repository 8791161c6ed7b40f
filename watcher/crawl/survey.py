"""Reads a page's links, anchors and faults, with no I/O."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from typing import cast
from urllib.parse import quote, unquote

import turbohtml
from turbohtml import Document, Element

from watcher.config.values import ADDRESS
from watcher.crawl.findings import What, tidy, tidy_text
from watcher.crawl.markup import markup_errors
from watcher.crawl.memo import Link, Survey
from watcher.crawl.urls import fold, is_web, origin_of, resolve, stem
from watcher.extract import selectors
from watcher.extract.kinds import Content
from watcher.extract.links import PROTECTED_MAIL, unprotected
from watcher.extract.values import Source
from watcher.fetch.replies import Fetched
from watcher.text import short_hash

# Raise this when the same page may give another survey.
_SURVEYOR = 1
_BY_PLACE: dict[tuple[str, str | None], What] = {
    ("a", "href"): "link",
    ("area", "href"): "link",
    ("frame", "src"): "link",
    ("iframe", "src"): "link",
    ("meta", "content"): "link",
    ("img", "src"): "image",
    ("img", "srcset"): "image",
    ("source", "srcset"): "image",
    ("input", "src"): "image",
    ("video", "poster"): "image",
    ("body", "background"): "image",
    ("object", "data"): "file",
    **{(tag, "src"): "file" for tag in ("script", "audio", "video", "source", "track", "embed")},
}
_BY_RELATION: dict[str, What] = {"stylesheet": "file", "manifest": "file", "icon": "image", "next": "link"}
_IN_MARKUP = "?&=%+/:;@,!$'()*[]# "


def survey_rules(require: tuple[str, ...]) -> str:
    return short_hash(str(_SURVEYOR), turbohtml.__version__, *require, length=8)


def survey(reply: Fetched, require: tuple[str, ...]) -> tuple[Survey, list[Link]] | None:
    """`None` for what is not HTML."""
    content = Content(Source(reply.body, reply.final_url, reply.content_type))
    if content.kind != "html":
        return None
    tree = _parsed(content)
    errors = markup_errors(tree, reply.body.decode(f"whatwg-{tree.encoding}", "replace"))
    missing = tuple(tidy(each) for each in require if selectors.find(tree, each) in ([], ["false"]))
    url = resolve(reply.final_url, "") or reply.final_url
    base = (element := tree.select_one("base[href]")) and resolve(url, element.attr("href") or "")
    anchors = _anchors(tree.remove("template"))
    links = list(dict.fromkeys(_links(tree, base or url, anchors if not base else "")))
    sha256 = hashlib.sha256(reply.body).hexdigest()
    identities = _identities(tree, fold(url))
    return Survey(sha256, survey_rules(require), fold(url), identities, anchors, errors, missing), links


def anchors_in(reply: Fetched) -> tuple[str, bool]:
    """A page's anchors, and whether it has scripts."""
    tree = _parsed(Content(Source(reply.body, reply.final_url, reply.content_type)))
    return _anchors(tree), tree.select_one("script") is not None


def has_anchor(anchors: str, fragment: str) -> bool:
    # GitHub and its like prefix the anchors of what their users wrote, and let a script find them.
    return any(f"\n{name}\n" in anchors for name in (fragment, unquote(fragment), f"user-content-{unquote(fragment)}"))


def _parsed(content: Content) -> Document:
    return turbohtml.parse(content.body, encoding=content.charset, detect_encoding=True)


def _anchors(tree: Document) -> str:
    return "\n".join(["", *cast(list[str], tree.xpath("//@id | //a/@name")), ""])


def _identities(tree: Document, url: str) -> tuple[str, str]:
    """The same title at another spelling of the URL, and the same content at the same path or canonical URL."""
    title = element.text if (element := tree.select_one("title")) else ""
    canonical = (element := tree.select_one("link[rel~=canonical i]")) and resolve(url, element.attr("href") or "")
    place = stem(canonical if canonical and is_web(canonical) else url).partition("?")[0].lower()
    embedded = (fold(each.attr("src") or "") for each in tree.select("img, iframe, frame"))
    return short_hash(stem(url), title), short_hash(place, *embedded, tree.remove("script, style").text)


def _links(tree: Document, base: str, own_anchors: str) -> Iterator[Link]:
    encoding = tree.encoding or "UTF-8"
    # Most links are relative to the folder, so the pages in one folder can share the work of resolving them.
    folder = resolve(base, ".") or base
    for element, attribute, href in tree.links():
        what = _BY_PLACE.get((element.tag, attribute)) or _other_use(element, attribute)
        if what is None:
            continue
        href, _, fragment = href.strip().partition("#")
        if PROTECTED_MAIL in href:
            href = f"mailto:{unprotected(fragment)}"
        if href[:7].lower() == "mailto:":
            yield from _mail_links(href[7:], _text_of(element))
            continue
        fragment = _place_in_page(fragment) if what == "link" else ""
        if not href and (not fragment or has_anchor(own_anchors, fragment)):
            continue
        if "?" in href and not href.isascii() and not encoding.upper().startswith("UTF"):
            href = _with_encoded_query(href, encoding)
        url = _resolved(base if href[:1] in "?" or href.endswith(":") else folder, href)
        if "${WATCH_" in href and origin_of(url or "") != origin_of(base):
            continue  # It held a secret, which goes to no other site.
        if url is None:
            yield Link(tidy(href) or "#", what, _text_of(element), is_valid=False)
        elif url.startswith("file:"):
            yield Link(tidy(url), what, _text_of(element), is_valid=False)
        elif is_web(url):
            folded = fold(url)
            yield Link(folded, what, _text_of(element), fragment, "" if url == folded else url)


_resolved = lru_cache(maxsize=16384)(resolve)


def _other_use(element: Element, attribute: str | None) -> What | None:
    if element.tag == "link" and attribute == "href":
        return next(filter(None, map(_BY_RELATION.get, (element.attr("rel") or "").lower().split())), None)
    return "file" if attribute in ("style", None) and not element.closest("svg") else None


def _place_in_page(fragment: str) -> str:
    """Nothing for the top of the page, a text directive or a script's route."""
    fragment = fragment.partition(":~:")[0]
    return "" if fragment.lower() == "top" or fragment.startswith(("!", "/")) or "=" in fragment else fragment


def _with_encoded_query(href: str, encoding: str) -> str:
    """A browser sends a query in the page's own encoding."""
    path, _, query = href.partition("?")
    try:
        return f"{path}?{quote(query, _IN_MARKUP, encoding, 'xmlcharrefreplace')}"
    except LookupError:
        return href


def _mail_links(addresses: str, text: str) -> Iterator[Link]:
    for part in unquote(addresses.partition("?")[0]).replace(";", ",").split(","):
        if address := part.rpartition("<")[2].strip().rstrip(">"):
            name, at, domain = address.rpartition("@")
            is_valid = ADDRESS.fullmatch(address) is not None
            yield Link(tidy(f"mailto:{name}{at}{domain.lower()}"), "mail", text, is_valid=is_valid)


def _text_of(element: Element) -> str:
    if element.tag != "a":
        return _tidied(element.attr("alt") or element.attr("title") or "")
    if text := element.text.strip():
        return _tidied(text[:1000])
    image = element.select_one("img[alt]")
    return _tidied((image and image.attr("alt")) or element.attr("aria-label") or element.attr("title") or "")


_tidied = lru_cache(maxsize=16384)(tidy_text)
