"""An edit to what many pages share, such as a menu that the extractor took for content, is announced once."""

from collections import Counter
from collections.abc import Mapping

from watcher.archive.blobs import Blobs
from watcher.archive.layout import CONTENT, Blob
from watcher.check.snapshot import Snapshot
from watcher.check.values import Version
from watcher.compare.words import split_marker, words_of

# A line of links alone is shared once it changes on this many pages. Other text must also change on most pages.
PAGES_FOR_A_MENU, PAGES_FOR_TEXT = 3, 5
Edit = tuple[bool, str]


def repeated_edits(
    versions: Mapping[str, tuple[Version, ...]], stored: Mapping[str, Mapping[str, Blob]], blobs: Blobs, visited: int
) -> list[str]:
    """The folders of the changed pages that show nothing which another page's change does not show."""
    changed = sorted(folder for folder, each in versions.items() if each and each[-1].event == "changed")
    if len(changed) < PAGES_FOR_A_MENU:
        return []
    edits: dict[str, set[int]] = {}
    pages: Counter[int] = Counter()
    shared: set[int] = set()
    for folder in changed:
        *earlier, last = versions[folder]
        before = Snapshot(stored[folder], blobs).after(earlier[-1].files if earlier else {})
        lines = _edits(before.text, before.after(last.files).text)
        # Hashes, since a redesign may change every line of every page.
        pages.update(map(hash, lines))
        shared.update(hash(edit) for edit in lines if _is_shared(edit, pages[hash(edit)], visited))
        # With minor edits still to be told, there is more to this page than its last change.
        edits[folder] = set() if before.announced != before.files[CONTENT] else set(map(hash, lines))
    repeats = [folder for folder in changed if folder and edits[folder] and edits[folder] <= shared]
    shown = {edit for folder in edits.keys() - set(repeats) for edit in edits[folder] & shared}
    hidden = []
    for folder in repeats:
        if edits[folder] <= shown:
            hidden.append(folder)
        shown |= edits[folder]
    return hidden


def _edits(old: str, new: str) -> set[Edit]:
    before, after = (Counter(filter(None, text.splitlines())) for text in (old, new))
    return {(False, line) for line in before - after} | {(True, line) for line in after - before}


def _is_shared(edit: Edit, pages: int, visited: int) -> bool:
    if pages >= PAGES_FOR_TEXT and pages > visited / 2:
        return True
    if pages != PAGES_FOR_A_MENU:
        return False
    words = words_of(split_marker(edit[1])[1])
    return any(word.href for word in words) and not any(word.text.isalnum() and not word.href for word in words)
