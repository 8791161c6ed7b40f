"""The text between two block boundaries, gathered piece by piece and then written as Markdown."""

from dataclasses import dataclass

from watcher.extract.markdown import IMAGE_START, LINK_END, LINK_START, STRUCK, escape, sentences, tidy


@dataclass(slots=True)
class Span:
    """A link to `target`, or else a struck passage. It may run over several blocks."""

    start: int
    target: str | None
    written: bool = False


class Run:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.link: Span | None = None
        self.struck: Span | None = None
        self._open: list[Span] = []
        self._targets: list[str] = []

    def open(self, target: str | None) -> Span:
        span = Span(len(self.pieces), target)
        self._open.append(span)
        if target:
            self.link = span
        else:
            self.struck = span
        return span

    def close(self, fallback_label: str = "") -> None:
        span = self._open.pop()
        self._mark(span)
        if not span.target:
            self.struck = None
            return
        self.link = None
        if fallback_label and not span.written:
            span.start = len(self.pieces)
            self.pieces.append(f" {fallback_label} ")
            self._mark(span)

    def image(self, description: str, target: str) -> None:
        self.pieces.append(f" {IMAGE_START}{description}{LINK_END} ")
        self._targets.append(target)

    def take(self, *, one_line: bool = False) -> str:
        """Everything so far, one sentence a line unless it must be on one."""
        for span in reversed(self._open):
            self._mark(span)
            span.start = 0
        text = "".join(self.pieces)
        self.pieces.clear()
        if not text or text.isspace():
            return ""
        text = escape(tidy(text))
        if not one_line:
            text = "\n".join(sentences(text))
        if self._targets:
            *labels, rest = text.split(LINK_END)
            text = "".join(f"{label}]({url})" for label, url in zip(labels, self._targets, strict=True)) + rest
            text = text.replace(f"!{LINK_START}", "\\![").replace(LINK_START, "[").replace(IMAGE_START, "![")
            self._targets.clear()
        return text.replace(STRUCK * 2, "").replace(STRUCK, "~~")

    def _mark(self, span: Span) -> None:
        # A link around a whole card goes on its first line only.
        if span.target and span.written:
            return
        raw = "".join(self.pieces[span.start :])
        if not (label := tidy(raw)):
            return
        start, end = (LINK_START, LINK_END) if span.target else (STRUCK, STRUCK)
        # Markdown does not strike from a sign that touches a word, as in was~~$9~~.
        before, after = (" " * (edge.isspace() or not (span.target or edge.isalnum())) for edge in (raw[0], raw[-1]))
        self.pieces[span.start :] = [before + start + label + end + after]
        span.written = True
        if span.target:
            self._targets.append(span.target)
