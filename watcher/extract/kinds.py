"""What kind of document a reply is, by its header and its bytes, and its text."""

import codecs
import json
import re
from contextlib import suppress
from functools import cached_property
from typing import Literal

from turbohtml.detect import detect

from watcher.extract.values import Source

Kind = Literal["html", "xml", "json", "csv", "markdown", "text", "pdf", "file"]

_MEDIA_TYPES: dict[Kind, str] = {
    "html": "text/html",
    "xml": "application/xml",
    "json": "application/json",
    "csv": "text/csv",
    "markdown": "text/markdown",
    "text": "text/plain",
    "pdf": "application/pdf",
}
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_BINARY_TYPE = re.compile(r"(?:image|audio|video|font)/(?!svg)")
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:(?:<!--.*?-->|<\?[^>]*>)\s*)*+"
_WHOLE_PAGE = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE | re.DOTALL)
_PAGE_PART = re.compile(_PROLOGUE + r"<(?:head|body|meta|div|p|h[1-6]|table|ul|main|script)[\s>]", re.I | re.DOTALL)
_FEED = re.compile(_PROLOGUE + r"<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]", re.DOTALL)
_MARKDOWN_SIGNS = (re.compile(r"^#{1,3} \S", re.MULTILINE), re.compile(r"^```|\[[^\[\]\n]+\]\(\S", re.MULTILINE))


class Content:
    """A source with its type worked out. The URL plays no part."""

    def __init__(self, source: Source) -> None:
        self.body, self.url = source.body, source.url
        self._declared = source.content_type.partition(";")[0].strip().lower()
        self.charset = _known_charset(source.content_type)
        self.kind = self._kind()

    @property
    def media_type(self) -> str:
        if self.kind == "file":
            is_named = re.fullmatch(r"(?!text/)[\w.+-]+/[\w.+-]+", self._declared)
            return self._declared if is_named else "application/octet-stream"
        return self._declared if self._declared.endswith(f"+{self.kind}") else _MEDIA_TYPES[self.kind]

    @property
    def extension(self) -> str:
        if self.kind != "file":
            return {"markdown": "md", "text": "txt"}.get(self.kind, self.kind)
        import mimetypes

        return (mimetypes.MimeTypes().guess_extension(self.media_type) or ".bin")[1:]

    @cached_property
    def text(self) -> str:
        return _decoded(self.body, self.charset)

    def text_declared_as(self, label: str) -> str:
        """For a document that names its own encoding. The header has the first word."""
        own = None if "16" in label else _known_charset(f"charset={label}")
        return _decoded(self.body, self.charset or own)

    @property
    def is_json_lines(self) -> bool:
        first, _, rest = self.text.strip().partition("\n")
        return self._declared.endswith(("ndjson", "jsonl", "jsonlines")) or (bool(rest) and _is_json(first))

    def _has_json_lines(self) -> bool:
        return all(line.startswith("{") and _is_json(line) for line in self.text.strip().splitlines())

    def _kind(self) -> Kind:
        declared, start = self._declared, self.body[:2048]
        if start.lstrip().startswith(b"%PDF-") or (declared.endswith("pdf") and b"%PDF-" in start):
            return "pdf"
        is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "utf-16" in (self.charset or "")
        # Markup is ASCII in every other encoding, which spares each page the cost of detecting one.
        head = _decoded(start, self.charset) if is_wide else start.removeprefix(codecs.BOM_UTF8).decode("latin-1")
        if _WHOLE_PAGE.match(head):
            return "html"
        # A stray control character does not make text binary.
        controls = 0 if is_wide else len(_BINARY.findall(start))
        if _BINARY_TYPE.match(declared) or controls > (len(start) // 50 + 2 if "text/" in declared else 0):
            return "file"
        if declared.endswith("pdf"):
            return "pdf"
        if _FEED.match(head):
            return "xml"
        if head.lstrip().startswith(("{", "[")) and (
            "json" in declared or _is_json(self.text) or self._has_json_lines()
        ):
            return "json"
        if "html" in declared or (declared in ("", "application/octet-stream") and _PAGE_PART.match(head)):
            return "html"
        if head.lstrip().startswith("<?xml") or declared.endswith("xml"):
            return "xml"
        if "json" in declared:
            return "json"
        if declared.endswith(("csv", "separated-values", "ms-excel")):
            return "csv"
        if declared.endswith("markdown") or all(sign.search(self.text) for sign in _MARKDOWN_SIGNS):
            return "markdown"
        return "text"


def _decoded(data: bytes, charset: str | None) -> str:
    is_marked = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    codec = f"whatwg-{charset}" if charset and not is_marked else detect(data).codec
    return data.decode(codec or "utf-8", "replace").removeprefix("\ufeff")


def _known_charset(content_type: str) -> str | None:
    """As in a browser, a label that names no encoding counts for nothing."""
    if match := _CHARSET.search(content_type):
        with suppress(LookupError):
            return codecs.lookup(f"whatwg-{match[1]}") and match[1].lower()
    return None


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
