"""A document that is suddenly gone or incomplete, although its server says that all is well."""

from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from watcher.check.reading import failure_of, reader_of
from watcher.check.snapshot import Snapshot
from watcher.check.stand_ins import stand_in
from watcher.compare.verdict import lines_of_one_only
from watcher.config.model import Watch
from watcher.extract.values import Reading
from watcher.fetch.replies import Failure, Fetched

# A page that keeps less than this share of its text, and loses at least this many characters, may be half loaded.
_SUSPICIOUS_SHARE, _SUSPICIOUS_LOSS = 0.4, 200
_SHRUNK, _CUT_OFF, _NOW_A_PAGE = (
    Failure("unreadable", cause, "It is announced if the next check agrees.")
    for cause in (
        "most of its text is suddenly missing",
        "the page stops before its end",
        "a web page came in its place",
    )
)


class _Texts(NamedTuple):
    old: str
    new: Reading


class Loss:
    def __init__(self, watch: Watch, snapshot: Snapshot, reply: Fetched, reading: Reading) -> None:
        self._watch, self._snapshot, self._reply, self._reading = watch, snapshot, reply, reading

    def notice(self) -> Failure | None:
        """If a passing notice has taken the document's place."""
        watch, about = self._watch, self._snapshot.about
        if watch.content not in ("auto", "article") or watch.command or not (about and self._whole):
            return None
        notice = stand_in(self._whole.old, about.title, about.media_type, self._whole.new, is_private=watch.is_private)
        return failure_of(notice) if notice else None

    def reason_to_hold(self, *, lost_its_end: bool) -> Failure | None:
        old, new = self._snapshot.text, self._reading.text
        about, is_a_page = self._snapshot.about, self._reading.media_type == "text/html"
        if is_a_page and lost_its_end and len(new) < len(old):
            return _CUT_OFF
        if is_a_page and about and about.media_type != "text/html" and not self._watch.command:
            return _NOW_A_PAGE
        # With `keep_lines`, lines that vanish are the very news that is waited for, if the rest is still there.
        if self._watch.keep_lines:
            return _SHRUNK if self._whole and has_shrunk(self._whole.old, self._whole.new.text) else None
        return _SHRUNK if has_shrunk(old, new) else None

    @cached_property
    def _whole(self) -> _Texts | None:
        """Before rules pick from them, since a few lines cannot show what has become of the rest."""
        watch, old, new = self._watch, self._snapshot.text, self._reading
        if not (watch.select or watch.keep_lines):
            return _Texts(old, new)
        # A notice that `keep_lines` matches is what the watch looks out for.
        is_awaited = watch.keep_lines and any(lines_of_one_only(old, new.text)[1])
        if old == new.text or is_awaited or watch.command or (watch.select and new.media_type != "text/html"):
            return None
        unpicked = replace(watch, select=(), keep_lines=())
        earlier = self._snapshot.reader(unpicked)
        was, now = earlier and earlier.read(), reader_of(self._reply, unpicked).read()
        return _Texts(was.text, now) if isinstance(was, Reading) and isinstance(now, Reading) else None


def has_shrunk(old: str, new: str) -> bool:
    return len(new) < len(old) * _SUSPICIOUS_SHARE and len(old) - len(new) >= _SUSPICIOUS_LOSS
