"""What every importer gives: watches as the other tool had them, unchecked and with their credentials still in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from watcher.config.keys import Invalid

NO_EQUIVALENT = "watcher has no such setting."


@dataclass(frozen=True)
class Omission:
    """A setting that was not carried over as it was. It never holds the setting's value, which may be secret."""

    setting: str
    reason: str = NO_EQUIVALENT


@dataclass(frozen=True)
class Channel:
    """A chat or push recipient. `secret` tells two apart, and `origin` says what its variable must hold."""

    name: str
    secret: str = field(repr=False)
    origin: str


@dataclass
class Draft:
    """One job. `place` finds it in the old files, and `problem` says why it cannot become a watch."""

    place: str
    keys: dict[str, Any] = field(default_factory=dict, repr=False)
    channels: list[Channel] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    review: str = ""
    problem: str = ""

    def add(self, key: str, *items: object) -> None:
        """Extend a key that holds a list."""
        listed = self.keys.setdefault(key, [])
        listed += [item for index, item in enumerate(items) if item not in listed and item not in items[:index]]

    def omit(self, setting: str, reason: str = NO_EQUIVALENT) -> None:
        self.omissions.append(Omission(setting, reason))

    def hold(self, setting: str, reason: str = NO_EQUIVALENT) -> None:
        """Omit a setting without which the request would be another one, and so must not be sent unreviewed."""
        self.omit(setting, reason)
        self.review = self.review or f"its {setting} could not be carried over"

    @contextmanager
    def translating(self, setting: str, *, vital: bool = False) -> Iterator[None]:
        """A value of the wrong shape costs that setting alone."""
        try:
            yield
        except Invalid as error:
            (self.hold if vital else self.omit)(setting, error.message)


@dataclass
class Found:
    """All that one path holds. `omissions` are the settings that belong to no single job."""

    format: str
    drafts: list[Draft]
    omissions: list[Omission] = field(default_factory=list)
