"""Hands out ids, variables and people's names that `watches.toml` does not use yet."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from urllib.parse import urlsplit

from watcher.config.importers.drafts import Channel
from watcher.config.model import Config, Watch
from watcher.config.secrets import VARIABLE


@dataclass(frozen=True)
class Variable:
    """A variable that the user must set, and where its value is to be found."""

    name: str
    origin: str


class Names:
    def __init__(self, config: Config, text: str) -> None:
        self.variables: list[Variable] = []
        self.new_people: dict[str, str] = {}
        self._people = {name: person.channels for name, person in config.people.items()}
        self._ids: set[str] = set()
        self._folders: set[str] = set()
        self._in_file = set(VARIABLE.findall(text))
        self._given: set[str] = set()
        self._references: dict[tuple[str, str], str] = {}
        self._numbers: dict[str, Iterator[int]] = {}
        for watch in config.watches:
            self._take(watch.id)

    def id_for(self, outline: Watch) -> str:
        folder = outline.id.partition("/")[0]
        # No watch may lie inside the folder of another.
        wanted = outline.id.replace("/", "--")[:240] if folder in self._ids else outline.id
        candidates = self._numbered(wanted, "-")
        return self._take(next(each for each in candidates if each not in self._ids and each not in self._folders))

    def reference(self, outline: Watch, label: str, value: str, origin: str) -> str:
        """One variable for each value that a host is sent."""
        owner = urlsplit(outline.url).hostname or "command"
        return self._variable(f"{owner.removeprefix('www.')}_{label}", value, origin)

    def person_for(self, channel: Channel) -> str:
        reference = self._variable(f"channel_{channel.name}", channel.secret, channel.origin)
        if known := next((name for name, channels in self._people.items() if channels == (reference,)), None):
            return known
        name = next(each for each in self._numbered(channel.name, "-") if each not in self._people)
        self._people[name], self.new_people[name] = (reference,), reference
        return name

    def _variable(self, label: str, value: str, origin: str) -> str:
        stem = "WATCH_" + re.sub(r"[^A-Z0-9]+", "_", label.upper()).strip("_")
        if (stem, value) not in self._references:
            # A name in use may stand for another value, unless the environment shows that it does not.
            names = (each for each in self._numbered(stem, "_") if each not in self._given)
            name = next(each for each in names if each not in self._in_file or os.environ.get(each) == value)
            self._given.add(name)
            self._references[stem, value] = f"${{{name}}}"
            self.variables.append(Variable(name, origin))
        return self._references[stem, value]

    def _numbered(self, stem: str, joint: str) -> Iterator[str]:
        return chain([stem], (f"{stem}{joint}{number}" for number in self._numbers.setdefault(stem, count(2))))

    def _take(self, watch_id: str) -> str:
        folder = watch_id.lower()
        self._ids.add(folder)
        while folder := folder.rpartition("/")[0]:
            self._folders.add(folder)
        return watch_id
