"""Decides which drafts are one watch, and which of them `watches.toml` has already."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from watcher.config.ids import default_id, slugify
from watcher.config.importers.credentials import masked, without_credentials
from watcher.config.importers.drafts import Draft
from watcher.config.importers.tidy import UNNAMED
from watcher.config.model import Watch
from watcher.config.secrets import VARIABLE
from watcher.text import short_hash

_RULES = ("body", "select", "remove", "keep_lines", "ignore", "alert_on")
_LABELS = ("title", "note", "tags", "notify")


def without_repeats(drafts: list[Draft]) -> list[Draft]:
    """A page that is listed twice with the same settings becomes one watch, with the tags and recipients of both."""
    first: dict[str, Draft] = {}
    for draft in drafts:
        kept = first.setdefault(repr([item for item in draft.keys.items() if item[0] not in _LABELS]), draft)
        if kept is not draft:
            for key in ("tags", "notify"):
                kept.add(key, *draft.keys.get(key, ()))
            for key in ("title", "note"):
                if key in draft.keys and kept.keys.setdefault(key, draft.keys[key]) != draft.keys[key]:
                    kept.omit(key, "the page is listed twice, and the first one is used.")
            kept.channels += draft.channels
            kept.omissions += draft.omissions
            kept.review = kept.review or draft.review
    return list(first.values())


def outline(draft: Draft) -> Watch:
    """What a draft is recognised by, and the id that it would like. Neither depends on a credential."""
    keys = without_credentials(draft.keys, lambda *_: UNNAMED)
    if command := keys.get("command"):
        name = slugify(masked(keys.get("title", ""))) or slugify(command.split()[0].rpartition("/")[2]) or "command"
        watch_id = f"commands/{name[:60].rstrip('-.').replace('.', '-')}-{short_hash(command, length=8)}"
    else:
        watch_id = default_id(keys["url"])
    return Watch(id=watch_id, **{key: keys[key] for key in ("url", "command", "title", *_RULES) if key in keys})


def already_watched(outlines: Sequence[Watch], existing: Sequence[Watch]) -> dict[int, str]:
    """The ids of the watches that stand for drafts, by index. They may have been edited since an earlier import."""
    found: dict[int, str] = {}

    def pair(feature: Callable[[Watch], Hashable], candidates: Sequence[Watch]) -> None:
        taken = set(found.values())
        free: dict[Hashable, deque[str]] = defaultdict(deque)
        for watch in candidates:
            if watch.id not in taken:
                free[feature(watch)].append(watch.id)
        for index, each in enumerate(outlines):
            if index not in found and (ids := free.get(feature(each))):
                found[index] = ids.popleft()

    if existing:
        pair(lambda watch: (_source(watch), _rules(watch)), existing)
        pair(lambda watch: (_source(watch), watch.title), existing)
        sources = set(map(_source, outlines))
        others = [watch for watch in existing if _source(watch) not in sources]
        pair(lambda watch: watch.id.lower(), others)
        moved = [watch for watch in others if watch.command or watch.id != default_id(watch.url)]
        pair(_id_without_number, moved)
        by_source = {_source(watch): watch.id for watch in reversed(existing)}
        for index, each in enumerate(outlines):
            if not any(_rules(each)) and _source(each) in by_source and UNNAMED not in each.url:
                found.setdefault(index, by_source[_source(each)])
    return found


def _source(watch: Watch) -> str:
    return VARIABLE.sub("", watch.command or watch.url.rstrip("/"))


def _id_without_number(watch: Watch) -> str:
    """The id that a watch would have been given, had no other taken it first."""
    is_own = watch.url and watch.id == default_id(watch.url)
    return watch.id if is_own else re.sub(r"-\d{1,4}$", "", watch.id)


def _rules(watch: Watch) -> tuple[Hashable, ...]:
    return VARIABLE.sub("", watch.body or ""), *(tuple(getattr(watch, key)) for key in _RULES[1:])
