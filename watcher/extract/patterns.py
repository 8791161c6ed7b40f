"""Users' regular expressions, with a bound on the time that they may take."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

# Processor seconds that one pattern may spend on one document.
TIME_LIMIT = 2.0

_FIXED_SYNTAX = re.compile(r"^\(\?[a-z]+\)|\\[bAZ]|\\[^A-Za-z0-9]|(?<=\w)\.(?=\w|\s|$)")
_VARIABLE_SYNTAX = re.compile(r"[.*+?{\[|\\]")


class PatternTooSlow(Exception):
    advice = "Simplify it: a repeat inside a repeat, such as (a+)+, can take for ever."

    def __init__(self, pattern: str) -> None:
        super().__init__(f"the pattern '{pattern}' took more than {TIME_LIMIT:g} seconds")
        self.pattern = pattern


@cache
def compiled(pattern: str) -> "regex.Pattern[str]":
    """Raises ValueError for a pattern that is not valid."""
    import regex

    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(str(error)) from None


def search(pattern: str, text: str) -> bool:
    """Whether the pattern matches anywhere. `^` and `$` match at each line."""
    return Matcher(pattern).search(text)


def is_plain_words(pattern: str) -> bool:
    """Whether the pattern can match one wording only. A dot after a letter is taken as punctuation."""
    return not _VARIABLE_SYNTAX.search(_FIXED_SYNTAX.sub("", pattern))


class Matcher:
    """One pattern on the lines of one document, which share its time limit."""

    def __init__(self, pattern: str) -> None:
        self.pattern, self._compiled, self._left = pattern, compiled(pattern), TIME_LIMIT

    def search(self, text: str) -> bool:
        with self._timed():
            return self._compiled.search(text, timeout=self._left, concurrent=False) is not None

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where it matches at least one character."""
        with self._timed():
            matches = self._compiled.finditer(text, timeout=self._left, concurrent=False)
            return [match.span() for match in matches if match[0]]

    @contextmanager
    def _timed(self) -> Iterator[None]:
        start = time.thread_time()
        try:
            yield
        except (TimeoutError, MemoryError):
            raise PatternTooSlow(self.pattern) from None
        self._left -= time.thread_time() - start
        if self._left <= 0:
            raise PatternTooSlow(self.pattern)
