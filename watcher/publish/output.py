"""Writes the files that have changed, and deletes those of ours that no longer belong.

A file is noted in the index before it is written, and vouched for only afterwards, so a kill loses track of none.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import msgpack

from watcher.publish.context import Site
from watcher.publish.index import FOLDER, Index
from watcher.publish.urls import STORED_SOURCE
from watcher.publish.workers import spread

_PAGES_WORTH_PROCESSES = 100
_SIGNATURE = re.compile(rb'<meta name="generator" content="watcher">|>watcher</generator>|^\{"generator":"watcher"')


class Page(NamedTuple):
    """One file. `render(site, path, *values)` may depend on nothing else, for it is called only when they change."""

    path: str
    render: Callable[..., bytes]
    values: tuple[Any, ...] = ()


class Part(NamedTuple):
    """Pages that are planned together, and only when `key` has changed. Without a key, in every build."""

    name: str
    key: object
    pages: Callable[[], Iterable[Page]]


def fingerprint(value: object) -> str:
    return hashlib.sha256(msgpack.encode(value)).hexdigest()[:20]


def write(site: Site, index: Index, parts: Iterable[Part]) -> list[str]:
    """Returns the paths at which a file and a folder were in each other's way."""
    if index.is_new:
        index.for_each("INSERT INTO files VALUES (?, '', '')", _ours(site.folder))
    known = {name: (key, witness) for name, key, witness in index.query("SELECT * FROM parts")} | {"": ("", "")}
    top, planned = f"{site.folder}/", []
    stale: list[tuple[Page, str, str]] = []
    unwanted: set[str] = set()
    for part in parts:
        key = "" if part.key is None else fingerprint((site.stamp, part.key))
        old_key, witness = known.pop(part.name, ("", ""))
        # One file of each part stands witness, so that an emptied folder is filled again.
        if key and key == old_key and os.access(top + witness, os.F_OK):
            continue
        written, pages = _files_of(index, part.name), list(part.pages())
        for page in pages:
            page_key = fingerprint((site.stamp, page.render.__name__, page.values))
            if written.pop(page.path, None) != page_key or not os.access(top + page.path, os.F_OK):
                stale.append((page, part.name, page_key))
        unwanted.update(written)
        planned.append((part.name, key, pages[0].path if pages else ""))
    unwanted.update(path for name in known for path in _files_of(index, name))
    unwanted.difference_update(page.path for page, _, _ in stale)
    index.for_each("REPLACE INTO parts VALUES (?, '', '')", zip([*known, *(name for name, _, _ in planned)]))
    index.for_each("REPLACE INTO files VALUES (?, ?, '')", ((page.path, part) for page, part, _ in stale))
    index.commit()
    for path in unwanted:
        _delete(site.folder, path)
    blocked = _render(site, [page for page, _, _ in stale])
    index.for_each("DELETE FROM files WHERE path = ?", zip(unwanted))
    index.for_each("DELETE FROM parts WHERE name = ?", zip(known))
    index.for_each("UPDATE files SET key = ? WHERE path = ?", ((key, page.path) for page, _, key in stale))
    index.for_each("REPLACE INTO parts VALUES (?, ?, ?)", () if blocked else planned)
    index.for_each("UPDATE files SET key = '' WHERE path = ?", zip(blocked))
    index.commit()
    return blocked


def _render(site: Site, pages: list[Page]) -> list[str]:
    drafts = site.folder / FOLDER / "drafts"
    shutil.rmtree(drafts, ignore_errors=True)
    drafts.mkdir()
    results = spread(partial(_write, site, drafts), pages, is_large=len(pages) >= _PAGES_WORTH_PROCESSES)
    blocked = [page.path for page, is_written in zip(pages, results, strict=True) if not is_written]
    drafts.rmdir()
    return blocked


def _files_of(index: Index, part: str) -> dict[str, str]:
    return dict(index.query("SELECT path, key FROM files WHERE part = ?", part))


def _write(site: Site, drafts: Path, page: Page) -> bool:
    data, path = page.render(site, page.path, *page.values), site.folder / page.path
    draft = drafts / str(os.getpid())
    try:
        with suppress(FileNotFoundError):
            if path.stat().st_size == len(data) and path.read_bytes() == data:
                return True
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except (NotADirectoryError, IsADirectoryError, FileExistsError):
        draft.unlink(missing_ok=True)
        return False
    return True


def _delete(folder: Path, path: str) -> None:
    if path.startswith("/") or ".." in path.split("/"):
        return
    with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
        (folder / path).unlink()
    for parent in Path(path).parents[:-1]:
        try:
            (folder / parent).rmdir()
        except FileNotFoundError:
            continue
        except OSError:
            break


def _ours(folder: Path) -> Iterable[tuple[str]]:
    """After the index was lost: the files that an earlier build wrote about watches, known by their signature."""
    for path in (path for top in ("watches", "changes", "feeds") for path in (folder / top).rglob("*")):
        if path.is_file() and (STORED_SOURCE.fullmatch(path.name) or is_signed(path)):
            yield (path.relative_to(folder).as_posix(),)


def is_signed(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE.search(file.read(4000)) is not None
