"""`content = "article"`: the blocks that trafilatura counts as the article, in our own Markdown."""

import re

import trafilatura
from turbohtml import Document

from watcher.extract.values import LeftOut

_TARGET_OR_MARKUP = re.compile(r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|^\s*\d+\. |[\W_]", re.MULTILINE)
_MOST_BOXES = 200


def article_of(tree: Document, blocks: list[str]) -> tuple[list[str], list[LeftOut]]:
    """The blocks to keep, which are none if no article is found, and the rest."""
    found = trafilatura.extract(tree.html, fast=True, include_comments=False, deduplicate=False)
    article = _letters(found or "")
    inside = [index for index, block in enumerate(blocks) if _is_in(block, article)]
    if not inside:
        return [], []
    box = _box_around(tree, blocks[inside[0]], blocks[inside[-1]])
    # trafilatura drops headings, lists and dates within an article, so everything between its ends is kept.
    title = next((index for index in range(inside[0], -1, -1) if blocks[index].startswith("# ")), inside[0])
    # It drops short last lines too, such as a price.
    end = next((at for at in range(inside[-1] + 1, len(blocks)) if not _is_within(blocks[at], box)), len(blocks))
    return blocks[title:end], [LeftOut("outside the article", block) for block in blocks[:title] + blocks[end:]]


def _letters(text: str) -> str:
    return _TARGET_OR_MARKUP.sub("", text)


def _is_in(block: str, article: str) -> bool:
    letters = _letters(block)
    return len(letters) >= 20 and (letters[:60] in article or letters[-60:] in article)


def _box_around(tree: Document, *blocks: str) -> str:
    """The letters of the smallest element that holds all these."""
    ends = [_letters(block)[-20:] for block in blocks]
    texts = (
        _letters(each.text) for each in tree.select("article, main, section:has(> p), div:has(> p + p)")[:_MOST_BOXES]
    )
    return min((text for text in texts if all(end in text for end in ends)), key=len, default="")


def _is_within(block: str, box: str) -> bool:
    return _letters(block)[:60] in box
