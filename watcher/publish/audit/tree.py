"""A crawl's pages as a tree of their URLs' folders. A large folder has a page of its own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from watcher.publish import urls
from watcher.publish.audit import sheets
from watcher.publish.context import Site
from watcher.publish.output import Page
from watcher.publish.profiles import Profile
from watcher.publish.tabs import Tab
from watcher.text import one_line

# In a folder that does not fit on one sheet, the folders with more pages than this are links.
_SMALL_FOLDER = 50
_DEEPEST = 12


class Leaf(NamedTuple):
    url: str
    title: str
    # The document's folder in the archive, and its last listed change if it has a stored copy.
    folder: str
    changed: str
    faults: int
    # The path of its section's page.
    report: str


class Branch(NamedTuple):
    pages: int
    faults: int
    # Either what it holds, or the path of the page that shows it.
    rows: list["Row"]
    path: str


class Row(NamedTuple):
    """A page with the last part of its URL, or else a folder."""

    name: str
    leaf: Leaf | None
    branch: Branch | None


@dataclass
class _Folder:
    leaves: list[Row] = field(default_factory=list)
    folders: dict[str, "_Folder"] = field(default_factory=dict)
    pages: int = 0
    faults: int = 0


def pages(watch: Profile, tabs: list[Tab], leaves: Iterable[Leaf]) -> Iterator[Page]:
    name, top = _shortened("", _planted(leaves))
    # The folders that are still to be shown, each with the names and paths of those that lead to it.
    waiting = [(top, [(name, urls.crawled_pages(watch.id))])]
    for folder, trail in waiting:
        rows = list(folder.leaves)
        for name, inner in _folders_in(folder):
            if folder.pages > sheets.ROWS_ON_A_SHEET and inner.pages > _SMALL_FOLDER:
                path = urls.crawled_folder(watch.id, "".join(each for each, _ in trail) + name)
                waiting.append((inner, [*trail, (name, path)]))
                rows.append(Row(name, None, Branch(inner.pages, inner.faults, [], path)))
            else:
                rows.append(_whole(name, inner))
        shares = sheets.sheets_of(
            _in_order(rows), lambda row: row.branch.pages if row.branch and row.branch.rows else 1
        )
        for sheet, share in enumerate(shares):
            values = watch, None if sheet or folder is not top else tabs, trail, folder.pages, share
            yield Page(urls.further_sheet(trail[-1][1], sheet), _tree, (*values, (sheet, len(shares))))


def _planted(leaves: Iterable[Leaf]) -> _Folder:
    top = _Folder()
    places = [(leaf, *(leaf.url.partition("://")[2] or leaf.url).partition("?")) for leaf in sorted(leaves)]
    parents = {path.rpartition("/")[0] for _, path, _, _ in places}
    parents |= {path[:at] for path in parents for at, letter in enumerate(path) if letter == "/"}
    for leaf, path, mark, query in places:
        # /news is the page of the folder /news/.
        *names, last = (f"{path}/" if path in parents else path).split("/", _DEEPEST)
        line = [top]
        for name in names:
            line.append(line[-1].folders.get(name) or line[-1].folders.setdefault(name, _Folder()))
        for folder in line:
            folder.pages += 1
            folder.faults += leaf.faults
        line[-1].leaves.append(Row(one_line(unquote(last) + mark + query, 90), leaf, None))
    return top


def _shortened(name: str, folder: _Folder) -> tuple[str, _Folder]:
    """A folder that holds nothing but one other is joined to it."""
    while not folder.leaves and len(folder.folders) == 1:
        ((inner, folder),) = folder.folders.items()
        name += f"{inner}/"
    return name, folder


def _folders_in(folder: _Folder) -> Iterator[tuple[str, _Folder]]:
    return (_shortened(f"{name}/", inner) for name, inner in folder.folders.items())


def _whole(name: str, folder: _Folder) -> Row:
    if folder.pages == 1:
        return folder.leaves[0]._replace(name=one_line(unquote(name) + folder.leaves[0].name, 90))
    rows = _in_order([*folder.leaves, *(_whole(*each) for each in _folders_in(folder))])
    return Row(name, None, Branch(folder.pages, folder.faults, rows, ""))


def _in_order(rows: list[Row]) -> list[Row]:
    """The folder's own page, its folders, and its other pages."""
    return sorted(rows, key=lambda row: (row.name not in ("", "index.html"), not row.branch, _naturally(row.name)))


def _naturally(name: str) -> str:
    """So that page 2 comes before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(10), name.casefold())


def _tree(
    site: Site,
    path: str,
    watch: Profile,
    tabs: list[Tab] | None,
    trail: list[tuple[str, str]],
    total: int,
    rows: list[Row],
    sheets: tuple[int, int],
) -> bytes:
    values = {"trail": trail, "total": total, "rows": rows, "sheets": sheets, "unquote": unquote}
    return site.html(path, "pages.html", watch=watch, tabs=tabs, **values)
