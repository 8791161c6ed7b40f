"""Names that are safe in any checkout, whatever a link or a server proposes."""

from collections.abc import Container
from itertools import count

from watcher.archive.layout import ABOUT, CONTENT, FILES, join
from watcher.config.ids import MAX_SLUG, id_problem, slugify
from watcher.downloads.links import Link
from watcher.text import short_hash


def safe_name(name: str) -> str:
    """Lower-case ASCII that starts with no dot, so it cannot escape, differ in case alone or mean anything to git."""
    stem, _, ending = name.rpartition(".")
    if not (stem and ending.isascii() and ending.isalnum() and len(ending) <= 8):
        stem, ending = name, ""
    stem = slugify(stem)[: MAX_SLUG - 20].rstrip("-._") or "file"
    safe = f"{stem}.{ending.lower()}" if ending else stem
    return f"_{safe}" if safe in (ABOUT, CONTENT) or id_problem(safe) else safe


def free_folder(link: Link, taken: Container[str]) -> str:
    name = plain = safe_name(link.name)
    hashed = (f"{plain}-{short_hash(link.url, str(attempt), length=8)}" for attempt in count())
    while join(FILES, name) in taken:
        name = next(hashed)
    return join(FILES, name)
