"""CSV and its relatives, as a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from watcher.config.model import Watch
from watcher.extract import markdown
from watcher.extract.formats.text import text_blocks
from watcher.extract.kinds import Content
from watcher.extract.values import Draft

_DELIMITERS = "\t;,|"
# The line by which Excel names the delimiter.
_DECLARATION = re.compile(r'"?sep=(.)"?\r?\n')


def read(content: Content, watch: Watch) -> Draft:
    declared = _DECLARATION.match(content.text)
    text = content.text[declared.end() :] if declared else content.text
    try:
        delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda each: _fit(text[:50_000], each))
        rows = [[markdown.escape(markdown.tidy(cell)) for cell in row] for row in _rows(text, delimiter)]
    except (csv.Error, ValueError):
        return Draft(text_blocks(text, unwrap=False))
    rows = [row for row in rows if any(row)]
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    if len(used) > 1:
        rows = [[row[index] for index in used if index < len(row)] for row in rows]
    # Lines above the header, such as a title, fill one cell.
    titles = list(takewhile(lambda row: sum(map(bool, row)) == 1, rows))
    blocks = [markdown.guard_start("".join(row)) for row in titles]
    if len(titles) == len(rows):
        return Draft(["\n".join(blocks)])
    header, *body = rows[len(titles) :]
    return Draft([*blocks, markdown.table([header, *(row + [""] * (len(header) - len(row)) for row in body)])])


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _fit(sample: str, delimiter: str) -> int:
    """How many rows have the same number of cells. csv.Sniffer is misled by titles and decimal commas."""
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), 100) if len(row) > 1)
    return max(widths.values(), default=0)
