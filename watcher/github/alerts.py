"""Who hears through GitHub's issues, where GitHub does the mailing."""

from collections.abc import Iterable, Mapping
from functools import partial

from msgspec.structs import replace

from watcher.archive.history import History
from watcher.archive.state import Cursor, State
from watcher.config.model import Config
from watcher.github.environment import has_api
from watcher.notify.report import Report
from watcher.notify.schedule import FREQUENCIES, Frequency
from watcher.notify.targets import Target
from watcher.notify.topics import topics_of

# GitHub names, by topic.
Logins = Mapping[str, list[str]]


def targets(config: Config, history: History, state: State) -> list[Target]:
    """One for each frequency, so that a change costs one comment however many people it mentions."""
    if not has_api():
        return []
    readers: dict[Frequency, dict[str, list[str]]] = {"each": {}}
    carers: dict[str, list[str]] = {}
    for watch in config.watches:
        faster = set[str]()
        for frequency, names in zip(FREQUENCIES, config.hear_changes(watch), strict=True):
            if logins := [login for login in _logins(config, names) if login not in faster]:
                readers.setdefault(frequency, {})[watch.id] = logins
                faster.update(logins)
        for topic in topics_of(watch):
            for login in _logins(config, topic.section.owners) if topic.section else ():
                usual = (each for each, its in readers.items() if login in its.get(watch.id, ()))
                readers[next(usual, "each")].setdefault(topic.name, []).append(login)
        carers[watch.id] = _logins(config, config.hear_failures(watch))
    _hand_over(state, readers)
    return [_target(frequency, its_readers, carers) for frequency, its_readers in readers.items()]


def _hand_over(state: State, readers: Mapping[Frequency, Logins]) -> None:
    """A topic that has left a digest goes on, at its new frequency, from where that digest had got to."""
    keys = {frequency: _target(frequency, {}, {}).cursor_key(frequency) for frequency in FREQUENCIES}
    for frequency, key in keys.items():
        if not (old := state.cursors.get(key)) or not (left := old.topics - readers.get(frequency, {}).keys()):
            continue
        state.cursors[key] = replace(old, topics=old.topics - left, moves=old.moves + 1)
        for topic in left:
            if heir := next((each for each in FREQUENCIES if topic in readers.get(each, {})), None):
                new = state.cursors.get(keys[heir], Cursor(old.change, old.time))
                starts = new.starts | {topic: old.starts.get(topic, old.change)}
                topics = new.topics if heir == "each" else new.topics | {topic}
                state.cursors[keys[heir]] = replace(new, starts=starts, topics=topics, moves=new.moves + 1)


def _target(frequency: Frequency, readers: Logins, carers: Logins) -> Target:
    target = Target(f"github-{frequency}", "issues", "GitHub issues", partial(_send, readers, carers))
    target.hears_failures = set(carers) if frequency == "each" else set()
    target.faults_only = readers.keys() - carers.keys()
    for topic in readers:
        target.follow(topic, frequency)
    return target


def _send(readers: Logins, carers: Logins, report: Report) -> None:
    from watcher.github.issues import announce

    announce(report, readers, carers)


def _logins(config: Config, names: Iterable[str]) -> list[str]:
    people = (config.people[name] for name in names if name in config.people)
    return list(dict.fromkeys(person.github for person in people if person.github))
