"""A watch's own pages: its overview, timeline, blame and documents."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from watcher.archive.layout import Blob
from watcher.compare.diff import Diff
from watcher.publish import urls
from watcher.publish.budget import keeps_copy
from watcher.publish.context import Site
from watcher.publish.folding import MOST_TEXT
from watcher.publish.index import Index
from watcher.publish.output import Page, Part
from watcher.publish.profiles import Profile
from watcher.publish.prose import blocks_of, markup
from watcher.publish.records import Document, Item, has_own_page, is_crawled, title_of
from watcher.publish.rendered import laid_out, rendered
from watcher.publish.tabs import Tab, has_blame, tabs_of

_TIMELINE_SHEET = 40


class Copy(NamedTuple):
    """A document, and what the site holds of it."""

    folder: str
    document: Document
    is_kept: bool
    download: str | None


def parts(index: Index, watch: Profile, copy_bits: int) -> Iterator[Part]:
    card = index.cards[watch.id]
    yield Part(f"watch {watch.id}", (watch, card.revision, copy_bits), partial(_pages, index, watch, copy_bits))
    older = _older_sheets(card.changes)
    for sheet in range(older):
        newer = urls.timeline(watch.id, sheet + 1) if sheet + 1 < older else urls.watch_page(watch.id)
        pages = partial(_timeline_sheet, index, watch, sheet, newer)
        yield Part(f"timeline {watch.id} {sheet}", (watch.title, newer), pages)


def _older_sheets(changes: int) -> int:
    """Sheets are counted from the first change, so a full one never changes. The overview shows what follows them."""
    return max(0, (changes - _TIMELINE_SHEET // 4) // _TIMELINE_SHEET)


def _pages(index: Index, watch: Profile, copy_bits: int) -> Iterator[Page]:
    card, contents = index.cards[watch.id], index.contents(watch.id)
    copies = [_copy(watch, folder, document, copy_bits) for folder, document in sorted(contents.documents.items())]
    page = copies[0] if "" in contents.documents else None
    files = [copy for copy in copies if copy.folder and not is_crawled(copy.folder)]
    tabs, older = tabs_of(watch, card, contents), _older_sheets(card.changes)
    items = index.items(watch.id, range(older * _TIMELINE_SHEET, card.changes))
    yield Page(urls.watch_page(watch.id), _overview, (watch, tabs, page, files, items, older, card.last_changed))
    if page and has_blame(card, contents):
        origins = index.items(watch.id, sorted(set(contents.origins)))
        yield Page(urls.blame(watch.id), _blame, (watch, tabs, page, contents.origins, origins))
    for copy in copies:
        if copy.download:
            yield Page(copy.download, _source, (copy.document.source,))
        if has_own_page(copy.folder, copy.document):
            yield Page(urls.watch_page(watch.id, copy.folder), _document, (watch.id, watch.title, copy))


def _copy(watch: Profile, folder: str, document: Document, copy_bits: int) -> Copy:
    is_kept, about = keeps_copy(document, copy_bits), document.about
    if not (is_kept and document.source and about.source):
        return Copy(folder, document, is_kept, None)
    return Copy(folder, document, is_kept, urls.stored_source(watch.id, folder, about.source, about.media_type))


def _timeline_sheet(index: Index, watch: Profile, sheet: int, newer: str) -> Iterator[Page]:
    items = index.items(watch.id, range(sheet * _TIMELINE_SHEET, (sheet + 1) * _TIMELINE_SHEET))
    yield Page(urls.timeline(watch.id, sheet), _timeline, (watch.id, watch.title, items, sheet, newer))


def _grouped(items: list[Item]) -> list[tuple[bool, list[Item]]]:
    """Newest first, with runs of minor changes and re-baselines set apart to be folded."""
    groups = groupby(reversed(items), key=lambda item: not (item.is_news or item.is_first))
    return [
        (is_quiet, share)
        for is_quiet, group in groups
        for share in ([list(group)] if is_quiet else [[item] for item in group])
    ]


def _timeline(site: Site, path: str, watch_id: str, title: str, items: list[Item], sheet: int, newer: str) -> bytes:
    values = {"groups": _grouped(items), "items": items, "older": sheet, "newer": newer}
    return site.html(path, "timeline.html", watch_id=watch_id, title=title, **values)


def _overview(
    site: Site,
    path: str,
    watch: Profile,
    tabs: list[Tab],
    page: Copy | None,
    files: list[Copy],
    items: list[Item],
    older: int,
    last_changed: str,
) -> bytes:
    text, is_whole = rendered(site.history.text(page.document.text)) if page else ("", True)
    patterns: dict[str, list[Copy]] = {}
    for file in files:
        patterns.setdefault(file.document.about.pattern or "", []).append(file)
    values = {"page": page, "text": text, "is_whole": is_whole, "patterns": sorted(patterns.items()), "older": older}
    return site.html(path, "watch.html", watch=watch, tabs=tabs, groups=_grouped(items), changed=last_changed, **values)


def _blame(
    site: Site, path: str, watch: Profile, tabs: list[Tab], page: Copy, origins: list[int], items: list[Item]
) -> bytes:
    text = site.history.text(page.document.text)
    start = text if len(text) <= MOST_TEXT else text[:MOST_TEXT].rpartition("\n")[0]
    lines = [pair for pair in zip(Diff(start, start).rows, origins, strict=False) if pair[0].kind != "syntax"]
    by_number = {item.number: item for item in items}
    stretches = [
        (by_number.get(origin), markup(blocks_of([row for row, _ in group])))
        for origin, group in groupby(lines, key=lambda pair: pair[1])
    ]
    # Five steps of age, from the oldest change that still shows to the newest.
    ages = {item.number: round(4 * at / max(len(items) - 1, 1)) for at, item in enumerate(items)}
    values = {"stretches": stretches, "ages": ages, "is_whole": start == text}
    return site.html(path, "blame.html", watch=watch, tabs=tabs, page=page, **values)


def _document(site: Site, path: str, watch_id: str, watch_title: str, copy: Copy) -> bytes:
    text, is_whole = laid_out(site.history.text(copy.document.text)) if copy.is_kept else ("", False)
    values = {"title": title_of(copy.document.about, copy.folder), "text": text, "is_whole": is_whole}
    return site.html(path, "document.html", watch_id=watch_id, watch_title=watch_title, page=copy, **values)


def _source(site: Site, path: str, blob: Blob) -> bytes:
    return site.history.repository.blobs.read(blob)
