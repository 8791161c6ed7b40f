"""One line of a snapshot, taken apart into its marker and its words."""

import re
from typing import NamedTuple

_MARKER = re.compile(r"(?:> ?)*\s*(?:#{1,6} |[-*+] |\d+[.)] )?")
_LINK = re.compile(r"(?<!\\)!?\[((?:\\.|[^\]\\])*)\]\(([^)\s]*)\)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# Scripts without spaces are compared character by character.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"\d+(?:[.,:]\d+)+|[^\W{_UNSPACED}]+(?:['’][^\W{_UNSPACED}]+)*|\s+|.")


class Word(NamedTuple):
    text: str
    href: str | None = None
    # A link's address follows its text as a word of its own, so that a new target is a change.
    is_target: bool = False


def split_marker(line: str) -> tuple[str, str]:
    """What makes a line a heading, quotation or list item, and the rest."""
    marker = _MARKER.match(line)
    assert marker
    return marker[0], line[marker.end() :]


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    parts = _LINK.split(text)
    for index in range(0, len(parts), 3):
        words += map(Word, _WORD.findall(_ESCAPE.sub(r"\1", parts[index])))
        if index + 2 < len(parts):
            label, href = parts[index + 1 : index + 3]
            words += (Word(word, href) for word in _WORD.findall(_ESCAPE.sub(r"\1", label)))
            words.append(Word(href, href, True))
    return words


def plain_text(line: str) -> str:
    """A line as a reader sees it, without Markdown."""
    return _ESCAPE.sub(r"\1", _LINK.sub(r"\1", split_marker(line)[1]))
