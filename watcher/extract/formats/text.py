"""Plain text."""

import re

from watcher.config.model import Watch
from watcher.extract.kinds import Content
from watcher.extract.markdown import paragraph
from watcher.extract.values import Draft
from watcher.text import uncoloured

_ITEM = re.compile(r"\s*(?:[-*•▪◦–]|\(?\w{1,2}[.)])\s")
_NOT_PROSE = re.compile(r"\S(?: {3}|\t)|[|={}]|^\W*\d+[-:/]\d|^(?:[#;]|//)|(?:\. ?){5}")
_SETTING = re.compile(r"\s*(?:- )?[\w.-]+:")
_SENTENCE_ENDS = tuple('.!?:。！？"”)')
_NARROWEST_WRAP = 30
# Of the width. A shorter line ends its paragraph.
_FULL = 0.7
_LINES_THAT_SHOW_A_WIDTH = 5


def read(content: Content, watch: Watch) -> Draft:
    # A program's lines are records, however much they look like prose.
    return Draft(text_blocks(uncoloured(content.text), unwrap=not watch.command))


def text_blocks(text: str, *, unwrap: bool = True) -> list[str]:
    blocks = []
    for block in re.split(r"\n\s*\n", "\n".join(text.splitlines())):
        lines = _unwrapped(block.split("\n")) if unwrap else block.split("\n")
        blocks.append("\n".join(filter(None, map(paragraph, lines))))
    return blocks


def flowing_blocks(pages: list[str]) -> list[str]:
    """Text runs on from page to page, for as long as it is set to one width. Each paragraph ends a block."""
    flows: list[list[str]] = []
    width = 0
    for lines in filter(None, map(str.splitlines, pages)):
        own = _width(lines)
        if flows and (len(lines) < _LINES_THAT_SHOW_A_WIDTH or min(own, width) >= max(own, width) * _FULL):
            flows[-1] += lines
        else:
            flows.append(lines)
            width = own
    return text_blocks("\n\n".join("\n".join(_unwrapped(lines, end="\n")) for lines in flows), unwrap=False)


def _width(lines: list[str]) -> int:
    """In coarse steps, so that an edit seldom moves it, and with it the breaks between other lines."""
    return sorted(map(len, lines))[len(lines) * 9 // 10] // 8 * 8 + 4


def _unwrapped(lines: list[str], end: str = "") -> list[str]:
    """Join the lines of prose that were broken only to fit a width, and put `end` after each paragraph."""
    full = max(_NARROWEST_WRAP, _width(lines) * _FULL)
    joined: list[str] = []
    run: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        run.append(line.strip())
        is_record = _NOT_PROSE.search(line.strip()) or _NOT_PROSE.search(following.strip())
        is_record = is_record or (_SETTING.match(line) and _SETTING.match(following))
        is_short = len(line) < (max(_NARROWEST_WRAP, full * _FULL) if following.lstrip()[:1].islower() else full)
        if is_short or not following or is_record or _ITEM.match(following):
            # Lines that never come to the end of a sentence are a list of things.
            is_prose = any(each.endswith(_SENTENCE_ENDS) or ". " in each for each in run)
            joined += [" ".join(run) + end * (len(run) > 1)] if is_prose else run
            run = []
    return joined
