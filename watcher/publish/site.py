"""Builds the site from the archive. The cost follows what changed, and the result is that of a build from nothing."""

import hashlib
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import markdown
from msgspec import DecodeError

from watcher.archive.blobs import MissingBlob
from watcher.archive.history import History
from watcher.archive.state import State
from watcher.config.model import Config
from watcher.errors import WatcherError
from watcher.files import untracked_folder
from watcher.publish import budget, change_pages, feeds, overview, urls, watch_pages
from watcher.publish.address import site_url
from watcher.publish.audit import pages as audit_pages
from watcher.publish.context import Site
from watcher.publish.index import FOLDER, Index
from watcher.publish.output import Page, Part, is_signed, write
from watcher.publish.profiles import profiles
from watcher.publish.reading import catch_up
from watcher.publish.subscribe import subscription_files

_PACKAGE = Path(__file__).parent
_STATIC = ("style.css", "text.css", "audit.css", "site.js", "icon.svg")
_CODE = (
    "publish/**/*.py",
    "crawl/findings.py",
    "crawl/patterns.py",
    "crawl/sections.py",
    "publish/templates/*",
    "compare/*.py",
    "github/links.py",
    "archive/layout.py",
    "text.py",
)


def build_site(config: Config, history: History, state: State, complain: Callable[[str], object]) -> Path:
    """`complain` hears of what the user should mend. If it can be, the site is built all the same."""
    folder = history.repository.root / urls.SITE
    if (folder / urls.HOME).is_file() and not ((folder / FOLDER).exists() or is_signed(folder / urls.HOME)):
        complain(f"{urls.SITE}/ holds a site that watcher did not make, so none was built. Move that folder away.")
        return folder
    untracked_folder(folder)
    site = Site(config, history, folder, _code_stamp())
    try:
        problems = _build(site, config, state)
    except MissingBlob:
        # A page of old is due again, and a shallow clone lacks its texts.
        if not history.repository.deepen():
            raise
        problems = _build(site, config, state)
    except (sqlite3.DatabaseError, DecodeError):
        shutil.rmtree(folder / FOLDER)
        try:
            problems = _build(site, config, state)
        except sqlite3.DatabaseError as error:
            raise WatcherError(f"{folder / FOLDER}: {error}. Mend that and run again.") from None
    for problem in problems:
        complain(problem)
    return folder


def _build(site: Site, config: Config, state: State) -> list[str]:
    (site.folder / FOLDER).mkdir(exist_ok=True)
    with closing(Index(site.folder / FOLDER / "index.db")) as index:
        unused = catch_up(index, config, site.history, site.code)
        blocked = write(site, index, _parts(site, index, config, state))
    return [
        *(
            f"withhold: {entry!r} names no watch, page or change, so it keeps nothing off the site. "
            "Write an id, a URL, or the address of a page on the site."
            for entry in unused
        ),
        *(
            f"{urls.SITE}/{path} was not written, since a file and a folder would share a name. "
            "Move what is in the way or, if it belongs to a removed watch, add that to `withhold`."
            for path in blocked[:1]
        ),
    ]


def _parts(site: Site, index: Index, config: Config, state: State) -> Iterator[Part]:
    watches, allowance = profiles(config, state, index.cards), budget.allowance(index, config.site_budget_mb)
    files = {name: (_PACKAGE / "static" / name).read_bytes() for name in _STATIC} | subscription_files(config)
    yield Part("static", None, lambda: (Page(path, _as_it_is, (data,)) for path, data in files.items()))
    base = site_url(config, site.history.repository.root)
    # Pages are written in this order, so that a list never links to what is not there yet.
    for watch in watches:
        yield from change_pages.parts(index, watch, allowance.dropped_diffs.get(watch.id, 0))
        yield from watch_pages.parts(index, watch, allowance.copy_bits)
        yield from audit_pages.parts(index, watch, base)
    yield from feeds.parts(index, watches, base)
    yield from overview.parts(index, watches, state)


def _as_it_is(site: Site, path: str, data: bytes) -> bytes:
    return data


def _code_stamp() -> str:
    """Changes with the code and templates that shape the pages."""
    digest = hashlib.sha256(markdown.__version__.encode())
    for pattern in _CODE:
        for path in sorted(_PACKAGE.parent.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
