"""`watches.toml` to a `Config`, or to every problem in it with its line."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from watcher.config.ids import default_id
from watcher.config.keys import Invalid, keys_of, read_keys, unknown
from watcher.config.layout import line_of, statements
from watcher.config.model import FILE_NAME, RECIPIENT_KEYS, Config, Watch
from watcher.config.syntax import explain
from watcher.errors import UsageError, nearest

MAX_BYTES = 50_000_000
NOT_DEFAULTS = ("url", "id", "command", "steps", "intranet")
_FOR_URLS = ("url", "method", "body", "headers", "proxy", "browser", "steps", "download", "crawl")
_PROBLEMS_SHOWN = 20


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    message: str


class ConfigError(UsageError):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = sorted(set(problems))
        lines = [f"{FILE_NAME}:{problem.line}: {problem.message}" for problem in self.problems[:_PROBLEMS_SHOWN]]
        if len(self.problems) > _PROBLEMS_SHOWN:
            lines.append(f"... and {len(self.problems) - _PROBLEMS_SHOWN} more.")
        super().__init__("\n".join(lines))


def load(root: Path) -> Config:
    return parse(read_text(root))


def read_text(root: Path) -> str:
    path = root / FILE_NAME
    if not path.is_file():
        raise UsageError(f"There is no {FILE_NAME} in {root}. Start one with `watcher add URL`, or use -C DIR.")
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{FILE_NAME} is larger than {MAX_BYTES // 1_000_000} MB. Split it between archives.")
    return decode(path.read_bytes())


def decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError([Problem(line, "this line is not UTF-8. Save the file as UTF-8.")]) from None


def parse(text: str) -> Config:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        raw = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError([Problem(*explain(error, text))]) from None
    except RecursionError:
        raise ConfigError([Problem(1, "brackets are nested too deeply. Remove some.")]) from None
    reader = _Reader()
    config = reader.config(raw)
    if reader.errors:
        layout = statements(text)
        raise ConfigError([Problem(line_of(layout, error.path), _named(error)) for error in reader.errors[:200]])
    return config


def _named(error: Invalid) -> str:
    key = next((part for part in reversed(error.path) if isinstance(part, str)), "watch")
    return error.message if key == "watch" or repr(key) in error.message else f"{key}: {error.message}"


class _Reader:
    """Carries on after an error, so that one run of `validate` shows a problem in every table."""

    def __init__(self) -> None:
        self.errors: list[Invalid] = []

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except Invalid as error:
            self.errors.append(error.under(*path))

    def config(self, raw: dict[str, Any]) -> Config:
        tables, raw_defaults = raw.pop("watch", []), raw.pop("defaults", {})
        settings: dict[str, Any] = {}
        for key, value in raw.items():
            with self.at():
                settings |= _setting(key, value)
        config = Config(**settings)
        # Taken as typed, or one bad address would make every name look unknown.
        people = list(raw["people"]) if isinstance(raw.get("people"), dict) else []
        with self.at():
            _check_people(settings, people)
        for tag, audience in config.tags.items():
            with self.at("tags", tag):
                _check_people({key: getattr(audience, key) for key in RECIPIENT_KEYS}, people)
        defaults: dict[str, Any] = {}
        with self.at("defaults"):
            defaults = _defaults(raw_defaults, people)
        watches: dict[int, Watch] = {}
        for index, table in enumerate(tables if isinstance(tables, list) else [tables]):
            with self.at("watch", index):
                watches[index] = _watch(_watch_keys(table, people), defaults, config)
        self.errors += _id_clashes(watches)
        return Config(**settings, watches=tuple(watches.values()))


def _top_level_keys() -> list[str]:
    return [*(key for key in keys_of(Config)[0] if key != "watches"), "defaults", "watch"]


def _setting(key: str, value: object) -> dict[str, Any]:
    if key in _top_level_keys():
        return read_keys(Config, {key: value})
    if key in keys_of(Watch)[0]:
        raise Invalid(f"{key!r} belongs to a watch. Put it under [[watch]] or [defaults].", key)
    raise unknown("key", key, _top_level_keys()).under(key)


def _watch_keys(raw: object, people: list[str]) -> dict[str, Any]:
    for key in raw if isinstance(raw, dict) else ():
        if key not in keys_of(Watch)[0] and key in _top_level_keys():
            raise Invalid(f"{key!r} is a setting of the whole archive. Move it above the first table.", key)
    values = read_keys(Watch, raw)
    _check_people(values, people)
    for index, section in enumerate(values["crawl"].sections if values.get("crawl") else ()):
        try:
            _check_people({"owners": section.owners}, people)
        except Invalid as error:
            raise error.under("crawl", "sections", index) from None
    return values


def _check_people(values: dict[str, Any], people: list[str]) -> None:
    for key in ("maintainers", "owners", *RECIPIENT_KEYS):
        for name in values.get(key, ()):
            if "@" not in name and "${" not in name and name not in people:
                close = nearest(name, people)
                fix = f"Did you mean {close!r}?" if close else f"Add [people.{name}], or write an address."
                raise Invalid(f"nobody is called {name!r}. {fix}", key)


def _defaults(raw: object, people: list[str]) -> dict[str, Any]:
    values = _watch_keys(raw, people)
    for key, value in values.items():
        if key in NOT_DEFAULTS:
            raise Invalid(f"{key!r} cannot be a default. Set it on each watch that needs it.", key)
        if Watch(**{key: value}).sent_variables:
            raise Invalid("every watched site would receive this secret. Set it on the watch that needs it.", key)
    return values


def _watch(own: dict[str, Any], defaults: dict[str, Any], config: Config) -> Watch:
    values = defaults | own
    if "command" in values:
        _check_command(own)
        values = {key: value for key, value in values.items() if key not in _FOR_URLS}
    elif "url" not in values:
        raise Invalid('this watch has no URL. Add a line url = "https://...".')
    if "id" not in values:
        values["id"] = default_id(values["url"])
    for tag in set(values.get("tags", ())) - config.tags.keys():
        for known in config.tags:
            if known.lower().rstrip("s") == tag.lower().rstrip("s"):
                raise Invalid(f"the recipients of [tags.{known}] would not hear of {tag!r}. Spell both alike.", "tags")
    audiences = [config.tags[tag] for tag in values.get("tags", ()) if tag in config.tags]
    for key in RECIPIENT_KEYS:
        from_tags = (name for audience in audiences for name in getattr(audience, key))
        values[key] = tuple(dict.fromkeys((*own.get(key, ()), *from_tags, *defaults.get(key, ()))))
    return Watch(**values)


def _check_command(own: dict[str, Any]) -> None:
    if not own["command"].strip():
        raise Invalid("the command is empty. Write it, or remove this watch.", "command")
    if "id" not in own:
        raise Invalid('a command needs an id. Add a line such as id = "disk-space".', "command")
    for key in sorted(own.keys() & _FOR_URLS):
        raise Invalid(f"{key!r} cannot go with a command. Remove one of them.", key)


def _id_clashes(watches: dict[int, Watch]) -> Iterator[Invalid]:
    # Some file systems ignore case.
    first: dict[str, int] = {}
    for index, watch in watches.items():
        if first.setdefault(watch.id.lower(), index) != index:
            message = f"an earlier watch has the id {watch.id!r} too. Remove one, or give this one an id of its own."
            yield Invalid(message, "watch", index, "id")
    for index, watch in watches.items():
        folder = watch.id.lower()
        while folder := folder.rpartition("/")[0]:
            if folder in first:
                message = f"{watch.id!r} lies inside the folder of the watch {folder!r}. Give one of them another id."
                yield Invalid(message, "watch", index, "id")
