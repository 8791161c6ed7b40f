"""What a reviewer must weigh in a proposed `watches.toml`. It reads two configs, and runs and fetches nothing."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

import msgspec

from watcher.config.edit import toml_value
from watcher.config.model import FILE_NAME, RECIPIENT_KEYS, Config, Person, Watch
from watcher.config.secrets import variables_in
from watcher.fetch.addresses import AddressRules
from watcher.fetch.origins import origin

_HARMLESS_SETTINGS = {"title", "timezone", "people", "tags", "watches", "maintainers"}
# Keys that change neither what is requested nor what is kept.
LABELS = {"title", "note", "tags", "every", *RECIPIENT_KEYS}


class Kind(IntEnum):
    """The gravest comes first, so that a flood of small ones cannot push it out of a comment."""

    COMMAND = 1
    SECRET = 2
    OTHER_FILE = 3
    INTRANET = 4
    PRIVACY = 5
    REQUEST = 6
    SETTING = 7
    RECIPIENT = 8
    SILENCE = 9

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


class Callout(NamedTuple):
    kind: Kind
    # Our own words, with a {} for each value. The values are the proposer's.
    sentence: str
    values: tuple[str, ...]

    def text(self, quote: Callable[[str], str]) -> str:
        return self.sentence.format(*map(quote, self.values))


def callouts(base: Config, proposed: Config, changed_files: Iterable[str] = ()) -> list[Callout]:
    found = [Callout(Kind.OTHER_FILE, "{} is changed too.", (path,)) for path in changed_files if path != FILE_NAME]
    before = {watch.id: watch for watch in base.watches}
    for watch in proposed.watches:
        old = before.pop(watch.id, None)
        # Any edit counts: a new path or selector can turn an accepted secret or command to other ends.
        if old is None or set(edited_keys(old, watch)) - LABELS:
            found += _of_watch(old, watch)
    found += [Callout(Kind.SILENCE, "{} is no longer watched.", (watch_id,)) for watch_id in before]
    for name, person in proposed.people.items():
        found += _of_person(name, base.people.get(name, Person()), person)
    for key in set(edited_keys(base, proposed)) - _HARMLESS_SETTINGS:
        value = getattr(proposed, key)
        found.append(Callout(Kind.SETTING, "{} becomes {}.", (key, "unset" if value is None else toml_value(value))))
    return sorted({*found, *_of_audiences(base, proposed)})


def edited_keys(old: msgspec.Struct, new: msgspec.Struct) -> list[str]:
    return [key for key in new.__struct_fields__ if getattr(old, key) != getattr(new, key)]


def spells_private_address(url: str) -> bool:
    """Whether a URL names a private host outright, which a watch may then reach."""
    hosts = AddressRules.for_urls(url, intranet=False).spelled_hosts
    return any(AddressRules().refusal(host, "127.0.0.1" if host == "localhost" else host) for host in hosts)


def _of_watch(old: Watch | None, watch: Watch) -> Iterator[Callout]:
    # A step's plain path stays on the host. Anything else that it could mean is shown.
    elsewhere = (step.goto for step in watch.steps if step.goto and not re.match(r"/[\w?#]|/$", step.goto))
    urls = list(filter(None, (watch.url, watch.proxy, *elsewhere)))
    hosts = ", ".join(dict.fromkeys(map(_host, urls)))
    if watch.command:
        sentence = "{} runs {} on the runner, where it can read every `WATCH_*` secret."
        yield Callout(Kind.COMMAND, sentence, (watch.id, watch.command))
    for variable in {*watch.sent_variables, *variables_in(urls)}:
        yield Callout(Kind.SECRET, "{} sends the secret {} to {}.", (watch.id, variable, hosts))
    if watch.intranet:
        yield Callout(Kind.INTRANET, "{} sets `intranet`, so it may reach the runner's own network.", (watch.id,))
    for url in filter(spells_private_address, urls):
        yield Callout(Kind.INTRANET, "{} reaches the private address {}.", (watch.id, _host(url)))
    if not watch.is_private and (watch.sent_variables or (old and old.is_private)):
        yield Callout(Kind.PRIVACY, "{} is not private, so the site will show what it reads.", (watch.id,))
    if watch.proxy:
        yield Callout(Kind.REQUEST, "{} goes through the proxy {}.", (watch.id, _host(watch.proxy)))
    if (method := watch.method or ("GET" if watch.body is None else "POST")) != "GET":
        yield Callout(Kind.REQUEST, "{} sends a {} request to {} at each check.", (watch.id, method, hosts))
    if watch.uses_browser:
        yield Callout(Kind.REQUEST, "{} runs the scripts of {} in a browser.", (watch.id, hosts))
    if watch.crawl or watch.download:
        yield Callout(Kind.REQUEST, "{} follows links from {}, and stores what it finds.", (watch.id, hosts))
    if old and watch.paused and not old.paused:
        yield Callout(Kind.SILENCE, "{} is paused.", (watch.id,))


def _of_person(name: str, old: Person, person: Person) -> Iterator[Callout]:
    if person.command and person.command != old.command:
        sentence = "Alerts for {} run {} on the runner, where it can read every `WATCH_*` secret."
        yield Callout(Kind.COMMAND, sentence, (name, person.command))
    for destination in set(_destinations(person)) - set(_destinations(old)):
        yield Callout(Kind.RECIPIENT, "Alerts for {} go to {}.", (name, destination))
        yield from _secrets_in_destination(destination)


def _destinations(person: Person) -> list[str]:
    return list(filter(None, (person.email, person.github and f"@{person.github}", *person.channels)))


def _secrets_in_destination(destination: str) -> Iterator[Callout]:
    """A variable by itself is an address. Within a longer one, its value goes to whoever owns the rest."""
    for variable in variables_in([destination]):
        if destination != f"${{{variable}}}":
            yield Callout(Kind.SECRET, "The secret {} goes to whoever is behind {}.", (variable, destination))


def _of_audiences(base: Config, proposed: Config) -> Iterator[Callout]:
    before, after = _audiences(base), _audiences(proposed)
    remaining = {watch.id for watch in proposed.watches}
    for name in set(proposed.maintainers) - set(base.maintainers):
        yield Callout(Kind.RECIPIENT, "{} becomes a maintainer.", (name,))
    for name in after:
        if gained := after[name] - before.get(name, set()):
            yield Callout(Kind.RECIPIENT, "{} will hear of {}.", (name, ", ".join(sorted(gained))))
    for name in {*after, *proposed.maintainers} - {*before, *base.maintainers}:
        yield from _secrets_in_destination(name)
    for name in before:
        if lost := (before[name] & remaining) - after.get(name, set()):
            yield Callout(Kind.SILENCE, "{} will no longer hear of {}.", (name, ", ".join(sorted(lost))))


def _audiences(config: Config) -> dict[str, set[str]]:
    """The watches that each recipient hears of."""
    audiences: dict[str, set[str]] = {}
    for watch in config.watches:
        named = [name for key in RECIPIENT_KEYS for name in getattr(watch, key)]
        owners = [name for section in (watch.crawl.sections if watch.crawl else ()) for name in section.owners]
        for name in (*(named or config.maintainers), *owners):
            audiences.setdefault(name, set()).add(watch.id)
    return audiences


def _host(url: str) -> str:
    """The one that a fetch would go to. Where a variable decides that, the URL stands for it."""
    try:
        return url if "${" in "".join(url.split("/")[:3]) else origin(url).host
    except ValueError:
        return url
