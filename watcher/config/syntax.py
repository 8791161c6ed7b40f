"""Explains TOML syntax errors in terms of what people type."""

import re
import tomllib

_FIXES = [
    (r"[“”„‘’]", 'Use straight quotes (") instead of curly ones'),
    ("[\u00a0\u200b\u3000\ufeff]", "Replace the invisible or non-breaking space on this line with a plain one"),
    (r"^(<<<<<<<|=======|>>>>>>>)", "Finish resolving the merge conflict"),
    (r"^\s*```", "Remove this line, which belongs to the page that the text was copied from"),
    (r"^\s*(//|;)", "Start a comment with #"),
    (r'\{\s*"[^"]*"\s*:', 'Write a table like { Name = "value" }, with equals signs'),
    (r'=\s*"[^"]*="', "Put text that holds double quotes in single quotes"),
    (r"^\s*\[watch\]", "Start each watch with [[watch]], in double brackets"),
    (r'=\s*\[?\s*".*\\', "Put text that holds backslashes in single quotes"),
    (r"^\s*https?://", 'Write a line [[watch]], and under it url = "..."'),
    (r"^[\s-]*[\w-]+\s*:", 'Write key = "value", with an equals sign'),
    (r"(?i)=\s*(true|false|yes|no)\s*$", "Write true or false, in lower case"),
    (r"=\s*\[?\s*[^\s\"'\[{]", "Put the value in quotes"),
]


def explain(error: tomllib.TOMLDecodeError, text: str) -> tuple[int, str]:
    """The line of a syntax error, and its cause and fix."""
    lines = text.rstrip().split("\n")
    cause, _, place = str(error).partition(" (at ")
    position = re.match(r"line (\d+)", place)
    number = min(int(position[1]), len(lines)) if position else len(lines)
    if cause.startswith("Cannot overwrite") and "=" in lines[number - 1]:
        return number, "this key is set twice. Remove one, or start a new watch with [[watch]]."
    fixes = (fix for pattern, fix in _FIXES if re.search(pattern, lines[number - 1]))
    return (
        number,
        f"not valid TOML ({cause}). {next(fixes, 'Check the quotes, commas and brackets here and just above')}.",
    )
