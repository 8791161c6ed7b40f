"""Secrets that a search of a reply's bytes misses: compressed, in another encoding, or split by markup."""

from msgspec.structs import replace

from watcher.config.model import Watch
from watcher.extract.read import Reader
from watcher.extract.values import Reading, Source, Unreadable
from watcher.fetch.redaction import Redactor
from watcher.fetch.secrets import redactor_for


class RedactingReader(Reader):
    """Its readings hold no secret, and have an empty `source` where that would."""

    def read(self, *, explain: bool = False) -> Reading | Unreadable:
        reading = super().read(explain=explain)
        if not (redactor := redactor_for(self.watch)):
            return reading
        hide = redactor.prose
        if isinstance(reading, Unreadable):
            return replace(reading, cause=hide(reading.cause))
        left_out = tuple(replace(part, text=hide(part.text)) for part in reading.left_out)
        hidden = replace(reading, text=hide(reading.text), title=hide(reading.title), left_out=left_out)
        stored = Source(reading.source, self.source.url, reading.source_type)
        return replace(hidden, source=b"") if hidden != reading or holds_secret(stored, redactor) else hidden


def holds_secret(source: Source, redactor: Redactor) -> bool:
    """Anywhere, whatever a watch's rules keep of it."""
    if not redactor:
        return False
    from watcher.check.containers import Unopened, members

    def is_in(data: bytes) -> bool:
        # Without its zeros, UTF-16 reads as ASCII.
        return redactor.data(narrow := data.replace(b"\0", b"")) != narrow

    try:
        if is_in(source.body) or any(is_in(name) or is_in(content) for name, content in members(source.body)):
            return True
    except Unopened:
        if b"${WATCH_" in source.body:  # It was hiding a secret that damaged it.
            return True
    whole = Reader(source, Watch(content="page")).read()
    if not isinstance(whole, Reading):
        return False
    return is_in(whole.source) or any(redactor.prose(text) != text for text in (whole.text, whole.title))
