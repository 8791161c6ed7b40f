"""Writing page text as Markdown in which it stays text."""

import re

_INLINE = re.compile(r"[\\`\[\]|]|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|~(?=~)")
_LINE_START = re.compile(r"^(?:(\d+)([.)])(?= |$)|([#>=]|[-+*](?=[ -]|$)))")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?]) (?=[A-Z])|(?<=[。！？])(?![」』）”]|$) ?")
_LINK = re.compile(r"((?<!\\)\[(?:\\.|[^\]\\])*\]\([^)\s]*\))")


def escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def guard_start(line: str) -> str:
    """Keep a line of text from reading as a heading, quotation or list item."""
    return _LINE_START.sub(lambda match: f"{match[1] or ''}\\{match[2] or match[3]}", line)


def link(label: str, url: str) -> str:
    target = re.sub(r"[\s()<>|\\]", lambda match: f"%{ord(match[0]):02X}", url)
    return f"[{label}]({target})"


def sentences(text: str) -> list[str]:
    """Escaped text, one sentence a line. A link is never split."""
    lines = [""]
    for index, part in enumerate(_LINK.split(text)):
        first, *rest = [part] if index % 2 else _SENTENCE_END.split(part)
        lines[-1] += first
        lines += rest
    return [guard_start(line.strip()) for line in lines if line.strip()]
