"""A document's stored files: reading them, and writing their next version."""

from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from watcher.archive.blobs import Blobs, MissingBlob
from watcher.archive.layout import ABOUT, CONTENT, About, Blob, decode_about, encode_about
from watcher.check.reading import stored_reader
from watcher.config.model import Watch
from watcher.extract.read import Reader
from watcher.extract.values import Reading


class Snapshot:
    def __init__(self, files: Mapping[str, Blob], blobs: Blobs) -> None:
        self.files, self.blobs = files, blobs

    @cached_property
    def about(self) -> About | None:
        return decode_about(self.blobs.read(self.files[ABOUT])) if ABOUT in self.files else None

    @cached_property
    def text(self) -> str:
        return self.blobs.read(self.files[CONTENT]).decode(errors="replace")

    @property
    def announced(self) -> Blob:
        """The text as its recipients last heard of it."""
        return (self.about and self.about.announced) or self.files[CONTENT]

    def announced_text(self) -> str:
        try:
            return self.blobs.read(self.announced).decode(errors="replace")
        except MissingBlob:  # A shallow clone whose run state is lost. When in doubt, announce.
            return ""

    @property
    def _source_blob(self) -> Blob | None:
        return self.files.get(self.about.source or "") if self.about else None

    def source(self) -> bytes | None:
        return self.blobs.read(blob) if (blob := self._source_blob) else None

    def reader(self, watch: Watch) -> Reader | None:
        return stored_reader(self.blobs, self.about, self._source_blob, watch)

    def files_for(self, reading: Reading, about: About) -> dict[str, Blob | None]:
        """Write a reading, and return what must change in the document's folder."""
        write, name = self.blobs.write, f"source.{reading.extension}" if reading.source else None
        about = replace(about, source=name, source_type=reading.source_type)
        files: dict[str, Blob | None] = {old: None for old in self.files if old.startswith("source.")}
        files |= {name: write(reading.source)} if name else {}
        return files | {CONTENT: write(reading.text.encode()), ABOUT: write(encode_about(about))}

    def after(self, files: Mapping[str, Blob | None]) -> "Snapshot":
        return Snapshot({name: blob for name, blob in {**self.files, **files}.items() if blob}, self.blobs)
