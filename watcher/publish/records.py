"""What the site remembers of the history, so that a build reads only the new commits."""

from datetime import datetime

from msgspec import Struct, field

from watcher.archive.commits import time_of
from watcher.archive.history import ANNOUNCED
from watcher.archive.layout import PAGES, About, Blob
from watcher.crawl.findings import Audit, Finding

# The origin of a line that a withheld change brought.
UNDATED = -1


class Item(Struct, frozen=True, array_like=True):
    """A change as lists show it. `number` counts a watch's changes from 0."""

    watch_id: str
    number: int
    name: str
    event: str
    title: str
    host: str
    summary: str
    # Markup: its most telling lines.
    excerpt: str
    # In words.
    added: int
    removed: int

    @property
    def time(self) -> datetime:
        return time_of(self.name)

    @property
    def is_news(self) -> bool:
        return self.event in ANNOUNCED

    @property
    def is_first(self) -> bool:
        return self.event == "new" or (self.event == "baseline" and not self.number)


class Edit(Struct, frozen=True, array_like=True):
    """One document's part in a change."""

    folder: str
    about: About
    old: Blob | None
    new: Blob | None

    @property
    def verb(self) -> str:
        return "changed" if self.old and self.new else "created" if self.new else "removed"


class Details(Struct, frozen=True, array_like=True):
    """What a change's own page needs besides its item."""

    commit: str
    about: About
    edits: list[Edit]
    # Further documents of a first snapshot or a re-baseline, which are only counted.
    unlisted: int
    has_audit: bool


class PageNews(Struct, frozen=True, array_like=True):
    """A crawled page's change as its section's feed tells it. `position` is that of its edit in `Details`."""

    position: int
    folder: str
    url: str
    title: str
    verb: str
    markup: str


class Round(Struct, frozen=True, array_like=True):
    """One commit of a crawl: the faults that came and went, and the pages that made news."""

    # Empty if the change may not be shown.
    name: str
    # Whether the first crawl had ended, and whether it did so here.
    is_complete: bool
    is_first: bool
    # Whether the faults that came are newly broken, and not just newly known.
    is_news: bool
    came: list[Finding]
    fixed: list[Finding]
    # They went, but are not known to be mended.
    lapsed: list[Finding]
    pages: list[PageNews]


class Entry(Struct, frozen=True):
    item: Item
    details: Details
    feed_markup: str
    # An estimate of the bytes that its diffs take on the site.
    weight: int


class Document(Struct, frozen=True, array_like=True):
    """A page or file as it stands."""

    about: About
    text: Blob
    source: Blob | None
    commit: str
    # The name of the last listed change to it.
    changed: str


class Contents(Struct, array_like=True):
    """A watch's documents by folder, and for each line of its page the number of the change that brought it."""

    documents: dict[str, Document] = field(default_factory=dict)
    origins: list[int] = field(default_factory=list)
    # What may be shown of a crawl's audit, and the name of the last change to it.
    audit: Audit | None = None
    audited: str = ""
    # Hashes of the URLs of crawled pages whose newest version may not be shown.
    hidden: set[str] = field(default_factory=set)


class Card(Struct, array_like=True):
    """The little that every build needs of every watch."""

    title: str = ""
    url: str = ""
    gone: int | None = None
    changes: int = 0
    news: int = 0
    # Pages besides its own.
    crawled: int = 0
    # Rises with every commit, listed or not.
    revision: int = 0
    last_changed: str = ""
    # Changes by week, for the latest weeks.
    activity: dict[int, int] = field(default_factory=dict)
    # Its newest version may not be shown.
    is_sealed: bool = False
    # Set once it has had a private version: whether `private = false` laid that open.
    is_opened: bool | None = None
    # Estimates for the budget: bytes of what always stays, of diffs, and of copies by the bit length of their size.
    fixed_weight: int = 0
    diff_weight: int = 0
    copy_weights: dict[int, int] = field(default_factory=dict)


def has_own_page(folder: str, document: Document) -> bool:
    """A crawl may hold tens of thousands of pages, so those that never made news are only listed."""
    return bool(folder) and (bool(document.changed) or not is_crawled(folder))


def is_crawled(folder: str) -> bool:
    return folder.startswith(f"{PAGES}/")


def title_of(about: About, fallback: str = "") -> str:
    return about.title or about.url or fallback


def week_of(time: datetime) -> int:
    return (time.toordinal() - 1) // 7
