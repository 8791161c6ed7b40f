"""A snapshot's text as sanitised markup."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from xml.etree.ElementTree import Element

import markdown
import nh3
from markdown.inlinepatterns import LINK_RE, InlineProcessor, LinkInlineProcessor, SimpleTagInlineProcessor

from watcher.compare.diff import Diff
from watcher.publish.folding import MOST_TEXT, within
from watcher.publish.prose import blocks_of, markup
from watcher.text import printable

# Python-Markdown's time grows faster than its input, so past these sizes the diff's plainer layout serves.
_LONGEST_TEXT, _LONGEST_BLOCK = 200_000, 30_000
_TAGS = set("a blockquote br code h1 h2 h3 h4 h5 h6 hr li ol p pre s table tbody td th thead tr ul".split())
# Escapes and fenced code are matched too, so that they are passed over.
_IMAGE = re.compile(r"\\.|^(`{3,}).*?(?:^\1|\Z)|!\[((?:\\.|[^\[\]\\])*+)\]\([^()\s]*+\)", re.MULTILINE | re.DOTALL)
_PLAIN = re.compile(r"(?:(?:[^\W\d_]|[\"“(])[^\n\\\[<&~|`]*+(?:\n|\Z))++")
_HEADING = re.compile(r"<(/?)h([1-6])>")
_DIRECTED = re.compile(r"<(p|ul|ol|table|blockquote|h[3-6])>")
# It also overflows on very deep nesting, and misreads code within a list or a quotation.
_BEYOND_IT = re.compile(r"^(?:[ >*+\d.)-]{60}|[ >*+\d.)-]+```)", re.MULTILINE)


class _Escape(InlineProcessor):
    """CommonMark lets a backslash escape any punctuation."""

    def handleMatch(self, match: re.Match[str], data: str) -> tuple[Element | str, int, int]:  # type: ignore[override]
        return self.md.htmlStash.store(f"&#{ord(match[1])};"), match.start(), match.end()


@cache
def _converter() -> tuple[markdown.Markdown, nh3.Cleaner]:
    converter = markdown.Markdown(extensions=["tables", "fenced_code", "sane_lists"])
    converter.preprocessors.deregister("html_block")
    for name in ("reference", "setextheader", "hr"):
        converter.parser.blockprocessors.deregister(name)
    # Snapshots have no emphasis and no raw HTML, and each pattern costs a pass over the text.
    patterns = converter.inlinePatterns = markdown.util.Registry()
    patterns.register(_Escape(r"\\([!-/:-@\[-`{-~])", converter), "escape", 3)
    patterns.register(LinkInlineProcessor(LINK_RE, converter), "link", 2)
    patterns.register(SimpleTagInlineProcessor(r"(~~)(.+?)~~", "s"), "struck", 1)
    converter.treeprocessors["inline"].inlinePatterns = patterns  # type: ignore[attr-defined]
    schemes = {"http", "https", "ftp", "mailto", "tel"}
    attributes = {"a": {"href"}, "ol": {"start"}, "*": set()}
    return converter, nh3.Cleaner(
        _TAGS, attributes=attributes, url_schemes=schemes, url_relative="deny", link_rel="nofollow"
    )


def rendered(text: str) -> tuple[str, bool]:
    """The markup, and whether it holds all of the text."""
    text = printable(text)
    if len(text) > _LONGEST_TEXT or max(map(len, text.split("\n\n"))) > _LONGEST_BLOCK or _BEYOND_IT.search(text):
        return laid_out(text)
    html = _converter()[1].clean("\n".join(_converted(_IMAGE.sub(_picture, text) if "![" in text else text)))
    html = _HEADING.sub(lambda match: f"<{match[1]}h{min(int(match[2]) + 2, 6)}>", html)
    html = html.replace("<table>", '<div class="table" tabindex="0"><table>').replace("</table>", "</table></div>")
    return _DIRECTED.sub(r'<\1 dir="auto">', html), True


def laid_out(text: str, most_text: int = MOST_TEXT) -> tuple[str, bool]:
    """The same in the layout of a diff, which is several times cheaper."""
    start = text if len(text) <= 2 * most_text else text[: 2 * most_text]
    blocks = blocks_of(Diff(start, start).rows)
    kept = within(blocks, most_text)
    return markup(kept), len(kept) == len(blocks) and start == text


def _converted(text: str) -> Iterator[str]:
    """Most paragraphs hold no Markdown at all, and need no converter."""
    blocks = [text] if "```" in text else text.split("\n\n")
    for is_plain, group in groupby(blocks, key=lambda block: bool(_PLAIN.fullmatch(block))):
        if is_plain:
            yield from (f"<p>{block}</p>" for block in group)
        else:
            yield _converter()[0].reset().convert("\n\n".join(group))


def _picture(match: re.Match[str]) -> str:
    """The site loads nothing from outside, so an image is its description."""
    return match[0] if match[2] is None else match[2].strip() or "image"
