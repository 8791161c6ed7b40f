"""What goes into reading a document, and what comes out."""

from msgspec import Struct


class Source(Struct, frozen=True):
    body: bytes
    url: str
    content_type: str = ""


class LeftOut(Struct, frozen=True):
    """A part of a page that is not kept, for `preview`."""

    reason: str
    text: str


class Reading(Struct, frozen=True, kw_only=True):
    """A document as Markdown, and the source to store. Reading that source again gives the same text."""

    text: str
    title: str
    media_type: str
    source: bytes
    source_type: str
    extension: str
    # What the text is made of if the page has no content, such as "its menus".
    empty_but_for: str = ""
    # Filled only when asked for.
    left_out: tuple[LeftOut, ...] = ()


class Unreadable(Struct, frozen=True):
    cause: str
    advice: str = ""
    # The page is an empty shell that its scripts fill in.
    needs_browser: bool = False


class Refusal(Exception):
    """Carries an `Unreadable` up to the reader. It never leaves this package."""

    def __init__(self, cause: str, advice: str = "", *, needs_browser: bool = False) -> None:
        super().__init__(cause)
        self.unreadable = Unreadable(cause, advice, needs_browser)


class Draft(Struct, frozen=True):
    """What each kind of document is read into, before the rules on lines apply."""

    blocks: list[str]
    title: str = ""
    left_out: list[LeftOut] = []
    empty_but_for: str = ""
