"""Where things are on the site, relative to its root. People cite these paths, so they never change."""

import re
import uuid
from typing import Protocol

from watcher.config.ids import slugify
from watcher.text import short_hash

SITE = "site"
HOME = "index.html"
WATCHES = "watches.html"
FEEDS = "feeds.html"
FEED = "feed.xml"
OPML = "feeds.opml"
JSON = "index.json"
# No server sends these as something that a browser would run.
_INERT = frozenset("csv docx gif gz jpeg jpg json mp3 mp4 pdf png pptx tar txt xlsx zip".split())
STORED_SOURCE = re.compile(r"source-[a-z0-9_-]+\.[a-z0-9]+")


class Named(Protocol):
    """A change."""

    @property
    def watch_id(self) -> str: ...

    @property
    def name(self) -> str: ...


def in_watch(watch_id: str, *path: str) -> str:
    return "/".join(filter(None, ("watches", watch_id, *path)))


def watch_page(watch_id: str, folder: str = "") -> str:
    return in_watch(watch_id, folder, "index.html")


def stored_copy(watch_id: str, folder: str = "") -> str:
    """The page that shows a document's current text."""
    return f"{watch_page(watch_id, folder)}#text"


def stored_source(watch_id: str, folder: str, name: str, media_type: str) -> str:
    """Its ending keeps HTML, SVG and whatever else might run from doing so."""
    ending = slugify(name.rpartition(".")[2])[:16] or "file"
    is_text = media_type.startswith("text/") or media_type.endswith(("xml", "json"))
    return in_watch(watch_id, folder, f"source-{ending}.{ending if ending in _INERT else 'txt' if is_text else 'bin'}")


def document_anchor(folder: str) -> str:
    """The fragment, without its `#`, of one document's part of a change page."""
    return folder.replace("/", ":") or "page"


def change_page(change: Named, sheet: int = 0) -> str:
    return named_change(change.watch_id, change.name, sheet)


def named_change(watch_id: str, name: str, sheet: int = 0) -> str:
    return in_watch(watch_id, "changes", f"{_sheet(name, sheet)}.html")


def timeline(watch_id: str, sheet: int) -> str:
    return in_watch(watch_id, "changes", f"list-{sheet + 1}.html")


def blame(watch_id: str) -> str:
    return in_watch(watch_id, "blame.html")


def crawled_pages(watch_id: str) -> str:
    return in_watch(watch_id, "pages.html")


def crawled_folder(watch_id: str, folder: str) -> str:
    return in_watch(watch_id, "tree", f"{short_hash(folder, length=12)}.html")


def audit(watch_id: str) -> str:
    return in_watch(watch_id, "audit.html")


def listed_links(watch_id: str) -> str:
    return in_watch(watch_id, "audit", "_listed.html")


def section_page(watch_id: str, section: str | None, ending: str = "html") -> str:
    """The audit of one section of a crawl, by its name, or of the pages in none. No slug starts with `_`."""
    name = "_rest" if section is None else _file_name(section.lower().replace(" ", "-"))
    return in_watch(watch_id, "audit", f"{name}.{ending}")


def finding_page(section_path: str, *finding: str) -> str:
    """All the pages of a section that have one finding."""
    return f"{section_path.removesuffix('.html')}~at-{short_hash(*finding, length=12)}.html"


def further_sheet(path: str, sheet: int) -> str:
    """For a page whose name a user chose, and which may itself end in a number."""
    return f"{path.removesuffix('.html')}~{sheet + 1}.html" if sheet else path


def month_page(month: str, sheet: int = 0, ending: str = "html") -> str:
    return f"changes/{_sheet(month, sheet)}.{ending}"


def watch_feed(watch_id: str) -> str:
    return in_watch(watch_id, FEED)


def tag_feed(tag: str) -> str:
    return f"feeds/tags/{_file_name(tag)}.xml"


def person_feed(person: str) -> str:
    return f"feeds/people/{_file_name(person)}.xml"


def permanent_id(*names: str) -> str:
    """An Atom id that depends on neither the site's address nor a commit."""
    return uuid.uuid5(uuid.NAMESPACE_URL, "watcher:" + "/".join(names)).urn


def _sheet(name: str, sheet: int) -> str:
    """A long list goes on several sheets, counted from 0."""
    return f"{name}-{sheet + 1}" if sheet else name


def _file_name(name: str) -> str:
    slug = slugify(name)
    return slug if slug == name else f"{slug}-{short_hash(name, length=8)}".lstrip("-")
