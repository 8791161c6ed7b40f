"""Who hears through GitHub's issues, where GitHub does the mailing."""

from collections.abc import Iterable

from watcher.archive.history import History
from watcher.archive.state import State
from watcher.config.model import Config
from watcher.github.environment import has_api
from watcher.notify.report import Report
from watcher.notify.targets import Target

IDENTITY = "github"


def targets(config: Config, history: History, state: State) -> list[Target]:
    """One target serves everybody, so that a change costs one comment however many people it mentions."""
    if not has_api():
        return []
    readers = {watch.id: _logins(config, watch.notify or config.maintainers) for watch in config.watches}
    carers = {watch.id: _logins(config, config.maintainers or watch.notify) for watch in config.watches}

    def send(report: Report) -> None:
        from watcher.github.issues import announce

        announce(report, "issues", readers, carers)

    follows = {watch_id for watch_id, logins in readers.items() if logins}
    return [Target(IDENTITY, "issues", "GitHub issues", send, follows, set(carers))]


def _logins(config: Config, names: Iterable[str]) -> list[str]:
    people = (config.people[name] for name in names if name in config.people)
    return list(dict.fromkeys(person.github for person in people if person.github))
