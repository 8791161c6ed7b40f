"""A list of URLs as people type it or a spreadsheet saves it, and urlwatch's old `urls.txt`."""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from watcher.config.importers.drafts import Draft, Found
from watcher.errors import UsageError

_URL = re.compile(r"""[A-Za-z][A-Za-z0-9+]{1,15}://(?:(?![,;]https?://)[^\s"<>“”\u200b])+""")
_BARE_ADDRESS = re.compile(r"(?:[\w-]{1,63}\.){1,20}[^\W\d_]{2,}(?::\d+)?(?:[/?]\S*)?")
_BULLET = re.compile(r"^(?:[-*+•]|\d+[.)])\s+")
_AROUND_TITLE = " \t\"'“”<>[](),;:|#-–—\u200b"
_COLUMNS = {
    "url": ("url", "urls", "link", "address"),
    "title": ("title", "name"),
    "note": ("note", "notes"),
    "tags": ("tags", "tag"),
}
_HEADING = re.compile(rf"""(?i)(?:^|([,;\t])) *"?(?:{"|".join(_COLUMNS["url"])})"? *(?:([,;\t])|$)""")


def read_url_list(text: str, name: str) -> Found:
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if line.lstrip().startswith("#"):
            continue
        if _URL.search(line):
            break
        if heading := _HEADING.search(line):
            try:
                return Found("a table of URLs", list(_rows(lines, index, heading[1] or heading[2] or "\t", name)))
            except csv.Error as error:
                raise UsageError(f"{name} is not a valid table ({error}). Check its quotes.") from None
    numbered = enumerate(lines, 1)
    return Found("a list of URLs", [each for number, line in numbered for each in _line(line, f"{name}:{number}")])


def _line(line: str, place: str) -> list[Draft]:
    line = _BULLET.sub("", line.strip().strip("\ufeff\u200b"))
    if not line.strip(",;") or line.startswith(("#", "//")):
        return []
    if line.startswith("|") and not line.endswith("|"):
        return [Draft(place, {"command": line[1:].strip()})]
    if urls := [_trimmed(url, line) for url in _URL.findall(line)]:
        title = " ".join(part.strip(_AROUND_TITLE) for part in line.split(urls[0])) if len(urls) == 1 else ""
        return [Draft(place, {"url": url, "title": title}) for url in urls]
    address, _, comment = line.partition(" #")
    if _BARE_ADDRESS.fullmatch(address := address.strip(_AROUND_TITLE)):
        return [Draft(place, {"url": f"https://{address}", "title": comment})]
    return [Draft(place, problem="this line holds no URL. Start a comment with #.")]


def _trimmed(url: str, line: str) -> str:
    """Without the punctuation of the text around it."""
    url = url.rstrip(",;")
    if f"'{url}" in line:
        url = url.removesuffix("'")
    return url[:-1] if url.endswith(")") and url.count(")") > url.count("(") else url


def _rows(lines: list[str], start: int, delimiter: str, name: str) -> Iterator[Draft]:
    rows = csv.reader(StringIO("\n".join(lines[start:])), delimiter=delimiter, skipinitialspace=True)
    headings = [heading.strip().lower() for heading in next(rows)]
    keys = [next((key for key, names in _COLUMNS.items() if heading in names), heading) for heading in headings]
    for row in rows:
        cells = {key: cell.strip() for key, cell in zip(keys, row, strict=False) if cell.strip()}
        if not cells or row[0].startswith("#"):
            continue
        place = f"{name}:{start + rows.line_num}"
        if any(row[len(keys) :]):
            yield Draft(
                place, problem=f"this row has more cells than the heading. Quote those that hold {delimiter!r}."
            )
            continue
        for draft in _line(cells.get("url", "-"), place):
            draft.keys |= {key: cells[key] for key in ("title", "note") if key in cells}
            draft.add("tags", *re.split("[,;]", cells.get("tags", "")))
            for column in sorted(cells.keys() - _COLUMNS.keys()):
                draft.omit(f"column {column}")
            yield draft
