"""What a crawl remembers between runs."""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from watcher.archive.state import Seen
from watcher.crawl.findings import What
from watcher.fetch.replies import Validators

Stored = TypeVar("Stored")


class Link(Struct, frozen=True, array_like=True, gc=False):
    # Folded, and without the fragment.
    url: str
    what: What
    text: str
    fragment: str = ""
    # The URL before folding, if that differs. It may hold a signature that the server needs.
    written: str = ""
    is_valid: bool = True

    @property
    def target(self) -> str:
        """What is checked for it: all addresses at one domain share a check."""
        return f"mailto:@{self.url.rpartition('@')[2]}" if self.what == "mail" else self.url


class Survey(Struct, frozen=True, array_like=True, gc=False):
    """What the audit needs of a page, besides its links."""

    # Of the bytes, and of what was looked for in them.
    sha256: str
    rules: str
    final_url: str
    # Pages that share one of these are the same page.
    identities: tuple[str, ...]
    # Each between line breaks. A set for each page would take several times the memory.
    anchors: str
    markup_errors: tuple[tuple[str, str], ...]
    missing: tuple[str, ...]


class Page(Struct, omit_defaults=True, gc=False):
    # Within the watch's folder. The start page's is "".
    folder: str
    depth: int = 0
    seen: Seen | None = None
    survey: Survey | None = None
    # Places in `Memo.links`, packed.
    links: bytes = b""
    # Why its text could not be read.
    unreadable: str = ""

    @property
    def link_numbers(self) -> Sequence[int]:
        return array("I", self.links)


class Target(Struct, frozen=True, omit_defaults=True, gc=False):
    """What came of asking for a URL. A `silent` one counts as broken if it is silent the next time too."""

    state: Literal["ok", "gone", "broken", "silent", "unsure", "skipped"] = "ok"
    cause: str = ""
    # Its host gave no reply at all, which is also how every host looks from a machine that is offline.
    unreached: bool = False
    moved_to: str = ""
    # The page that it redirects to or is the same as, whose own entry says the rest.
    leads_to: str = ""
    is_html: bool = False
    # For HTML that is no page of the crawl: all its anchors, or the ones that were looked for in vain.
    anchors: str | None = None
    lacks: tuple[str, ...] | None = None
    # Scripts may add anchors.
    has_scripts: bool = False
    validators: Validators | None = None


class Round(Struct, kw_only=True):
    """One crawl or recheck, which may take several runs."""

    # What it was started for. A round for other settings starts again.
    purpose: str
    targets: dict[str, Target] = field(default_factory=dict)
    sitemaps: list[str] | None = None
    sitemaps_read: int = 0
    in_sitemaps: list[str] = field(default_factory=list)


class Memo(Struct, kw_only=True, dict=True):
    pages: dict[str, Page] = field(default_factory=dict)
    # Each distinct link once, since most are in a menu that all pages share.
    links: list[Link] = field(default_factory=list)
    folder: str = ""
    round: Round | None = None
    recheck: Round | None = None
    # As of the last full crawl.
    targets: dict[str, Target] = field(default_factory=dict)
    reach: str = ""
    required: tuple[str, ...] | None = None
    # Pages that seemed gone along with most of the site.
    doubted: set[str] = field(default_factory=set)
    # Since the audit was last written: the pages that the site changed, and those that our rules added or dropped.
    edited: set[str] = field(default_factory=set)
    rescoped: set[str] = field(default_factory=set)

    def links_in(self, pages: Iterable[Page]) -> list[Link]:
        """Each once."""
        return [self.links[number] for number in _numbers_in(pages)]

    def packed(self, links: Iterable[Link]) -> bytes:
        numbers = array("I")
        for link in links:
            numbers.append(self._numbers.setdefault(link, len(self.links)))
            if numbers[-1] == len(self.links):
                self.links.append(link)
        return numbers.tobytes()

    def compacted(self) -> "Memo":
        """Without the links that no page has any more, once there are enough of them to matter."""
        used = _numbers_in(self.pages.values())
        if len(used) > 0.9 * len(self.links):
            return self
        moved = {old: new for new, old in enumerate(used)}
        for page in self.pages.values():
            page.links = array("I", map(moved.__getitem__, page.link_numbers)).tobytes()
        return replace(self, links=[self.links[number] for number in used])

    @cached_property
    def _numbers(self) -> dict[Link, int]:
        return {link: number for number, link in enumerate(self.links)}


def _numbers_in(pages: Iterable[Page]) -> list[int]:
    numbers: set[int] = set()
    for page in pages:
        numbers.update(page.link_numbers)
    return sorted(numbers)


def encode(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value, order="deterministic"), 1)


def decode(data: bytes, kind: type[Stored]) -> Stored | None:
    """`None` if it is damaged. Nothing in it is more than a crawl can find out again."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(data), type=kind)
    except (zlib.error, msgspec.DecodeError):
        return None
