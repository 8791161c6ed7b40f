"""The files of a changedetection.io backup or data folder, zipped or not."""

import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from watcher.config.importers import loose
from watcher.config.keys import Invalid
from watcher.errors import UsageError

MAX_UNPACKED = 200_000_000
SETTINGS_FILES = ("changedetection.json", "url-watches.json")
_WANTED = (*SETTINGS_FILES, "watch.json", "tag.json", "headers.txt")

# Contents by path. Snapshots, which are most of a backup, are never read.
Files = dict[PurePosixPath, bytes]


def files_in_folder(folder: Path) -> Files:
    paths = sorted([*folder.glob("*"), *folder.glob("*/*")])
    return {PurePosixPath(path.relative_to(folder)): loose.read_bytes(path) for path in paths if _is_wanted(path.name)}


def files_in_zip(path: Path) -> Files:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
            wanted = {name: member for name, member in members.items() if _is_wanted(name.name)}
            if sum(member.file_size for member in wanted.values()) > MAX_UNPACKED:
                raise UsageError(f"The settings in {path.name} unpack to more than {MAX_UNPACKED // 1_000_000} MB.")
            files = {name: _unpack(archive, member) for name, member in sorted(wanted.items())}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UsageError(f"{path.name} is damaged or encrypted. Download the backup again, or unpack it.") from None
    # A backup that was unpacked and zipped again lies in a folder.
    top = next((name.parent for name in files if name.name in SETTINGS_FILES), PurePosixPath())
    return {name.relative_to(top): data for name, data in files.items() if name.is_relative_to(top)}


def json_table(data: bytes) -> dict[str, Any]:
    try:
        return loose.table(json.loads(data))
    except json.JSONDecodeError as error:
        raise Invalid(f"line {error.lineno} is not valid JSON. Mend it, or make a new backup.") from None
    except (ValueError, RecursionError):
        raise Invalid("this is not JSON in UTF-8. Mend it, or make a new backup.") from None


def headers_in(files: Files, name: str) -> dict[str, str]:
    lines = loose.decode(files.get(PurePosixPath(name), b""), name).splitlines()
    pairs = (line.partition(":") for line in lines if ":" in line and not line.lstrip().startswith("#"))
    return {header.strip(): value.strip() for header, _, value in pairs}


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Without a size, a member that lies about its own would be inflated whole.
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _is_wanted(name: str) -> bool:
    return name in _WANTED or (name.startswith("headers-") and name.endswith(".txt"))
