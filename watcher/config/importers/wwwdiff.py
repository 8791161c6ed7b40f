"""A wwwdiff folder: one folder per watch, with a script that gets the page and one that mails the diff."""

import re
import shlex
from pathlib import Path

from watcher.config.importers import loose
from watcher.config.importers.drafts import Draft, Found
from watcher.errors import UsageError

_QUIET_WGET_OPTIONS = "exec -q --quiet -nv -O -qO -O- -qO- - -- > $1 >$1 -O$1 --output-document=$1".split()
_BACKSLASHED_URL = re.compile(r"""(?<!\S)https?\\:\\?/\\?/(?:\\.|[^\s\\"'$`;|&<>()])+""")
_OTHER_INTERPRETER = re.compile(r"#!(?!.*\b(da)?sh\b)")


def watch_folders(folder: Path) -> list[Path]:
    return [folder] if (folder / "get").is_file() else sorted(path.parent for path in folder.glob("*/get"))


def read_wwwdiff(folders: list[Path]) -> Found:
    return Found("wwwdiff", [_draft(folder, f"folder {number}") for number, folder in enumerate(folders, 1)])


def _draft(folder: Path, place: str) -> Draft:
    name = re.sub(r"_(\d{1,5})_", lambda match: chr(int(match[1])), folder.resolve().name)
    # The rest of the name may hold a credential.
    draft = Draft(f"{place} ({match[1]})" if (match := re.search(r"://(?:[^/]*@)?([\w.-]+)", name)) else place)
    try:
        script = loose.read_text(folder / "get")
        notify = loose.read_text(folder / "notify") if (folder / "notify").is_file() else ""
    except (UsageError, OSError):
        return Draft(draft.place, problem="its scripts cannot be read as UTF-8 text.")
    if url := _fetched_url(_words(script)):
        draft.keys["url"] = url
    elif _OTHER_INTERPRETER.match(script):
        draft.keys["command"] = f'{shlex.quote(str(folder.resolve() / "get"))} "$1"'
    else:
        # In plain quotes a URL can be read, and its credentials found.
        script = _BACKSLASHED_URL.sub(lambda match: shlex.quote(shlex.split(match[0])[0]), script)
        draft.keys["command"] = re.sub(r"\A#!.*", "", script).strip()
    if not url:
        draft.keys["title"] = name.removeprefix("<")
    _recipients(notify, draft)
    return draft


def _words(script: str) -> list[str]:
    """The words of a script that is a single command, or else none."""
    lines = [line for line in script.replace("\\\n", "").splitlines() if line.strip()[:1] not in ("", "#")]
    try:
        return shlex.split(lines[0]) if len(lines) == 1 else []
    except ValueError:
        return []


def _fetched_url(words: list[str]) -> str:
    match [word for word in words if word not in _QUIET_WGET_OPTIONS]:
        case [program, url] if Path(program).name == "wget" and not re.search(r"\$[({]|`", url):
            return url if "://" in url else f"http://{url}"
    return ""


def _recipients(script: str, draft: Draft) -> None:
    match [word for word in _words(script) if word != "exec"]:
        case [program, "-s", _, *rest] | [program, *rest] if Path(program).name in ("mail", "mailx") and rest:
            if not any(re.search(r"^-|[|<>;$]", word) for word in rest):
                draft.add("notify", *loose.addresses(rest))
                return
    if script.strip():
        draft.omit("notify", "it is a script of its own. Review it, and make it a person's `command`.")
