"""Follows one watch through its commits: its documents, its changes as the site tells them, and its blame."""

from watcher.archive.history import BASELINES, Change, History, Versions
from watcher.archive.layout import ABOUT, CONTENT, Blob, join
from watcher.compare.diff import Diff
from watcher.compare.lines import lines_of
from watcher.crawl.findings import AUDIT, Audit, parse_audit
from watcher.publish import budget, digest
from watcher.publish.audit.rounds import page_news, round_of, shown_part
from watcher.publish.records import (
    UNDATED,
    Card,
    Contents,
    Details,
    Document,
    Edit,
    Entry,
    Item,
    Round,
    is_crawled,
    title_of,
    week_of,
)
from watcher.publish.visibility import Visibility
from watcher.text import one_line, short_hash

ACTIVE_WEEKS = 26


class Chronicle:
    def __init__(self, watch_id: str, card: Card, contents: Contents, history: History, visibility: Visibility) -> None:
        self.watch_id, self.card, self.contents = watch_id, card, contents
        self._history, self._visibility = history, visibility
        self.rounds: list[Round] = []

    def add(self, change: Change) -> Entry | None:
        """Take in the next change. It has no entry if it may not be shown."""
        was_sealed, hidden = self.card.is_sealed, set(self.contents.hidden)
        entry = self._follow(change)
        is_audited = AUDIT in change.files or was_sealed or hidden != self.contents.hidden
        if not self.card.is_sealed and (is_audited or self.contents.audit):
            self._follow_audit(change, entry, is_audited)
        return entry

    def _follow(self, change: Change) -> Entry | None:
        self.card.revision += 1
        was_sealed = self.card.is_sealed
        is_withheld = self._visibility.hides_change(self.watch_id, change.name)
        folders = sorted({path.rpartition("/")[0] for path in change.files if path.endswith((ABOUT, CONTENT))})
        is_listed = not (is_withheld or change.event in BASELINES)
        updates = [self._update(change, folder, is_listed) for folder in folders]
        edits = [edit for edit in updates if edit and edit.old != edit.new]
        if edits and not edits[0].folder:
            self._blame(edits[0], UNDATED if is_withheld else self.card.changes)
        page = self.contents.documents.get("")
        if is_withheld or self.card.is_sealed or page is None or (updates and not any(updates)):
            return None
        listed = [edit for edit in edits if is_listed or not edit.folder]
        listed.sort(key=lambda edit: (bool(edit.folder), edit.verb, title_of(edit.about).casefold()))
        details = Details(change.commit, page.about, listed, len(edits) - len(listed), AUDIT in change.files)
        # A commit's subject may speak of a document that is withheld, or of a version that was private.
        is_whole = all(updates) and not was_sealed
        return self._entry(change, details, one_line(change.summary) if is_whole else "")

    def _follow_audit(self, change: Change, entry: Entry | None, is_audited: bool) -> None:
        def is_hidden(url: str) -> bool:
            hidden = contents.hidden
            return self._visibility.hides_url(self.watch_id, url) or (bool(hidden) and short_hash(url) in hidden)

        contents, old = self.contents, self.contents.audit
        if is_audited:
            blob = self._blob(change, AUDIT)
            contents.audit = shown_part(parse_audit(self._history.text(blob)), is_hidden) if blob else None
        if not (old or contents.audit):
            return
        is_shown = not self._visibility.hides_change(self.watch_id, change.name)
        if is_shown and AUDIT in change.files:
            contents.audited = change.name
        pages = page_news(entry.details.edits, self._diff) if entry and change.event == "changed" else []
        if pages or is_audited:
            audits = old or Audit(), contents.audit or Audit()
            self.rounds.append(round_of(change, *audits, is_hidden, is_shown=is_shown, pages=pages))

    def finish(self) -> set[int]:
        """Returns the entries of `withhold` that were used."""
        card, page = self.card, self.contents.documents.get("")
        card.crawled = sum(map(is_crawled, self.contents.documents))
        if page:
            card.title, card.url, card.gone = one_line(page.about.title, 200), page.about.url, page.about.gone
            text = self._history.text(page.text)
            card.fixed_weight, card.copy_weights = budget.watch_weights(card, self.contents, len(text.encode()))
        card.activity = dict(sorted(card.activity.items())[-ACTIVE_WEEKS:])
        return self._visibility.used

    def _update(self, change: Change, folder: str, is_listed: bool) -> Edit | None:
        """`None` if this version of the document may not be shown."""
        documents = self.contents.documents
        known, texts = documents.get(folder), change.files.get(join(folder, CONTENT))
        if texts and not texts.new:
            documents.pop(folder, None)
            return Edit(folder, known.about, known.text, None) if known and not self.card.is_sealed else None
        about = self._history.about(change, folder)
        is_hidden = about is None or self._visibility.hides_version(self.watch_id, folder, about)
        if about and about.private:
            self.card.is_opened = self._visibility.opens(self.watch_id)
        if not folder:
            self.card.is_sealed = is_hidden
        is_hidden = is_hidden or self.card.is_sealed
        was_shown = about is not None and is_crawled(folder) and self._note_visibility(about.url, is_hidden)
        if about is None or is_hidden:
            return None
        # Each look-up among a crawl's many pages is slow, and the site offers none of their sources.
        text = known.text if known and was_shown and not texts else self._blob(change, join(folder, CONTENT))
        if text is None:
            return None
        source = None if is_crawled(folder) else about.source and self._blob(change, join(folder, about.source))
        changed = change.name if is_listed and texts else known.changed if known else ""
        documents[folder] = Document(about, text, source, change.commit, changed)
        return Edit(folder, about, known.text if known else None, text)

    def _note_visibility(self, url: str, is_hidden: bool) -> bool:
        """Returns whether the crawled page's version before this one could be shown."""
        mark, hidden = short_hash(url), self.contents.hidden
        was_shown = mark not in hidden
        (hidden.add if is_hidden else hidden.discard)(mark)
        return was_shown

    def _blob(self, change: Change, path: str) -> Blob | None:
        if versions := change.files.get(path):
            return versions.new
        return self._history.blob_at(change.commit, self.watch_id, path)

    def _blame(self, edit: Edit, number: int) -> None:
        if edit.old:
            self.contents.origins = _traced(self._diff(edit), self.contents.origins, number)
        else:
            self.contents.origins = [number] * len(lines_of(self._history.text(edit.new)))

    def _entry(self, change: Change, details: Details, summary: str) -> Entry:
        card = self.card
        told = digest.describe(change.event, summary, details, self._diff, is_first=not card.changes)
        title = one_line(title_of(details.about, self.watch_id), 200)
        host = one_line(details.about.url.partition("://")[2].partition("/")[0].removeprefix("www."), 60)
        item = Item(self.watch_id, card.changes, change.name, change.event, title, host, *told.for_lists)
        weight = budget.diff_weight(details.edits, self._diff)
        card.changes += 1
        card.news += item.is_news
        card.diff_weight += weight
        if change.event in ("changed", "minor"):
            card.last_changed = change.name
            week = week_of(change.time)
            card.activity[week] = card.activity.get(week, 0) + 1
        return Entry(item, details, told.feed_markup, weight)

    def _diff(self, edit: Edit) -> Diff:
        return self._history.diff(Versions(edit.old, edit.new))


def _traced(diff: Diff, origins: list[int], number: int) -> list[int]:
    """A line keeps its origin when it moves, and when only its numbering or heading level changes."""
    earlier = iter(origins)
    rows = [(row, next(earlier) if row.before else number) for row in diff.rows]
    moved = {row.old: origin for row, origin in rows if row.move and row.before}
    return [
        moved[row.new] if row.move else origin if row.before and row.before.body == row.after.body else number
        for row, origin in rows
        if row.after
    ]
