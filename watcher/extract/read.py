"""The package's front door: a source and a watch's rules to a reading."""

import hashlib
from email.message import Message
from functools import cached_property

import turbohtml

from watcher.config.model import Watch
from watcher.extract.html import to_markdown
from watcher.extract.markdown import escape, sentences
from watcher.extract.values import Reading, Source, Unreadable
from watcher.text import one_line, printable, short_hash

# Raise this when the same source may give other text, so that archives re-baseline silently.
EXTRACTOR = 1


def rules_fingerprint(watch: Watch) -> str:
    """Changes whenever the same source may be read differently."""
    return short_hash(str(EXTRACTOR), turbohtml.__version__)


class Reader:
    """Reads one source, parsing it once for both the cheap test and the full reading."""

    def __init__(self, source: Source, watch: Watch) -> None:
        self.source = source
        header = Message()
        header["Content-Type"] = source.content_type or "text/html"
        self._media_type, self._charset = header.get_content_type(), header.get_content_charset()

    def digest(self) -> str:
        """Cheap. Two sources with the same digest give the same text under the same rules."""
        body = self._tree.html.encode() if "html" in self._media_type else self.source.body
        return hashlib.sha256(body).hexdigest()[:32]

    def read(self, *, explain: bool = False) -> Reading | Unreadable:
        title = ""
        if "html" in self._media_type:
            tree, extension = self._tree, "html"
            stored = tree.html
            title = element.text if (element := tree.select_one("head > title")) else ""
            base_url = tree.base_url(self.source.url)
            tree.remove("head, nav, footer, dialog, svg, template, noscript, iframe, select, button")
            try:
                text = to_markdown(tree, base_url)
            except RecursionError:
                return Unreadable("the page is nested too deeply")
        elif self._media_type.startswith("text/"):
            stored, extension = self.source.body.decode(self._charset or "utf-8-sig", "replace"), "txt"
            lines = ("\n".join(sentences(escape(printable(line).strip()))) for line in stored.splitlines())
            text = "\n".join(lines).strip("\n") + "\n"
        else:
            return Unreadable(f"{self._media_type} documents cannot be read")
        if not text.strip():
            return Unreadable("the page is empty")
        return Reading(
            text=text,
            title=one_line(title, 200),
            media_type=self._media_type,
            source=stored.encode(),
            source_type=f"{self._media_type}; charset=utf-8",
            extension=extension,
        )

    @cached_property
    def _tree(self) -> turbohtml.Document:
        tree = turbohtml.parse(self.source.body, encoding=self._charset, detect_encoding=True, positions=False)
        return tree.remove("script, style")
