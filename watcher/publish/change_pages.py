"""A page for each change."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from html import escape

from markupsafe import Markup
from msgspec.structs import replace

from watcher.archive.history import Versions
from watcher.publish import urls
from watcher.publish.context import Site
from watcher.publish.digest import counted
from watcher.publish.folding import MOST_TEXT, folded
from watcher.publish.index import Index
from watcher.publish.output import Page, Part, fingerprint
from watcher.publish.profiles import Profile
from watcher.publish.records import Details, Edit, Item
from watcher.publish.rendered import laid_out

_CHANGES_IN_A_PART = 20
_DOCUMENTS_ON_A_SHEET = 200
# Characters of a further document that a change page shows: of its diff, and of its text when it comes or goes.
_FURTHER_DIFF, _FURTHER_TEXT = 100_000, 1_500
_BODY = re.compile(r"<!--(\w{20})-->(.*)<!--/\1-->", re.DOTALL)


def parts(index: Index, watch: Profile, dropped_diffs: int) -> Iterator[Part]:
    count = index.cards[watch.id].changes
    for start in range(0, count, _CHANGES_IN_A_PART):
        # The change after its last one counts too, since that one links to it.
        reach = min(count - start, _CHANGES_IN_A_PART + 1)
        key = watch.own_title, bool(watch.crawl), reach, min(max(dropped_diffs - start, 0), _CHANGES_IN_A_PART)
        yield Part(f"changes {watch.id} {start}", key, partial(_pages, index, watch, start, dropped_diffs))


def sheet_of(position: int) -> int:
    """The sheet of a change's page that shows one of its edits."""
    return position // _DOCUMENTS_ON_A_SHEET


def _pages(index: Index, watch: Profile, start: int, dropped_diffs: int) -> Iterator[Page]:
    numbers = range(start, start + _CHANGES_IN_A_PART)
    items = {item.number: item for item in index.items(watch.id, range(start - 1, numbers.stop + 1))}
    for number, details in zip(numbers, index.details(watch.id, numbers), strict=False):
        item, edits = items[number], details.edits
        neighbours = items.get(number - 1), items.get(number + 1)
        starts = range(0, len(edits) or 1, _DOCUMENTS_ON_A_SHEET)
        audit = urls.audit(watch.id) if watch.crawl and details.has_audit else ""
        totals = counted([edit for edit in edits if edit.folder])
        for sheet, first in enumerate(starts):
            share = replace(details, edits=edits[first : first + _DOCUMENTS_ON_A_SHEET])
            values = watch.own_title or item.title, item, share, neighbours, (sheet, len(starts)), totals
            yield Page(urls.change_page(item, sheet), _change_page, (*values, number >= dropped_diffs, audit))


def _change_page(
    site: Site,
    path: str,
    title: str,
    item: Item,
    details: Details,
    neighbours: tuple[Item | None, Item | None],
    sheets: tuple[int, int],
    totals: str,
    has_diffs: bool,
    audit: str,
) -> bytes:
    key = fingerprint((site.code, site.repository, details, has_diffs))
    body = _earlier_body(site, path, key)
    if body is None:
        shown = [(edit, *(_shown(site, edit) if has_diffs else (None, False))) for edit in details.edits]
        body = site.html(path, "edits.html", item=item, details=details, shown=shown).decode()
    values = {"title": title, "item": item, "details": details, "totals": totals, "has_diffs": has_diffs}
    body = Markup(f"<!--{key}-->{body}<!--/{key}-->")
    return site.html(path, "change.html", body=body, audit=audit, neighbours=neighbours, sheets=sheets, **values)


def _earlier_body(site: Site, path: str, key: str) -> str | None:
    """A page gains its link to the next change long after a shallow clone has lost the texts of its diff."""
    with suppress(OSError, UnicodeError):
        if (found := _BODY.search((site.folder / path).read_bytes().decode())) and found[1] == key:
            return found[2]
    return None


def _shown(site: Site, edit: Edit) -> tuple[str, bool]:
    """The markup of an edit, and whether that is all of it."""
    if not (edit.old and edit.new):
        return laid_out(site.history.text(edit.new or edit.old), _FURTHER_TEXT if edit.folder else MOST_TEXT)
    diff = site.history.diff(Versions(edit.old, edit.new))
    if not diff.changes:
        return "", True
    markup, left_out = folded(
        diff, escape(urls.document_anchor(edit.folder)), _FURTHER_DIFF if edit.folder else MOST_TEXT
    )
    return markup, not left_out
