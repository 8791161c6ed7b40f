"""The untracked local store, for files of which git keeps only the hash and size."""

import shutil
from collections.abc import Container
from pathlib import Path
from typing import BinaryIO

from watcher.archive.layout import FILES, join
from watcher.files import untracked_folder

STORE = "large-files"


class Store:
    """One watch's part of it."""

    def __init__(self, root: Path, watch_id: str) -> None:
        self._top = root / STORE
        self._path = self._top / watch_id

    def put(self, folder: str, name: str, file: BinaryIO) -> None:
        untracked_folder(self._top)
        place = self._place(folder)
        place.mkdir(parents=True, exist_ok=True)
        draft = place / ".draft"
        with draft.open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
        draft.replace(place / name)
        for other in set(place.iterdir()) - {place / name}:
            other.unlink()

    def drop(self, folder: str) -> None:
        shutil.rmtree(self._place(folder), ignore_errors=True)

    def prune(self, folders: Container[str]) -> None:
        """Remove what belongs to none of these."""
        for place in self._path.glob(f"{FILES}/*"):
            if (folder := join(FILES, place.name)) not in folders:
                self.drop(folder)

    def _place(self, folder: str) -> Path:
        return self._path / folder
