"""The patterns of `download`: globs, or regexes."""

import re
from typing import Annotated

from watcher.config.keys import Invalid, Parse, expect
from watcher.config.rules import checked_regex

# What a regex has and no file name does. A bare `.*` inside says nothing, because of globs such as `tool-1.*.zip`.
_REGEX_SIGNS = re.compile(r"[\\|]|^\^|\$$|^\.[*+]|\(\?|\.\+|\][+{]")


def is_regex(pattern: str) -> bool:
    return bool(_REGEX_SIGNS.search(pattern))


def _pattern(raw: object) -> str:
    pattern = expect(str, raw).strip()
    if not pattern:
        raise Invalid('an empty pattern matches no link. Write one such as "*.pdf", or delete it.')
    if is_regex(pattern):
        if pattern.startswith("*"):
            raise Invalid(f'{pattern!r} is half glob and half regex. Write a list of globs: ["*.zip", "*.pdf"].')
        return checked_regex(pattern)
    if re.search(r"[,; ]\s*\*\.|\{.*,.*\}", pattern):
        raise Invalid(f'{pattern!r} holds several patterns. Give each its own quotes: ["*.zip", "*.pdf"].')
    if re.fullmatch(r"(\.\w+)+|[A-Za-z0-9]{2,4}", pattern):
        raise Invalid(f'{pattern!r} matches only a file with just that name. Write "*.{pattern.lstrip(".")}".')
    return pattern


DownloadPatterns = tuple[Annotated[str, Parse(_pattern)], ...]
