"""Plain text."""

import re

from watcher.config.model import Watch
from watcher.extract.kinds import Content
from watcher.extract.markdown import paragraph
from watcher.extract.values import Draft
from watcher.text import uncoloured

_ITEM = re.compile(r"\s*(?:[-*•▪◦–]|\(?\w{1,2}[.)])\s")
_NOT_PROSE = re.compile(r"\S(?: {3}|\t)|[|={}]|^\W*\d+[-:/]\d|^(?:[#;]|//)")
_SETTING = re.compile(r"\s*(?:- )?[\w.-]+:")
_SENTENCE_ENDS = tuple('.!?:。！？"”)')
_NARROWEST_WRAP = 30


def read(content: Content, watch: Watch) -> Draft:
    # A program's lines are records, however much they look like prose.
    return Draft(text_blocks(uncoloured(content.text), unwrap=not watch.command))


def text_blocks(text: str, *, unwrap: bool = True) -> list[str]:
    blocks = []
    for block in re.split(r"\n\s*\n", "\n".join(text.splitlines())):
        lines = _unwrapped(block.split("\n")) if unwrap else block.split("\n")
        blocks.append("\n".join(filter(None, map(paragraph, lines))))
    return blocks


def _unwrapped(lines: list[str]) -> list[str]:
    """Join the lines of prose that were broken only to fit a width."""
    widths = sorted(map(len, lines))
    full = max(_NARROWEST_WRAP, widths[len(widths) * 9 // 10] * 0.7)
    joined: list[str] = []
    run: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        run.append(line.strip())
        is_record = _NOT_PROSE.search(line.strip()) or _NOT_PROSE.search(following.strip())
        is_record = is_record or (_SETTING.match(line) and _SETTING.match(following))
        if len(line) < full or not following or is_record or _ITEM.match(following):
            # Lines that never come to the end of a sentence are a list of things.
            is_prose = any(each.endswith(_SENTENCE_ENDS) or ". " in each for each in run)
            joined += [" ".join(run)] if is_prose else run
            run = []
    return joined
