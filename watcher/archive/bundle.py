"""Carries objects from one clone to another, without any commit."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from watcher.archive.layout import Blob
from watcher.archive.repository import Repository


def pack(repository: Repository, blobs: Collection[Blob]) -> bytes:
    with tempfile.TemporaryDirectory(dir=repository.scratch) as folder:
        name = repository.git("pack-objects", "--quiet", "--window=0", f"{folder}/objects", feed=_listed(blobs))
        return Path(folder, f"objects-{name}.pack").read_bytes()


def unpack(repository: Repository, objects: bytes) -> None:
    """Raises `GitError` if the pack is damaged."""
    repository.git("index-pack", "--stdin", "--strict", feed=objects, writes=True)


def has_all(repository: Repository, blobs: Collection[Blob]) -> bool:
    return set(repository.git("cat-file", "--batch-check=%(objecttype)", feed=_listed(blobs)).split()) <= {"blob"}


def _listed(blobs: Collection[Blob]) -> bytes:
    return "".join(f"{blob}\n" for blob in sorted(blobs)).encode()
