"""Two readings of a document, one after the other."""

from datetime import datetime
from typing import NamedTuple

from watcher.check.noise import is_noise
from watcher.check.secrets import RedactingReader
from watcher.compare.fetches import Fetches
from watcher.config.model import Watch
from watcher.extract.read import Reader
from watcher.extract.values import Reading


class Version(NamedTuple):
    reader: Reader
    reading: Reading
    fetched: datetime

    @property
    def text(self) -> str:
        return self.reading.text

    def under(self, watch: Watch) -> "Version | None":
        """`None` if these rules cannot read it."""
        return version_of(RedactingReader(self.reader.source, watch), self.fetched)


class Step(NamedTuple):
    old: Version
    new: Version

    @property
    def fetches(self) -> Fetches:
        return self.old.fetched, self.new.fetched

    def is_noise(self) -> bool:
        old, new = self
        return is_noise(new.reader.watch, old.text, new.text, lambda: old.reader, new.reader, self.fetches)

    def under(self, watch: Watch) -> "Step | None":
        old, new = (each.under(watch) for each in self)
        return Step(old, new) if old and new else None

    def set_aside(self) -> "Step":
        """Without its parsed pages, which take much memory."""
        return Step(*(each._replace(reader=RedactingReader(each.reader.source, each.reader.watch)) for each in self))


def version_of(reader: Reader, fetched: datetime) -> Version | None:
    reading = reader.read()
    return Version(reader, reading, fetched) if isinstance(reading, Reading) else None
