"""The text of a PDF."""

from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]

from watcher.config.model import Watch
from watcher.extract.formats.file import described
from watcher.extract.formats.text import text_blocks
from watcher.extract.kinds import Content
from watcher.extract.values import Draft, Refusal
from watcher.text import plural

MAX_PAGES = 5000
# What the library puts where a word was hyphenated at the end of a line.
_HYPHEN_MARKS = str.maketrans("", "", "\x02\ufffe")


def read(content: Content, watch: Watch) -> Draft:
    try:
        with closing(pypdfium2.PdfDocument(content.body)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Refusal(f"the PDF has more than {MAX_PAGES:,} pages")
            pages = [_text_of(pdf, number) for number in range(len(pdf))]
            title = pdf.get_metadata_value("Title")
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            return Draft(described("A PDF that needs a password, so there is no text to compare.", content.body))
        raise Refusal("the PDF is damaged or cut off", "Check that it opens in a PDF viewer.") from None
    blocks = [block for page in pages for block in text_blocks(page) if block]
    scanned = f"A PDF of {plural(len(pages), 'page')} with no text, as when it is scanned."
    return Draft(blocks or described(scanned, content.body), title)


def _text_of(pdf: pypdfium2.PdfDocument, number: int) -> str:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
        return str(text.get_text_range()).translate(_HYPHEN_MARKS)
