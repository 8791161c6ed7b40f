"""Writing page text as Markdown in which it stays text."""

import json
import re
import unicodedata

from watcher.text import printable

# Stand for markup until the text around them is escaped. Decoded text never holds a lone surrogate.
LINK_START, IMAGE_START, LINK_END, STRUCK = "\ud800", "\ud801", "\ud802", "\ud803"

_SPECIAL = re.compile(r"[\\`\[\]|*_<&~]")
_INLINE = re.compile(
    r"[\\`\[\]|]|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s\d=]|\S{1,99}@)"
    r"|&(?=#|\w+;)|~(?=[~\ud803])|(?<=[~\ud803])~"
)
_LINE_START = re.compile(r"(\d+)([.)])(?= |$)|([#>=]|[-+*](?=[ -]|$))")
# Joiners shape some scripts and emoji. Beside anything else they are padding that editors leave behind.
_INVISIBLE = re.compile(
    "[\xad\u200b\u200e\u200f\u2060\ufeff\ue000-\uf8ff]|(?<![^\0-\u024f\u200c\u200d\ud800-\ud803])[\u200c\u200d]"
)
_CLOSERS = "\"'”’»)\ud802"
_SENTENCE_END = re.compile(rf"[.!?…؟।۔։።][{_CLOSERS}]* (?=[\"'“‘«„(¿¡\ud800]*(\w))|[。！？]+[」』）”’\ud802]* ?")
_ABBREVIATIONS = frozenset(
    """
    mr mrs ms dr prof st sr sra jr hon rev gen gov sen rep lt col sgt capt mt ft vs cf no nr art sec fig vol ch pp inc
    ltd co corp dept approx ca bzw ggf vgl abs mme mlle av ave jan feb mar apr jun jul aug sep sept oct nov dec ул им
    """.split()
)
_UNSAFE_IN_TARGET = re.compile(r"""[\s()<>|\\"`\[\]]""")
_MARK = re.compile("[\ud800-\ud803]")


def tidy(text: str) -> str:
    """On one line, in one Unicode form, and without characters that nobody sees."""
    text = " ".join(text.split())
    if text.isascii():
        return text if text.isprintable() else " ".join(printable(text).split())
    if not (text.isprintable() or _MARK.sub("", text).isprintable()):
        text = "".join(part if _MARK.match(part) else printable(part) for part in re.split(f"({_MARK.pattern})", text))
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text)


def escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text) if _SPECIAL.search(text) else text


def guard_start(line: str) -> str:
    """Keep a line of text from reading as a heading, quotation or list item."""
    match = _LINE_START.match(line)
    return f"{match[1] or ''}\\{match[2] or match[3]}{line[match.end() :]}" if match else line


def target(url: str) -> str:
    return _UNSAFE_IN_TARGET.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), printable(url))


def heading(level: int, text: str) -> str:
    # Hashes at the end would be read as part of the marker.
    return f"{'#' * level} " + (text[:-1] + "\\#" if text.endswith("#") else text)


def paragraph(text: str) -> str:
    """Plain text as Markdown."""
    return "\n".join(sentences(escape(tidy(text))))


def fenced(code: str, language: str = "") -> str:
    lines = printable("\n".join(map(str.rstrip, unicodedata.normalize("NFC", code).splitlines()))).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", lines))])
    return f"{fence}{language}\n{lines}\n{fence}" if lines else ""


def fenced_json(values: list[object]) -> str:
    texts = (json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False) for value in values)
    return fenced("\n".join(texts), "json")


def table(rows: list[list[str]]) -> str:
    """Cells are Markdown already. The first row is the header."""
    width = max(map(len, rows))
    rows = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width, *rows[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def document(blocks: list[str]) -> str:
    text = "\n\n".join(filter(None, blocks))
    return text + "\n" if text else ""


def sentences(text: str) -> list[str]:
    """Escaped text, one sentence a line. A link or a struck passage is never split."""
    lines, start, scanned, links, struck = [], 0, 0, 0, 0
    for end in _SENTENCE_END.finditer(text):
        passed, scanned = text[scanned : end.end()], end.end()
        links += passed.count(LINK_START) + passed.count(IMAGE_START) - passed.count(LINK_END)
        struck += passed.count(STRUCK)
        if not links and not struck % 2 and _ends_sentence(end, start):
            lines.append(guard_start(text[start:scanned].rstrip()))
            start = scanned
    return [*lines, guard_start(text[start:])] if start < len(text) else lines


def _ends_sentence(end: re.Match[str], start: int) -> bool:
    if end[1] is None:
        # A quotation that runs on into its sentence, as in 「はい。」と言った。
        return end[0][-1] not in "」』）" or not end.string.startswith(("と", "って", "、"), end.end())
    if end[1].islower():
        return False
    if end[0] != ". ":
        return True
    before = end.string[max(start, end.start() - 20) : end.start()]
    word = before.rpartition(" ")[2].lstrip("(\"'“‘")
    if not any(map(str.isalpha, word)):
        # "3. Oktober", the number of a clause, or the dots that lead to a page number.
        return word != before and not before.endswith(". . . ") and not (word.isdigit() and len(word) <= 2)
    is_initial = word[-1].isalpha() and word[-1].swapcase() != word[-1] and word[-2:-1] in ("", ".")
    return not (is_initial or word.lower() in _ABBREVIATIONS)
