"""The package's front door: a source and a watch's rules to a reading."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib import import_module
from zlib import crc32

import turbohtml

from watcher.config.model import Watch
from watcher.extract import markdown, phrasing
from watcher.extract.chrome.model import WEIGHTS
from watcher.extract.chrome.places import Places
from watcher.extract.kinds import Content, Kind
from watcher.extract.lines import apply_line_rules
from watcher.extract.page import Page
from watcher.extract.patterns import PatternTooSlow
from watcher.extract.values import Draft, LeftOut, Reading, Refusal, Source, Unreadable
from watcher.text import one_line, short_hash

# Raise this when the same source may give other text, so that archives re-baseline silently.
EXTRACTOR = 11
# After a "<!--" or another "<script", only the parser can tell where a script ends.
_SCRIPT = re.compile(rb"<script\b[^<]*+(?:<(?!/?(?i:script)|!--)[^<]*+)*+</script(?=>)")
_LIBRARIES = ("lxml", "Markdown", "pypdfium2", "python-jsonpath", "regex", "trafilatura")


def rules_fingerprint(watch: Watch) -> str:
    """Changes whenever the same source may be read differently."""
    rules = (watch.content, watch.select, watch.remove, watch.keep_lines, watch.ignore, watch.sort)
    return short_hash(_versions(), repr(rules))


@cache
def _versions() -> str:
    from importlib.metadata import version

    models = (str(crc32(path.read_bytes())) for path in (WEIGHTS, phrasing.WEIGHTS, phrasing.NOTICE_WEIGHTS))
    return " ".join([str(EXTRACTOR), *models, turbohtml.__version__, *map(version, _LIBRARIES)])


class Reader:
    """Reads one source, sharing the work between the cheap test and the full reading."""

    def __init__(self, source: Source, watch: Watch) -> None:
        self.source, self.watch = source, watch
        self._content = Content(source)

    def digest(self) -> str:
        """Cheap. Two sources with the same digest give the same text under the same rules."""
        content = self._content
        if self._is_page:
            return hashlib.sha256(self._page.all_that_is_read()).hexdigest()[:32]
        about = f"{content.media_type} {content.charset} {content.url}\0"
        return hashlib.sha256(about.encode(errors="replace") + content.body).hexdigest()[:32]

    @cached_property
    def digest_around_scripts(self) -> str:
        """Cheaper still, since nothing is parsed. One to compare it with must come from `trusted_around_scripts`."""
        source, watch = self.source, self.watch
        if not self._is_page or watch.select or watch.remove:
            return ""
        around, count = _SCRIPT.subn(b"<script></script", source.body)
        about = f"{source.content_type} {source.url}\0".encode(errors="replace")
        return f"{count}:{hashlib.sha256(about + around).hexdigest()[:24]}" if count == around.count(b"<script") else ""

    def trusted_around_scripts(self) -> str:
        """Nothing unless the parser finds the same scripts, which one inside a comment or an attribute is not."""
        digest = self.digest_around_scripts
        return digest if digest and digest.startswith(f"{self._page.script_count}:") else ""

    def read(self, *, explain: bool = False) -> Reading | Unreadable:
        content = self._content
        try:
            draft = self._draft()
            text, dropped = apply_line_rules(markdown.document(draft.blocks), self.watch)
        except Refusal as refusal:
            return refusal.unreadable
        except PatternTooSlow as error:
            return Unreadable(str(error), error.advice)
        except RecursionError:
            return Unreadable("the document is nested too deeply", 'Set content = "source" to watch it as text.')
        parts = [*draft.left_out, *dropped] if explain else []
        return Reading(
            text=text,
            title=one_line(draft.title, 200),
            media_type=content.media_type,
            source=self._page.stored if self._is_page else content.body,
            source_type="text/html; charset=utf-8" if self._is_page else self.source.content_type,
            extension=content.extension,
            empty_but_for=draft.empty_but_for,
            left_out=tuple(LeftOut(part.reason, one_line(part.text)) for part in parts if part.text.strip()),
        )

    @property
    def kind(self) -> Kind:
        return self._content.kind

    @property
    def leaves_chrome_out(self) -> bool:
        return self._is_page and not self.watch.select and self.watch.content in ("auto", "article")

    def may_hold_any(self, lines: Iterable[set[str]]) -> bool:
        """Cheap, for a page that leaves chrome out: whether all the words of one of these are anywhere on it."""
        text = self._page.unspaced_text()
        return any(all(each.replace(" ", "") in text for each in words) for words in lines)

    def text_with_chrome(self) -> str:
        """For a page that leaves chrome out: the text before that is done."""
        return self._text_of(self._page.whole)

    def text_with_cards_sorted(self) -> str:
        """For a page that leaves chrome out."""
        return self._text_of(lambda: self._page.draft(cards_sorted=True).blocks)

    def places(self) -> Places | None:
        """For a page that leaves chrome out: where each line of its text stands."""
        if self._page.places is None:
            self.read()
        return self._page.places

    def mentions(self, name: str) -> bool:
        """For a page: whether this is anywhere in its markup."""
        return name.encode(errors="replace") in self._page.stored

    def _text_of(self, blocks: Callable[[], list[str]]) -> str:
        try:
            return apply_line_rules(markdown.document(blocks()), self.watch)[0]
        except (Refusal, PatternTooSlow, RecursionError):
            return ""

    @property
    def _is_page(self) -> bool:
        watch = self.watch
        return self._content.kind == "html" and bool(watch.content != "source" or watch.select or watch.remove)

    @cached_property
    def _page(self) -> Page:
        return Page(self._content, self.watch)

    def _draft(self) -> Draft:
        content, watch = self._content, self.watch
        if not content.body.strip():
            raise Refusal("the output is empty" if watch.command else "the page is empty")
        if self._is_page:
            return self._page.draft()
        has_selectors = bool(watch.select or watch.remove)
        if has_selectors and content.kind not in ("json", "xml", "markdown"):
            cause = f"select and remove do not apply to {content.media_type}"
            raise Refusal(cause, "Use keep_lines or ignore, which apply to every kind of document.")
        if watch.content == "source" and not has_selectors and content.kind not in ("pdf", "file"):
            draft = Draft([markdown.fenced(content.text)])
        else:
            # Each kind has a module, which is loaded with its libraries when it is first needed.
            draft = import_module(f"watcher.extract.formats.{content.kind}").read(content, watch)
        if not any(draft.blocks) and not watch.select:
            raise Refusal("the document is empty")
        return draft
