"""Adds a GitHub account to a watch's `notify`, or takes it off, leaving every other line as it was."""

import tomllib
from itertools import count

from watcher.config.edit import own_statements, split_lines, toml_value
from watcher.config.layout import statements
from watcher.config.load import parse
from watcher.config.model import RECIPIENT_KEYS, Config
from watcher.errors import UsageError


def with_subscriber(text: str, watch_id: str, login: str) -> str:
    config = parse(text)
    watch, names = config.find(watch_id), _names_of(config, login)
    # Maintainers hear of a watch only while it names nobody, and a stranger's wish must not end that.
    implied = () if any(getattr(watch, key) for key in RECIPIENT_KEYS) else config.maintainers
    if set(names) & {*watch.notify, *implied}:
        raise UsageError(f"You already hear of each change to {watch_id}.")
    name = names[0] if names else _free_name(config, login)
    file = _File(text, config, watch_id)
    file.set_notify([*file.notify, *implied, name])
    if not names:
        file.add_person(name, login)
    return file.text


def without_subscriber(text: str, watch_id: str, login: str) -> str:
    config = parse(text)
    file, names = _File(text, config, watch_id), _names_of(config, login)
    if not set(names) & set(file.notify):
        raise UsageError(f"The watch {watch_id} does not name you itself. If you hear of it, ask a maintainer.")
    file.set_notify([name for name in file.notify if name not in names])
    return file.text


def _names_of(config: Config, login: str) -> list[str]:
    return [name for name, person in config.people.items() if (person.github or "").lower() == login.lower()]


def _free_name(config: Config, login: str) -> str:
    """An account that is called like one of the people is somebody else."""
    names = (login if number == 1 else f"{login}-{number}" for number in count(1))
    return next(name for name in names if name not in config.people)


class _File:
    def __init__(self, text: str, config: Config, watch_id: str) -> None:
        self._lines, self._newline = split_lines(text)
        plain = "\n".join(self._lines)
        self._layout = statements(plain)
        self._own = own_statements(self._layout, config, watch_id)
        typed = tomllib.loads(plain)["watch"][self._own[0].path[1]].get("notify", [])
        self.notify: list[str] = [name.strip() for name in (typed if isinstance(typed, list) else [typed])]

    @property
    def text(self) -> str:
        return self._newline.join(self._lines)

    def set_notify(self, names: list[str]) -> None:
        line = [f"notify = {toml_value(names)}"] if names else []
        if old := next((each for each in self._own if each.path[2:] == ("notify",)), None):
            # Comments on the lines that are replaced stay, above the new one.
            comments = (each[each.rfind('"') + 1 :].partition("#") for each in self._lines[old.start : old.end])
            self._lines[old.start : old.end] = [*(f"#{rest}" for _, sign, rest in comments if sign), *line]
        else:
            inner = (each.start for each in self._own[1:] if self._lines[each.start].lstrip().startswith("["))
            limit = next(inner, len(self._lines))
            end = max(each.end for each in self._own if each.start < limit)
            self._lines[end:end] = line

    def add_person(self, name: str, login: str) -> None:
        """After the last statement above the watches, so that the comments above the first watch stay with it."""
        first_watch = next(each.start for each in self._layout if each.path[0] == "watch")
        end = max((each.end for each in self._layout if each.start < first_watch), default=first_watch)
        table = [f"[people.{name}]", f"github = {toml_value(login)}"]
        self._lines[end:end] = [*[""] * bool(end), *table, *[""] * bool(self._lines[end].strip())]
