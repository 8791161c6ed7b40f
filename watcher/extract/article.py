"""`content = "article"`: the blocks that trafilatura counts as the article, in our own Markdown."""

import re

import trafilatura
from turbohtml import Document

from watcher.extract.values import LeftOut

_TARGET_OR_MARKUP = re.compile(r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|^\s*\d+\. |[\W_]", re.MULTILINE)


def article_of(tree: Document, blocks: list[str]) -> tuple[list[str], list[LeftOut]]:
    """The blocks to keep, which are none if no article is found, and the rest."""
    found = trafilatura.extract(tree.html, fast=True, include_comments=False, deduplicate=False)
    article = _letters(found or "")
    inside = [index for index, block in enumerate(blocks) if _is_in(block, article)]
    if not inside:
        return [], []
    # trafilatura drops headings, lists and dates within an article, so everything between its ends is kept.
    title = next((index for index in range(inside[0], -1, -1) if blocks[index].startswith("# ")), inside[0])
    end = inside[-1] + 1
    return blocks[title:end], [LeftOut("outside the article", block) for block in blocks[:title] + blocks[end:]]


def _letters(text: str) -> str:
    return _TARGET_OR_MARKUP.sub("", text)


def _is_in(block: str, article: str) -> bool:
    letters = _letters(block)
    return len(letters) >= 20 and (letters[:60] in article or letters[-60:] in article)
