"""Keeps the site under `site_budget_mb`: first the largest copies link to git, and then the oldest diffs.

Sizes are estimated from the history and never read from the disk, so that every build of it decides alike.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from watcher.compare.diff import Diff
from watcher.publish.folding import FOLDED_TEXT, MOST_TEXT
from watcher.publish.index import Index
from watcher.publish.records import Card, Contents, Document, Edit, has_own_page

_SHARED_FILES = 400_000
_PAGE_FRAME = 4_000
# A change without its diff: its page, and its lines in lists and in the index.
_CHANGE = 9_000
_FEED_ENTRY, _FEED_ENTRIES = 3_000, 20
_LISTED_DOCUMENT, _FINDING = 900, 450
_MARKUP_SHARE, _MARKUP_OF_A_ROW = 1.5, 50
_DIFFS_WEIGHED = 8
_NO_LIMIT = 64


class Allowance(NamedTuple):
    # The longest size, in bits, of a copy that stays.
    copy_bits: int
    # How many of each watch's first changes lose their diffs.
    dropped_diffs: dict[str, int]


def allowance(index: Index, megabytes: int) -> Allowance:
    cards = index.cards.values()
    spare = megabytes * 10**6 - _SHARED_FILES - sum(card.fixed_weight + card.diff_weight for card in cards)
    dropped = Counter[str]()
    if spare < 0:
        for watch_id, weight in index.diff_weights():
            if spare >= 0:
                break
            spare += weight
            dropped[watch_id] += 1
        return Allowance(-1, dropped)
    copies = Counter[int]()
    for card in cards:
        for bits, weight in card.copy_weights.items():
            copies[bits] += weight
    for bits in sorted(copies):
        spare -= copies[bits]
        if spare < 0:
            return Allowance(bits - 1, dropped)
    return Allowance(_NO_LIMIT, dropped)


def keeps_copy(document: Document, copy_bits: int) -> bool:
    return document.about.size.bit_length() <= copy_bits


def watch_weights(card: Card, contents: Contents, text_size: int) -> tuple[int, dict[int, int]]:
    """The bytes that always stay, and those of its copies by the bit length of their size."""
    text_and_blame = int((1 + (card.changes > 1)) * (_PAGE_FRAME + _MARKUP_SHARE * min(text_size, MOST_TEXT)))
    fixed = text_and_blame + card.changes * _CHANGE + min(card.news, _FEED_ENTRIES) * _FEED_ENTRY
    fixed += _FINDING * len(contents.audit.findings) if contents.audit else 0
    copies = Counter[int]()
    for folder, document in contents.documents.items():
        size, has_page = document.about.size, has_own_page(folder, document)
        fixed += _LISTED_DOCUMENT + _PAGE_FRAME * has_page
        has_source = document.source is not None
        copies[size.bit_length()] += size * has_source + min(size, MOST_TEXT) * has_page
    return fixed, dict(copies)


def diff_weight(edits: list[Edit], diff_of: Callable[[Edit], Diff]) -> int:
    """The first few documents stand for the others."""
    weights = [_weight(diff_of(edit)) for edit in edits[:_DIFFS_WEIGHED]]
    return int(sum(weights) / len(weights) * len(edits)) if edits else 0


def _weight(diff: Diff) -> float:
    if not (diff.old and diff.new):
        return _MARKUP_SHARE * min(len((diff.old or diff.new).encode()), MOST_TEXT)
    changed = sum(len(f"{row.old or ''}{row.new or ''}".encode()) + _MARKUP_OF_A_ROW for row in diff.changes)
    return _MARKUP_SHARE * (min(changed, 2 * MOST_TEXT) + min(len(diff.new.encode()), FOLDED_TEXT))
