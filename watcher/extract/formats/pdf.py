"""The text of a PDF."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]

from watcher.config.model import Watch
from watcher.extract.formats.file import described
from watcher.extract.formats.pagination import without_running_lines
from watcher.extract.formats.text import flowing_blocks, text_blocks
from watcher.extract.kinds import Content
from watcher.extract.values import Draft, Refusal
from watcher.text import plural

MAX_PAGES = 5000
_MOST_NOTES = 1000
# A scanned page may have a little text all the same, such as the scanner's name.
_MOST_OF_A_STAMP = 100
_SCAN = "A scanned page, whose picture has the digest {}."
# What the library puts where a word was hyphenated at the end of a line.
_HYPHEN_MARKS = str.maketrans("", "", "\x02\ufffe")


class _Page(NamedTuple):
    text: str
    notes: list[str]
    # The digest of its picture, if it is a scan.
    scan: str


def read(content: Content, watch: Watch) -> Draft:
    try:
        with closing(pypdfium2.PdfDocument(content.body)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Refusal(f"the PDF has more than {MAX_PAGES:,} pages")
            pages = [_read_page(pdf, number) for number in range(len(pdf))]
            title = pdf.get_metadata_value("Title")
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            return Draft(described("A PDF that needs a password, so there is no text to compare.", content.body))
        raise Refusal("the PDF is damaged or cut off", "Check that it opens in a PDF viewer.") from None
    if not any(page.text.strip() or page.notes for page in pages):
        scanned = f"A PDF of {plural(len(pages), 'page')} with no text, as when it is scanned."
        return Draft(described(scanned, content.body), title)
    running, texts = without_running_lines([page.text for page in pages])
    blocks = text_blocks("\n".join(running), unwrap=False)
    flow: list[str] = []
    for text, page in zip(texts, pages, strict=True):
        flow.append(text)
        if page.notes or page.scan:
            blocks += [
                *flowing_blocks(flow),
                *text_blocks("\n\n".join(page.notes)),
                page.scan and _SCAN.format(page.scan),
            ]
            flow = []
    return Draft([*blocks, *flowing_blocks(flow)], title)


def _read_page(pdf: pypdfium2.PdfDocument, number: int) -> _Page:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
        words = str(text.get_text_range()).translate(_HYPHEN_MARKS)
        scan = _scan_digest(page) if len(words) < _MOST_OF_A_STAMP else ""
        return _Page(words, [note for note in _notes(page) if note.strip()], scan)


def _notes(page: pypdfium2.PdfPage) -> Iterator[str]:
    """What was typed onto the page, or into its form."""
    raw = pypdfium2.raw
    for number in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_NOTES)):
        note = raw.FPDFPage_GetAnnot(page, number)
        key = {raw.FPDF_ANNOT_WIDGET: b"V", raw.FPDF_ANNOT_LINK: b""}.get(raw.FPDFAnnot_GetSubtype(note), b"Contents")
        size = raw.FPDFAnnot_GetStringValue(note, key, None, 0)
        buffer = (raw.FPDF_WCHAR * (size // 2))()
        raw.FPDFAnnot_GetStringValue(note, key, buffer, size)
        raw.FPDFPage_CloseAnnot(note)
        yield bytes(buffer)[:-2].decode("utf-16-le", errors="replace")


def _scan_digest(page: pypdfium2.PdfPage) -> str:
    """Of the pictures that fill much of the page, or "" if none does."""
    width, height = page.get_size()
    scans = []
    for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE], max_depth=3):
        left, bottom, right, top = picture.get_bounds()
        if (right - left) * (top - bottom) > width * height / 4:
            scans.append(bytes(picture.get_data()))
    return hashlib.sha256(b"".join(scans)).hexdigest()[:16] if scans else ""
