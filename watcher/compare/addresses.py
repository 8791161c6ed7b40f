"""Whether the links of two readings lead to the same places."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import unquote

from watcher.extract.links import ABSOLUTE, file_name
from watcher.extract.parameters import SHORTEST_TOKEN, is_random, names_a_commit
from watcher.extract.wordlists import any_of

Link = tuple[str, str]

_FORM = re.compile(r"^https?://(?:www\.)?|(?:/index\.\w{3,4}|/)(?=\?|$)")
_LANGUAGE = re.compile(r"^([^/]*)/(?:[a-z]{2}[-_][a-zA-Z]{2}|en|de|fr|es|uk|us|au|nl|pt|ja)(?=/|$)")
# A help centre knows an article by its number, and adds its title of the day.
_TITLE_AFTER_NUMBER = re.compile(r"(/(?:articles|sections|categories)/(?!20[0-3]\d[01]\d(?:\d\d)?-)\d{6,})-[^/]+$")
# A network serves one file from many machines, as cdn3.example.org and cdn7.example.org.
_MACHINE = re.compile(r"^(?:[a-z][a-z-]++(?!20[2-9]\d\b)\d[\w-]*|cdn|static|assets|media|files)\.(?=[^/]+\.)")
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d]{5,}|\d{9,}|[\da-f-]{36}")
_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+(?=/[^/?]+\.)")
# A service that resizes pictures has the file's address as a parameter.
_PICTURE_FILE = any_of(r"(?:/|%2F|=)((?:(?!%2F)[^/?&=]){1,200}?)(?:\.(?:jpe?g|png|gif|webp|avif|svg|bmp))+(?=$|[?&/#])")
_PICTURE_NUMBER = any_of(r"[?&]\w*id=\d+")
# The end of an address without a file's name. A plain number may be a time, and a longer one a signature.
_PICTURE_KEY = re.compile(r"(?<!/)/(?![\dx]+/?$)(?=[^/]*\d)((?:[\w-]|\.(?=\d+[^\dx])){8,64}+)(?:[.=][\w-]*)?/?$")
_HEXADECIMAL = re.compile(r"(?=.*\d)[\da-f]+")
_UPLOAD_MONTH = re.compile(r"/20\d\d[/-]\d\d/")
_HASH_OR_SIZE = re.compile(r"(?<=.)(?:[-_.@](?:(?=\d*[a-f])[0-9a-f]{8,}|\d+x\d+|[23]x|\d{3,4}x|scaled))$")
_NAMES_A_THING = any_of(r"^id$|file|doc|name|path|ver|url|build|release|rev|tag|commit")
_IDENTIFYING = any_of(f"id$|^(?:key|xt|list|doi|date|no|nr|num(?:ber)?|ean|isbn|sku)$|{_NAMES_A_THING.pattern}")
_SERVES_FILES = any_of(r"(?:download|file|attachment|doc(?:ument)?|/get|/dl)s?(?:\.\w+)?$")
_HOST = re.compile(r"(?:[a-z][a-z-]+\.)+[a-z]{2,}")
_WHENCE = any_of(r"ref | source | src | via | origin | campaign | medium | placement | hl | lang(?:uage)? | locale")
# So many links, to different places, that change alike are the site's doing and not an editor's.
_MANY = 3


class _Address(NamedTuple):
    path: str
    parameters: frozenset[tuple[str, str]] = frozenset()


def same_targets(old: list[Link], new: list[Link]) -> bool:
    """Links are given as text and target; an image's text starts with "!"."""
    before, after = _by_label(set(old) - set(new)), _by_label(set(new) - set(old))
    edits: Counter[tuple[str, str, str]] = Counter()
    for label in before.keys() | after.keys():
        was, now = before[label] - after[label], after[label] - before[label]
        if not (before[label] and after[label]):
            # Words that merely become a link, or cease to be one, say the same, unless a file comes or goes.
            if any(file_name(address.path) for address in was | now):
                return False
        elif sorted(address.path for address in was) != sorted(address.path for address in now):
            return False
        else:
            for first, second in zip(sorted(was, key=_order), sorted(now, key=_order), strict=True):
                values, others = dict(first.parameters), dict(second.parameters)
                names = {name for name, _ in first.parameters ^ second.parameters}
                edits.update((name, values.get(name, ""), others.get(name, "")) for name in names)
    return all(count >= _MANY and _is_token(*edit) for edit, count in edits.items())


def picture_identity(target: str) -> str:
    """Its file's name, after its month if that is its folder. Hosts, sizes and hashes come from how a site is built."""
    if not (names := _PICTURE_FILE.findall(target)):
        return "".join(_PICTURE_NUMBER.findall(target) or _PICTURE_KEY.findall(target.partition("?")[0]))
    # A hash after a name is a build's. After another hash it is the name.
    name = _HASH_OR_SIZE.sub("", names[-1])
    return "".join(_UPLOAD_MONTH.findall(target)) + (names[-1] if _HEXADECIMAL.fullmatch(name) else name)


def _is_token(name: str, was: str, now: str) -> bool:
    return not _NAMES_A_THING.search(name) and (not (was and now) or all(map(_OPAQUE.fullmatch, (was, now))))


def _order(address: _Address) -> tuple[str, list[tuple[str, str]]]:
    return address.path, sorted(address.parameters)


def _by_label(links: set[Link]) -> dict[str, set[_Address]]:
    targets = defaultdict(set)
    for label, target in links:
        targets[label].add(_Address(picture_identity(target)) if label.startswith("!") else _essence(target))
    return targets


def _essence(target: str) -> _Address:
    address, _, fragment = target.partition("#")
    path, _, query = _FORM.sub("", _WEB_TOKEN.sub("", address)).partition("?")
    parameters = [
        (name, unquote(value)) for name, _, value in (each.partition("=") for each in re.split("[&;]", query) if each)
    ]
    is_file = bool(file_name(path))
    # A link that only forwards to another has a new signature each time.
    forwards = any(value.startswith(ABSOLUTE) for _, value in parameters)
    kept = [
        (name, value)
        for name, value in parameters
        if _IDENTIFYING.search(name)
        or names_a_commit(name, value)
        or not (_is_random_token(value, forwards) or (not is_file and _tells_whence(name, value)))
    ]
    if not (kept or is_file) and _SERVES_FILES.search(path):
        # However random, it is all that says which file is meant.
        kept = parameters
    path = _MACHINE.sub("", path) if is_file else _TITLE_AFTER_NUMBER.sub(r"\1", _LANGUAGE.sub(r"\1", path))
    route = f"#{fragment}" if fragment.startswith(("/", "!")) else ""
    return _Address(unquote(path + route), frozenset(kept))


def _is_random_token(value: str, is_expected: bool) -> bool:
    """A short jumble is as often a name, such as a film's."""
    if value.startswith(ABSOLUTE) or file_name(value):
        return False
    return (is_expected or len(value) >= SHORTEST_TOKEN or value.isdecimal()) and is_random(value)


def _tells_whence(name: str, value: str) -> bool:
    """Where the visitor came from, or in what language. `ref=v2.1` names a version."""
    return bool(_WHENCE.fullmatch(name)) and not (re.search(r"\d\d|\.|/", value) and not _is_a_site(name, value))


def _is_a_site(name: str, value: str) -> bool:
    return name == "ref" and not file_name(value) and _HOST.fullmatch(value) is not None
