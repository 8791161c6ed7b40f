"""Tells from a path's contents which tool wrote it."""

import re
from pathlib import Path, PurePosixPath

from watcher.config.importers import loose
from watcher.config.importers.backup import SETTINGS_FILES, files_in_folder, files_in_zip
from watcher.config.importers.changedetection import read_backup
from watcher.config.importers.drafts import Found
from watcher.config.importers.opml import read_opml
from watcher.config.importers.url_list import read_url_list
from watcher.config.importers.urlwatch import JOB_KEY, read_jobs
from watcher.config.importers.wwwdiff import read_wwwdiff, watch_folders
from watcher.errors import UsageError

_JOB_FILES = ("jobs.yaml", "urls.yaml", "urls.txt")
_FORMATS = "a urlwatch or webchanges job file, a changedetection.io backup, a wwwdiff folder, OPML or a list of URLs"


def read_path(path: Path) -> Found:
    found = _read_folder(path) if path.is_dir() else _read_file(path)
    if not found or not found.drafts:
        raise UsageError(f"There is nothing to import in {path}. Name {_FORMATS}.")
    return found


def _read_folder(folder: Path) -> Found | None:
    files = files_in_folder(folder)
    if any(path.name in (*SETTINGS_FILES, "watch.json") for path in files):
        return read_backup(files)
    if folders := watch_folders(folder):
        return read_wwwdiff(folders)
    return next((_read_file(folder / name) for name in _JOB_FILES if (folder / name).is_file()), None)


def _read_file(path: Path) -> Found | None:
    if path.name in SETTINGS_FILES:
        return read_backup(files_in_folder(path.parent))
    # A backup is mostly snapshots, so it may be of any size. A pipe can be read only once.
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) == b"PK\x03\x04":
                return read_backup(files_in_zip(path))
    data = loose.read_bytes(path)
    # XML names its own encoding.
    if re.search(rb"(?i)<opml\b", data[:4096].replace(b"\0", b"")):
        return read_opml(data, path.name)
    text = loose.decode(data, path.name)
    if re.match(r'\s*\{\s*"', text) and re.search(r'"(watching|uuid)"\s*:', text):
        return read_backup({PurePosixPath("url-watches.json" if '"watching"' in text else "watch.json"): data})
    if re.search(r"^(report|job_defaults):", text, re.MULTILINE):
        raise UsageError(f"{path.name} holds settings, not jobs. Name the urls.yaml or jobs.yaml beside it.")
    if JOB_KEY.search(text):
        return read_jobs(path, text)
    if re.search(r"\0|\A\s*(<[!?]|<\w+[\s>]|\{)|^\[\[watch\]\]", text, re.MULTILINE):
        return None
    return read_url_list(text, path.name)
