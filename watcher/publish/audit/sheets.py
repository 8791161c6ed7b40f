"""Cuts long lists into pages that a browser opens at once."""

from collections.abc import Callable, Iterable
from typing import TypeVar

ROWS_ON_A_SHEET = 1000
Entry = TypeVar("Entry")


def sheets_of(entries: Iterable[Entry], rows_of: Callable[[Entry], int]) -> list[list[Entry]]:
    """At least one sheet, which may be empty."""
    sheets: list[list[Entry]] = [[]]
    used = 0
    for entry in entries:
        rows = rows_of(entry)
        if sheets[-1] and used + rows > ROWS_ON_A_SHEET:
            sheets.append([])
            used = 0
        sheets[-1].append(entry)
        used += rows
    return sheets
