"""Checks the files that a watch's page links to, and tells the site's changes from those of our patterns."""

import msgspec
from msgspec.structs import replace

from watcher.archive.layout import CONTENT, FILES, documents
from watcher.check.fingerprints import request_fingerprint
from watcher.check.snapshot import Snapshot
from watcher.check.values import Examined, Findings, Job, Tools, Version
from watcher.downloads.batch import examine_all
from watcher.downloads.file import LinkedFile
from watcher.downloads.health import after_downloads, named_failure, warnings_of
from watcher.downloads.links import Link, links_of, matching
from watcher.downloads.memo import Held, Memo, recall
from watcher.downloads.plan import MAX_FILES, assign_folders
from watcher.downloads.store import Store
from watcher.downloads.summary import News, summary_of
from watcher.extract.patterns import PatternTooSlow
from watcher.fetch.replies import Failure, Fetched
from watcher.text import plural


def check_downloads(job: Job, page: Examined, tools: Tools) -> Findings:
    untouched = Findings(memo=job.state.memos.get("download"), unfinished=True)
    try:
        return _Check(job, page, tools).findings() or untouched
    except PatternTooSlow as error:
        return replace(untouched, warnings=(f"no file was checked: {error}. {error.advice}",))


class _Check:
    def __init__(self, job: Job, page: Examined, tools: Tools) -> None:
        self.watch, self.page, self.tools = job.watch, page, tools
        folders = {folder: Snapshot(files, tools.blobs) for folder, files in documents(job.files).items()}
        stored = folders.get("") or Snapshot({}, tools.blobs)
        self.folders = {folder: snapshot for folder, snapshot in folders.items() if folder.startswith(f"{FILES}/")}
        self.memo = recall(job.state.memos.get("download"), stored, self.folders, tools.blobs)
        self.held = {folder: held.link for folder, held in self.memo.files.items()}
        self.store = Store(tools.fetcher.root, self.watch.id) if tools.scratch else None
        self.is_first = CONTENT not in job.files
        self.is_baseline = bool(stored.about and stored.about.request != request_fingerprint(self.watch))
        self.page_hash = page.seen.sha256 if page.seen else ""
        # Then its links are known to be old, though there be no memo and the stored source be older still.
        self.is_as_last_seen = bool(page.seen and job.state.seen and page.seen.digest == job.state.seen.digest)

    def findings(self) -> Findings | None:
        """`None` if the page's links are not to be had."""
        links = self._links()
        if links is None:
            return None
        patterns = matching(links, self.watch.download)
        wanted = assign_folders(patterns, self.held)
        warnings = []
        if len(patterns) > len(wanted):
            warnings.append(f"{len(patterns):,} links match, and only {MAX_FILES} are kept. Narrow `download`.")
        ours = self._ours(wanted, links if self.is_as_last_seen and not self.memo.page else self.memo.links)
        unlinked = self.folders.keys() - wanted.keys()
        for folder in self._unconfirmed(wanted, (wanted.keys() ^ self.folders.keys()) - ours):
            wanted.pop(folder, None)
            unlinked.discard(folder)
        files = [LinkedFile(self.watch, *item, patterns[item[1]], self.tools, self.store) for item in wanted.items()]
        results = examine_all(files, self._examine)
        versions = {folder: examined.versions for folder, examined in results.items() if examined.versions}
        for folder in sorted(unlinked):
            versions[folder] = (Version("removed", "", dict.fromkeys(self.folders[folder].files)),)
        for folder in ours & versions.keys():
            versions[folder] = tuple(replace(version, event="rebaselined") for version in versions[folder])
        failures = {
            folder: named_failure(wanted[folder], examined.reply)
            for folder, examined in results.items()
            if isinstance(examined.reply, Failure)
        }
        streaks, notice = after_downloads(self.watch.id, self.memo.streaks, failures, self.tools.now)
        memo = replace(self._next_memo(links, wanted, results, unlinked, ours), streaks=streaks)
        if self.store:
            self.store.prune(memo.files)
        named = self.held | wanted
        news = [
            News(each[-1].event, named[folder].name or folder, patterns.get(named[folder], ""))
            for folder, each in versions.items()
        ]
        if waiting := len(files) - len(results):
            warnings.append(f"{plural(waiting, 'file')} left for the next run")
        return Findings(
            versions=versions,
            summary=summary_of(news),
            warnings=(*warnings, *warnings_of(failures)),
            notice=notice,
            memo=self.tools.blobs.write(msgspec.json.encode(memo)) if self.watch.download else None,
            unfinished=bool(waiting),
        )

    def _links(self) -> list[Link] | None:
        if not self.watch.download:
            return []
        if self.page_hash and self.page_hash == self.memo.page:
            return self.memo.links
        reply = self.page.reply
        return links_of(reply if isinstance(reply, Fetched) else self.tools.fetcher.page(self.watch))

    def _ours(self, wanted: dict[str, Link], links_before: list[Link]) -> set[str]:
        """The folders that come or go because the watch was edited."""
        if self.is_baseline:
            return wanted.keys() | self.folders.keys()
        arrivals = {folder: link for folder, link in wanted.items() if self.held.get(folder) != link}
        matched_before = matching(arrivals.values(), self.memo.patterns)
        linked_before = {(link.place, link.name) for link in links_before}
        still_matched = matching(self.held.values(), self.watch.download)
        return {
            folder
            for folder, link in arrivals.items()
            if link.url in self.memo.quiet or ((link.place, link.name) in linked_before and link not in matched_before)
        } | {folder for folder, link in self.held.items() if folder not in wanted and link not in still_matched}

    def _unconfirmed(self, wanted: dict[str, Link], moves: set[str]) -> set[str]:
        """Of the folders that come or go, those that a second look at the page does not bear out."""
        # A change in the page's text has been confirmed already.
        if not moves or any(version.event != "rebaselined" for version in self.page.versions):
            return set()
        links = links_of(self.tools.fetcher.page(self.watch))
        if links is None:
            return moves - wanted.keys()
        again = assign_folders(matching(links, self.watch.download), self.held | wanted)
        return {folder for folder in moves if (folder in again) != (folder in wanted)}

    def _examine(self, file: LinkedFile) -> Examined:
        held = self.memo.files.get(file.folder)
        return file.examine(self.folders[file.folder].files if held else {}, held.seen if held else None)

    def _next_memo(
        self, links: list[Link], wanted: dict[str, Link], results: dict[str, Examined], gone: set[str], ours: set[str]
    ) -> Memo:
        files = {folder: held for folder, held in self.memo.files.items() if folder not in gone}
        quiet = []
        for folder, link in wanted.items():
            examined = results.get(folder)
            if examined and not isinstance(examined.reply, Failure):
                files[folder] = Held(link, examined.seen)
                continue
            if examined and folder in files:
                files[folder] = Held(files[folder].link, examined.seen)
            # A link that led nowhere is news once its file appears.
            is_dead = examined and isinstance(examined.reply, Failure) and examined.reply.kind == "gone"
            if (folder in ours and not is_dead) or (self.is_first and not examined):
                quiet.append(link.url)
        return Memo(page=self.page_hash, links=links, patterns=self.watch.download, files=files, quiet=quiet)
