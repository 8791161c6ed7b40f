"""Reading an HTML page: what is stored of it, and which part of it is written down."""

import re
from functools import cached_property
from urllib.parse import unquote, urlsplit

import turbohtml
from turbohtml import Document, Element, Html

from watcher.config.model import Watch
from watcher.extract import markdown, selectors
from watcher.extract.blocked import (
    is_waiting,
    refuse_if_blocked,
    refuse_if_hollow,
    refuse_if_login,
    refuse_if_only_framed,
)
from watcher.extract.cards import sort_cards
from watcher.extract.chrome import remove_chrome
from watcher.extract.chrome.hidden import remove_unseen
from watcher.extract.chrome.places import Places
from watcher.extract.html import HEADING_LEVELS, to_blocks
from watcher.extract.kinds import Content
from watcher.extract.links import Links
from watcher.extract.pictures import describe_exhibits
from watcher.extract.selection import selected_blocks
from watcher.extract.signs import spell_out_signs
from watcher.extract.streamed import place_streamed_parts
from watcher.extract.values import Draft, LeftOut, Refusal

MAX_DEPTH = 10_000
# The parser nests no deeper than this, and makes siblings of the rest.
_PARSER_DEPTH = 512
_CODE = "script, style"
_COUNTS_SIBLINGS = re.compile(r"nth-|-child|[+~]|\*\[|node\(\)|script|style")
# Below so many characters, a page's pictures and frames may be all that it has to say.
_LITTLE_TEXT = 200


class Page:
    def __init__(self, content: Content, watch: Watch) -> None:
        self.url, self.watch = content.url, watch
        self._tree = tree = turbohtml.parse(
            content.body,
            encoding=content.charset,
            detect_encoding=True,
            positions=False,
            scripting=True,
            allow_declarative_shadow_roots=False,
        )
        self._has_scripts = tree.select_one("script:not([type*=json])") is not None
        self.script_count = len(tree.select("script"))
        self._remove_unread_code()
        title = tree.select_one("title:not(svg title)")
        self._title = title.text if title else ""
        # Known once the chrome has been left out.
        self.places: Places | None = None
        self._base_url = _base_url(tree, self.url)

    def unspaced_text(self) -> str:
        return "".join(self._tree.text.split())

    def all_that_is_read(self) -> bytes:
        part = (not self.watch.select and self._tree.select_one("body")) or self._tree
        return f"{self.url}\0{self._base_url}\0{self._title}\0".encode(errors="replace") + part.encode()

    @cached_property
    def stored(self) -> bytes:
        self._tree.strip_tags("template[shadowrootmode]")
        # It has no end tag, so it would take in the ones that are written after it.
        for element in self._tree.select("plaintext"):
            element.tag = "pre"
        return self._tree.encode(options=Html(meta_charset=True))

    def draft(self, *, cards_sorted: bool = False) -> Draft:
        watch = self.watch
        _refuse_if_too_deep(self._tree)
        tree = self._fresh_tree()
        body = _body_of(tree)
        scripts_unrun = self._has_scripts and not watch.uses_browser
        refuse_if_blocked(tree, self._title)
        if not watch.crawl and (watch.sends_credentials or _path(self.url) != _path(watch.url or self.url)):
            refuse_if_login(body)
        links = Links(self._base_url, self.url)
        if watch.select:
            try:
                found, left_out = selectors.select_and_remove(tree, watch.select, watch.remove)
            except Refusal:
                refuse_if_hollow(tree, body, scripts_unrun=scripts_unrun)
                raise
            if watch.content != "source":
                spell_out_signs(body)
            blocks = selected_blocks(found, links, as_source=watch.content == "source")
            if not blocks:
                refuse_if_hollow(tree, body, scripts_unrun=scripts_unrun)
            return Draft(blocks, self._title, left_out)
        refuse_if_hollow(tree, body, scripts_unrun=scripts_unrun)
        left_out = selectors.remove(tree, watch.remove)
        if watch.content == "source":
            return Draft([markdown.fenced(tree.html)], self._title, left_out)
        spell_out_signs(body)
        left_out += remove_unseen(body)
        may_be_a_shell = scripts_unrun and not watch.remove and is_waiting(body)
        if cards_sorted:
            sort_cards(body)
        layout = remove_chrome(body, self.url) if watch.content != "page" else None
        chrome = layout.outline.left_out if layout else []
        if layout and not cards_sorted:
            self.places = Places(layout, self.url)
        blocks = (self._article(tree, chrome) if watch.content == "article" else []) or _blocks(body, links)
        if may_be_a_shell:
            refuse_if_only_framed(blocks)
        empty_but_for = "a frame" if len(blocks) == 1 and _is_only_a_frame(body, links) else ""
        if chrome and not blocks:
            blocks, chrome, empty_but_for = self.whole(), [], "its menus"
        if not blocks:
            raise Refusal("remove leaves nothing of the page" if watch.remove else "the page is empty")
        return Draft(blocks, self._title, left_out + chrome, empty_but_for)

    def whole(self) -> list[str]:
        tree = self._fresh_tree()
        body = _body_of(tree)
        selectors.remove(tree, self.watch.remove)
        spell_out_signs(body)
        remove_unseen(body)
        return _blocks(body, Links(self._base_url, self.url))

    def _fresh_tree(self) -> Document:
        """Text is always read from what is stored, so that the stored source gives the same text."""
        tree = turbohtml.parse(self.stored, encoding="utf-8", positions=False, scripting=True)
        # Parsed apart, as a browser keeps it, a tag left open in <noscript> cannot swallow the page.
        for fallback in tree.select("noscript"):
            parsed = turbohtml.parse_fragment(fallback.text, positions=False).remove(f"{_CODE}, iframe")
            fallback.clear()
            fallback.extend(list(parsed))
        place_streamed_parts(tree)
        for heading in tree.select("div[role=heading][aria-level], span[role=heading][aria-level='1']"):
            if (tag := f"h{heading.attr('aria-level')}") in HEADING_LEVELS:
                heading.tag = tag
        return tree

    def _article(self, tree: Document, left_out: list[LeftOut]) -> list[str]:
        from watcher.extract.article import article_of

        blocks, rest = article_of(tree, _blocks(_body_of(tree), Links(self._base_url, self.url)))
        left_out += rest
        return blocks

    def _remove_unread_code(self) -> None:
        tree, rules = self._tree, self.watch.select + self.watch.remove
        read = selectors.elements_read(tree, self.watch.select)
        # Rules that count siblings count scripts too, so those are emptied but stay in place.
        in_place = any(map(_COUNTS_SIBLINGS.search, rules))
        if not (read or in_place):
            tree.remove(_CODE)
            return
        for element in tree.select(_CODE):
            if element in read:
                continue
            if in_place:
                element.clear()
                element.attrs.pop("nonce", None)
            else:
                element.extract()


def _blocks(body: Element, links: Links) -> list[str]:
    describe_exhibits(body)
    blocks = to_blocks([body], links)
    return to_blocks([body], links, bare_images=True) if sum(map(len, blocks)) < _LITTLE_TEXT else blocks


def _is_only_a_frame(body: Element, links: Links) -> bool:
    return body.select_one("frame, iframe") is not None and not to_blocks([body], links)


def _path(url: str) -> str:
    return unquote(urlsplit(url).path).rstrip("/")


def _body_of(tree: Document) -> Element:
    body = tree.select_one("body, frameset")
    assert body
    return body


def _base_url(tree: Document, url: str) -> str:
    try:
        return tree.base_url(url)
    except ValueError:
        return url


def _refuse_if_too_deep(tree: Document) -> None:
    """Pages that never close a tag do pass the parser's depth, and browsers show them, so that alone is no fault."""
    level = tree.xpath("/*" * (_PARSER_DEPTH - 2))
    if (
        isinstance(level, list)
        and sum(len(each.select("*")) for each in level if isinstance(each, Element)) > MAX_DEPTH
    ):
        raise Refusal(f"the page is nested more than {MAX_DEPTH:,} elements deep", 'Set content = "source".')
