"""Reads issue forms. Authors can edit the text at will, so only what is named here reaches `watches.toml`."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from watcher.config.edit import draft_watch, without_watch
from watcher.config.load import parse, read_text
from watcher.errors import UsageError
from watcher.github.callouts import spells_private_address
from watcher.github.subscribing import with_subscriber, without_subscriber
from watcher.text import one_line

_EVERY = {"Daily": "1d", "Weekly": "7d", "Monthly": "30d"}
_LONGEST = 2000
Answers = Mapping[str, str]


class Edit(NamedTuple):
    # Holds no text of the author's but a checked id or GitHub name.
    title: str
    text: str


def is_form(body: str) -> bool:
    return any(label in _answers(body) for label in _FORMS)


def edit_for(root: Path, body: str, author: str) -> Edit:
    """Raises `UsageError`, with a message for the form's author."""
    answers = _answers(body)
    label = next(label for label in _FORMS if label in answers)
    if not answers[label] or len(answers[label]) > _LONGEST:
        raise UsageError(f"Fill in {label!r}, with up to {_LONGEST:,} characters.")
    edit = _FORMS[label](root, answers[label].strip("<>`"), answers, author)
    parse(edit.text)
    return edit


def _answers(body: str) -> dict[str, str]:
    """By label. The first counts, since a later one may stand in an answer's own text."""
    _, *parts = re.split(r"(?m)^### +(.*)$", body)
    pairs = [(label.strip(), answer.strip()) for label, answer in zip(parts[::2], parts[1::2], strict=True)]
    return {label: "" if answer == "_No response_" else answer for label, answer in reversed(pairs)}


def _add(root: Path, url: str, answers: Answers, author: str) -> Edit:
    url = url if "://" in url else f"https://{url}"
    if "${" in url or re.match(r"[^/]*//[^/?#]*[@\\]", url):
        raise UsageError("A form cannot add an address with a variable or a login in it.")
    if spells_private_address(url):
        raise UsageError("A form cannot add a page on a private network.")
    keys = {
        "title": one_line(answers.get("Name to show", ""), 120),
        "note": one_line(answers.get("Why it matters", ""), 300),
        "every": _EVERY.get(answers.get("How often", "")),
        "select": one_line(answers.get("Part of the page", ""), 300),
    }
    text, watch = draft_watch(root, url, None, keys)
    if answers.get("Alerts", "").lower().startswith("- [x]"):
        text = with_subscriber(text, watch.id, author)
    return Edit(f"Watch {watch.id}", text)


def _remove(root: Path, name: str, answers: Answers, author: str) -> Edit:
    text = read_text(root)
    watch = parse(text).find(name)
    return Edit(f"Stop watching {watch.id}", without_watch(text, watch.id))


def _subscribe(root: Path, name: str, answers: Answers, author: str) -> Edit:
    text = read_text(root)
    watch = parse(text).find(name)
    if answers.get("Mention me") == "No longer":
        return Edit(f"Unsubscribe {author} from {watch.id}", without_subscriber(text, watch.id, author))
    return Edit(f"Subscribe {author} to {watch.id}", with_subscriber(text, watch.id, author))


# By the label of each form's first field.
_FORMS: dict[str, Callable[[Path, str, Answers, str], Edit]] = {
    "Page to watch": _add,
    "Watch to remove": _remove,
    "Watch to follow": _subscribe,
}
