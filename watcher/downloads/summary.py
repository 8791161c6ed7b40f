"""A line for the commit's subject, which feeds and mail show too."""

from collections.abc import Sequence
from typing import NamedTuple

from watcher.text import one_line, plural


class News(NamedTuple):
    event: str
    name: str
    pattern: str


def summary_of(news: Sequence[News]) -> str:
    parts = []
    for event, verb in (("new", ""), ("changed", "changed"), ("minor", "edited"), ("removed", "removed")):
        items = [item for item in news if item.event == event]
        if not items:
            continue
        name = one_line(items[0].name, 50)
        if event == "new":
            patterns = one_line(", ".join(dict.fromkeys(item.pattern for item in items)), 50)
            parts.append(f"{f'new file {name}' if len(items) == 1 else plural(len(items), 'new file')} ({patterns})")
        else:
            parts.append(f"{name if len(items) == 1 else plural(len(items), 'file')} {verb}")
    return ", ".join(parts)
