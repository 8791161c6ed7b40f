"""Makes a draft's keys valid, one by one, so that a bad value costs as little as it can."""

import json
import re
from functools import lru_cache
from typing import Any

from watcher.config.importers.credentials import masked, without_credentials
from watcher.config.importers.drafts import Draft
from watcher.config.keys import Invalid, read_keys
from watcher.config.model import Watch
from watcher.config.secrets import VARIABLE
from watcher.text import one_line, printable

MAX_SOURCE = 100_000
# What stands for every credential until the variables have their names.
UNNAMED = "${WATCH_SECRET}"
_ORDER = """url command id title note tags every paused notify method body headers timeout proxy browser steps content
    select remove keep_lines ignore sort alert_on""".split()
# Leaving one item out of these hides no change, unlike one of `select`.
_ITEM_BY_ITEM = ("tags", "notify", "remove", "ignore")
_REQUEST = ("method", "body", "headers", "proxy", "steps")


def tidy(draft: Draft) -> None:
    keys = draft.keys
    if any(len(keys.get(key) or "") > MAX_SOURCE for key in ("url", "command", "body")):
        draft.problem = f"its URL, body or command has more than {MAX_SOURCE:,} characters. Shorten it."
        return
    if (url := keys.get("url")) and re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)", url):
        keys["url"] = f"https://{url}"
    for key in ("title", "note"):
        keys[key] = masked(one_line(keys.get(key) or "", 1000))
    keys["tags"] = list(dict.fromkeys(filter(None, (_tag(tag, draft) for tag in keys.get("tags", ())))))
    if VARIABLE.search(json.dumps([keys.get(key) for key in ("url", *_REQUEST)])):
        draft.review = "it would send the site a variable that the imported file names"
    if "command" in keys:
        draft.review = "it runs a command"
    # Messages quote values, so they are made from those without credentials.
    shown = without_credentials(keys, lambda *_: UNNAMED)
    source = "command" if "command" in keys else "url"
    if problem := _problem(source, shown[source]) if keys[source] else f"it has no {source}. Add one.":
        draft.problem = problem
        return
    draft.keys = in_order({key: _valid(key, value, shown[key], draft) for key, value in keys.items() if value})


def in_order(keys: dict[str, Any]) -> dict[str, Any]:
    """Those that say something, as the manual lists them."""
    return {key: keys[key] for key in _ORDER if keys.get(key)}


def _tag(typed: str, draft: Draft) -> str:
    typed = one_line(typed)
    tag = re.sub(r"[^\w. -]+", "-", typed).lstrip("-. ")[:64].rstrip("- ")
    if tag != typed:
        draft.omit(f"tag {typed!r}", f"it is now {tag!r}." if tag else "a tag needs a letter or a digit.")
    return tag


def _valid(key: str, value: Any, shown: Any, draft: Draft) -> object:
    if key in _ITEM_BY_ITEM:
        return [item for item in value if _accepts(key, item, draft)]
    return value if key in ("url", "command") or _accepts(key, shown, draft) else None


def _accepts(key: str, value: object, draft: Draft) -> bool:
    if key == "notify" and ("@" not in str(value) or "$" in str(value)):
        problem = f"{value!r} is not an e-mail address."
    elif not (problem := _problem(key, value)):
        return True
    (draft.hold if key in _REQUEST else draft.omit)(key, problem)
    return False


def _problem(key: str, value: object) -> str:
    return _problem_in_json(key, json.dumps(value, ensure_ascii=False))


@lru_cache(maxsize=4096)
def _problem_in_json(key: str, encoded: str) -> str:
    if printable(encoded) != encoded or "\\u0000" in encoded:
        return "it holds invisible control characters. Remove them."
    try:
        read_keys(Watch, {key: json.loads(encoded)})
    except Invalid as error:
        # An address that cannot be parsed may hold a login that cannot be found.
        is_address = key in ("url", "proxy")
        return f"its {key} is not a valid http:// or https:// address." if is_address else error.message
    return ""
