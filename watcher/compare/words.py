"""One line of a snapshot, taken apart into its marker, cells, links and words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

_MARKER = re.compile(r"(?:\s*+(?:> ?|[-*+] |\d{1,9}[.)] ))*+\s*+(?:#{1,6} )?")
_LABEL = r"(?:\\.|[^\[\]\\])*+"
_TARGET = r"[^()\s]*+"
# An escape is matched too, so that an escaped bracket opens nothing.
_LINK = re.compile(rf"\\.|(!?)\[((?:\\.|!\[{_LABEL}\]\({_TARGET}\)|[^\[\]\\])*+)\]\(({_TARGET})\)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_CELL = re.compile(r"((?:\\.|[^|\\])*+)\|")
# Scripts without spaces are compared character by character.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]]"
_WORD = regex.compile(rf"(?V1)\d+(?:[.,:]\d+)+|{_LETTER}+(?:['’]{_LETTER}+)*|[\p{{Katakana}}ー]+|\s+|\X")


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


def split_cells(text: str) -> list[str]:
    return [cell.strip() for cell in _CELL.findall(text, 1)]


def split_words(literal: str) -> list[str]:
    return _WORD.findall(literal)


def phrases_of(text: str, href: str | None = None) -> Iterator[Word]:
    """The literal stretches between links and within them, each link followed by its target."""
    position = 0
    for link in _LINK.finditer(text) if "](" in text else ():
        if link[3] is None:
            continue
        if link.start() > position:
            yield Word(_unescaped(text[position : link.start()]), href)
        yield from phrases_of(link[2] or ("image" if link[1] else link[3]), href or link[3])
        yield Word(link[3], link[3], True)
        position = link.end()
    if position < len(text):
        yield Word(_unescaped(text[position:]), href)


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for phrase in phrases_of(text):
        words += [phrase] if phrase.is_target else (Word(word, phrase.href) for word in split_words(phrase.text))
    return words


def literal(text: str) -> str:
    """Inline Markdown as a reader sees it."""
    return "".join(phrase.text for phrase in phrases_of(text) if not phrase.is_target)


def plain_text(line: str) -> str:
    """A line as a reader sees it, without Markdown."""
    return literal(split_marker(line)[1])


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text
