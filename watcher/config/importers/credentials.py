"""Finds the credentials in a watch's keys, and puts `${WATCH_*}` variables in their place."""

import re
from collections.abc import Callable, Iterator
from typing import Any

# From a credential's label, its value and the key that it was found in, to the text that stands for it.
Replace = Callable[[str, str, str], str]

_SECRET_WORDS = set(
    """apikey appid auth authkey authorization bearer cookie credential credentials jwt key otp pass passkey
    passphrase pin psk pw pwd session sid sig signature""".split()
)
_SECRET_ENDING = re.compile(r"(token|secret|password|passwd|sess(ion)?id|(api|access|private|app)key)\d*$")
# Any other header is there to identify the sender.
_HARMLESS_HEADER = re.compile(
    r"""accept.* | content-.* | sec-.* | if-.* | .*-version | user-agent | referer | origin | host | cache-control
    | pragma | connection | dnt | te | range | priority | upgrade-insecure-requests | x-requested-with""",
    re.IGNORECASE | re.VERBOSE,
)
_HARMLESS_FIELD = re.compile(r"search|query|\bq\b|zip|postcode|quantity|date", re.IGNORECASE)
_NAME = r"(?<![\w.%-])(?P<name>[\w.%\[\]-]{1,80})"
_QUOTED = r""""(?P<double>(?:\\.|[^"\\])*)"|'(?P<single>[^']*)'"""
_ARGUMENT = rf"""(?:{_QUOTED}|(?P<bare>[^\s"';|&)]+))"""
# Each has a label, or else a group `name` that says whether it is a credential. Its last group is the value.
_ANYWHERE = [
    ("login", re.compile(r"""://(?P<bare>[^/?\s"<]+)@""")),
    ("", re.compile(rf"""{_NAME}\\?=(?:{_QUOTED}|(?P<bare>(?:[^&#\s"';\\]|\\[^&\s"])+))""")),
    ("", re.compile(rf"""{_NAME}(?:\\")?\s*:\s*\\"(?P<bare>[^"\\]+)""")),
    ("", re.compile(rf"""{_NAME}["']?\s*:\s*(?:{_QUOTED}|(?P<bare>\d+(?=\s*[,}}])))""")),
    ("", re.compile(rf"<{_NAME}>(?P<bare>[^<]+)</")),
    (
        "token",
        re.compile(
            r"""(?<![A-Za-z0-9])(?P<bare> gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
            | xox[a-z]-[\w-]{20,} | eyJ[\w-]{10,}\.[\w-]+\.[\w-]+ | private-[0-9a-f]{32} | bot\d+:[\w-]{30,} )""",
            re.VERBOSE,
        ),
    ),
]
_IN_COMMANDS = [
    ("", re.compile(rf"""(?<=["']){_NAME}: *(?P<bare>[^"'\n]+)(?=["'])""")),
    ("", re.compile(rf"(?<=\s)(?=--){_NAME} +(?!-){_ARGUMENT}")),
    ("login", re.compile(rf"\bcurl\b[^|\n]*?\s(?:-[a-zA-Z]*?[uU] *|--(?:proxy-)?user[ =]){_ARGUMENT}")),
    ("cookie", re.compile(rf"\bcurl\b[^|\n]*?\s-b *{_ARGUMENT}")),
    ("password", re.compile(rf"\b(?:sshpass +-p *|(?:mysql|mariadb)\w*\b[^|\n]*?\s-p){_ARGUMENT}")),
]


def without_credentials(keys: dict[str, Any], replace: Replace) -> dict[str, Any]:
    hidden = dict(keys)
    for key in ("url", "proxy", "body", "command"):
        if keys.get(key):
            hidden[key] = _hide(keys[key], key, replace)
    if keys.get("headers"):
        hidden["headers"] = {
            name: _hide(value, f"{name} header", replace)
            if _HARMLESS_HEADER.fullmatch(name) or not value
            else replace(name, value, "headers")
            for name, value in keys["headers"].items()
        }
    if keys.get("steps"):
        hidden["steps"] = [_hide_step(step, replace) for step in keys["steps"]]
    return hidden


def masked(text: str) -> str:
    """For text that is only shown, such as a title that repeats the URL."""
    return _hide(text, "", lambda *_: "…")


def _hide_step(step: dict[str, str], replace: Replace) -> dict[str, str]:
    if "goto" in step:
        return {"goto": _hide(step["goto"], "steps", replace)}
    # A selector seldom tells whether its field takes a password, so only a few kinds are trusted not to.
    if step.get("fill") and step["value"] and not _HARMLESS_FIELD.search(step["fill"]):
        label = (re.findall(r"[A-Za-z]{2,}", step["fill"]) or ["field"])[-1]
        return step | {"value": replace(label, step["value"], "steps")}
    return step


def _hide(text: str, key: str, replace: Replace) -> str:
    parts, done = [], 0
    for start, end, label in sorted(_spans(text, key == "command"), key=lambda span: (span[0], -span[1])):
        if start >= done:
            reference = replace(label, text[start:end], key)
            parts += [text[done:start], _for_shell(reference, text[:start]) if key == "command" else reference]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _spans(text: str, is_command: bool) -> Iterator[tuple[int, int, str]]:
    for label, pattern in _ANYWHERE + _IN_COMMANDS * is_command:
        position = 0
        while match := pattern.search(text, position):
            start, end = match.span(match.lastindex or 0)
            if not label and not _is_secret_name(match["name"]):
                # The value may hold a credential of its own, as in next=/feed?token=...
                position = match.end("name")
                continue
            position = match.end()
            if start < end and not _is_looked_up(text[start:end], text[:start], is_command):
                yield start, end, label or match["name"]


def _is_secret_name(name: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|%[0-9A-Fa-f]{2}", " ", name).lower())
    if words[-1:] in (["file"], ["path"], ["dir"]):
        return False
    return bool(_SECRET_WORDS.intersection(words) or _SECRET_ENDING.search("".join(words)))


def _is_looked_up(value: str, before: str, is_command: bool) -> bool:
    """Whether the value only says where the credential is kept."""
    in_shell = is_command and _open_quote(before) != "'"
    reference = r"\$\(.*|`.*|\$\{?\w+\}?" if in_shell else r"\$\{WATCH_\w+\}"
    return bool(re.fullmatch(rf"(?:[\w${{}}]+[ :])?(?:{reference})", value))


def _for_shell(reference: str, before: str) -> str:
    """The shell expands nothing in single quotes, and splits what is in none."""
    return {"'": f"'\"{reference}\"'", '"': reference}.get(_open_quote(before), f'"{reference}"')


def _open_quote(script: str) -> str:
    rest = re.sub(r"""(?:^|\s)#[^\n]*|\\.|'[^']*'|"(?:\\.|[^"\\])*"|(['"]).*""", r"\1", script, flags=re.DOTALL)
    return rest[-1:]
