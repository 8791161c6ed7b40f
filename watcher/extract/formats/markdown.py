"""Markdown, written anew in the dialect of snapshots."""

import re

import turbohtml
from markdown import Markdown

from watcher.config.model import Watch
from watcher.extract import selectors
from watcher.extract.formats.text import text_blocks
from watcher.extract.kinds import Content
from watcher.extract.links import Links
from watcher.extract.selection import selected_blocks
from watcher.extract.values import Draft

# The library needs quadratic time or worse for some texts. Those are read as plain text.
_LONGEST = 500_000
_MOST_FENCES = 2000
_MOST_MARKUP_IN_A_BLOCK = 5000
_RUN_OF_MARKUP = re.compile(r"[\[(`>]{40}")
_FRONT_MATTER = re.compile(r"\A---\n([\w-]+:.*\n(?:(?!```).*\n){0,100}?)---\n")
# GitHub lets a list follow a line of text directly. The library does not.
_LIST_AFTER_TEXT = re.compile(r"^(```.*?^```)|^((?![-*+] |\d+\. )\S[^\n]*\n)(?=[-*+] |1\. )", re.MULTILINE | re.DOTALL)


def read(content: Content, watch: Watch) -> Draft:
    text = "\n".join(content.text.splitlines())
    if (
        len(text) > _LONGEST
        or text.count("```") > _MOST_FENCES
        or _RUN_OF_MARKUP.search(text)
        or any(map(_is_dense, text.split("\n\n")))
    ):
        return Draft(text_blocks(text))
    text = _FRONT_MATTER.sub(r"```\n\1```\n", text)
    converter = Markdown(extensions=["tables", "fenced_code", "sane_lists"])
    # Raw HTML stays text, so that no word in angle brackets is lost.
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    html = converter.convert(_LIST_AFTER_TEXT.sub(lambda match: match[1] or match[2] + "\n", text))
    tree = turbohtml.parse(html, positions=False)
    title = tree.select_one("h1")
    found, left_out = selectors.select_and_remove(tree, watch.select or ["body"], watch.remove)
    return Draft(selected_blocks(found, Links(content.url)), title.text if title else "", left_out)


def _is_dense(block: str) -> bool:
    unclosed = abs(block.count("[") - block.count("]")) + abs(block.count("(") - block.count(")"))
    return unclosed > 100 or sum(map(block.count, "[`*")) > _MOST_MARKUP_IN_A_BLOCK
