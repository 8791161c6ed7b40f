"""Errors that users can act on. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class WatcherError(Exception):
    """Something could not be recorded, pushed or delivered. The message gives the cause and the fix."""

    exit_status = 1


class UsageError(WatcherError):
    """The command, its settings or `watches.toml` are wrong, and nothing was changed."""

    exit_status = 2


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a mistyped word probably meant."""
    return next(iter(get_close_matches(word.lower(), list(choices), n=1)), None)
