"""Which folder each matching link belongs to. No I/O."""

import re
from collections.abc import Iterable, Mapping

from watcher.downloads.links import Link
from watcher.downloads.names import free_folder

MAX_FILES = 500


def assign_folders(links: Iterable[Link], held: Mapping[str, Link]) -> dict[str, Link]:
    """The links by folder, given what each folder holds now. Past the limit, those that are held come first.

    A link takes the place of a vanished one with the same file name. So a fresh signature or cache-buster in the URL
    makes no new file, and only the bytes decide whether it has changed.
    """
    folder_of = {link.url: folder for folder, link in held.items()}
    links = list(links)
    assigned = {folder_of[link.url]: link for link in links if link.url in folder_of}
    vanished: dict[str, dict[str, set[str]]] = {}
    for folder, link in held.items():
        if folder not in assigned:
            vanished.setdefault(link.name, {})[folder] = _parts(link)
    newcomers = [link for link in links if link.url not in folder_of]
    pairs = [
        (-len(parts & old_parts), index, folder)
        for index, link in enumerate(newcomers[: 2 * MAX_FILES])
        for parts in [_parts(link)]
        for folder, old_parts in vanished.get(link.name, {}).items()
    ]
    paired: set[int] = set()
    for _, index, folder in sorted(pairs):
        if index not in paired and folder not in assigned:
            paired.add(index)
            assigned[folder] = newcomers[index]
    taken = set(held)
    for index, link in enumerate(newcomers):
        if index not in paired and len(assigned) < MAX_FILES:
            taken.add(folder := free_folder(link, taken))
            assigned[folder] = link
    return assigned


def _parts(link: Link) -> set[str]:
    return set(re.split(r"[/?&]", link.url))
