"""Whether the links of two readings lead to the same places."""

import re
from collections import defaultdict
from urllib.parse import unquote

from watcher.extract.links import file_name

Link = tuple[str, str]

_FORM = re.compile(r"^https?://(?:www\.)?|(?:/index\.\w{3,4}|/)(?=\?|$)")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%.~+/=-]{20,}|\d{10}(?:\d{3})?")
_BUILD_HASH = re.compile(r"(?<=.)[-_](?:(?=\d*[a-f])[0-9a-f]{8,}|\d+x\d+)$")
_IDENTIFYING = re.compile(r"id$|file|doc|name|path|ver|url", re.IGNORECASE)


def same_targets(old: list[Link], new: list[Link]) -> bool:
    """Links are given as text and target; an image's text starts with "!"."""
    before, after = _by_label(set(old) - set(new)), _by_label(set(new) - set(old))
    for label in before.keys() | after.keys():
        was, now = before[label], after[label]
        # Words that merely become a link, or cease to be one, say the same, unless a file comes or goes.
        if was != now and ((was and now) or any(map(file_name, was | now))):
            return False
    return True


def _by_label(links: set[Link]) -> dict[str, set[str]]:
    targets = defaultdict(set)
    for label, target in links:
        targets[label].add(_essence(_of_picture(target) if label.startswith("!") else target))
    return targets


def _of_picture(target: str) -> str:
    """Its file's name, since hosts, sizes and hashes come from how a site is built."""
    name, dot, _ = target.partition("?")[0].rpartition("/")[2].partition(".")
    return _BUILD_HASH.sub("", name) if dot else ""


def _essence(target: str) -> str:
    path, _, query = _FORM.sub("", target.partition("#")[0]).partition("?")
    parameters = (each.partition("=") for each in query.split("&") if each)
    kept = (
        f"{name}={value}" for name, _, value in parameters if _IDENTIFYING.search(name) or not _RANDOM.fullmatch(value)
    )
    return unquote(f"{path}?{'&'.join(sorted(kept))}")
