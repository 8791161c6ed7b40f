"""Turns `watches.toml` and the repository's settings into the workflow's decisions."""

from watcher.config.model import Config
from watcher.errors import UsageError
from watcher.github import runner
from watcher.github.api import Api, ApiError
from watcher.github.environment import repository_is_public

# The most jobs that a matrix may have.
MOST_SHARDS = 256


def extras(config: Config) -> list[str]:
    needed = {
        "browser": any(watch.uses_browser and not watch.paused for watch in config.watches),
        "chat": any(person.channels for person in config.people.values()),
    }
    return [name for name, is_needed in needed.items() if is_needed]


def prepare(config: Config, *, deployed: bool | None) -> None:
    """`deployed` says whether this run's site went out, once that is known."""
    count = config.shards
    if not 1 <= count <= MOST_SHARDS:
        raise UsageError(f"shards is {count}, but a workflow can use 1 to {MOST_SHARDS} runners. Write one of those.")
    runner.set_output("shards", list(range(1, count + 1)) if count > 1 else "")
    runner.set_output("count", count)
    address = "" if deployed is False else _site_address(config)
    runner.set_output("publish", bool(address))
    runner.set_variable("WATCHER_SITE_URL", address)


def _site_address(config: Config) -> str:
    """Empty if the site is not to be deployed."""
    if config.publish_site is False:
        return ""
    if not (config.publish_site or repository_is_public()):
        advice = "Pages would show this private repository's site to anyone. To publish it, set publish_site = true."
        runner.annotate("notice", "The site is not published", advice)
        return ""
    try:
        pages = Api().get("pages")
    except ApiError as error:
        if error.status not in (403, 404):
            raise
        pages = {}
    if pages.get("build_type") != "workflow":
        advice = 'Under Settings > Pages, set Source to "GitHub Actions". Snapshots and alerts work without it.'
        runner.annotate("notice", "The site is not published", advice)
        return ""
    return str(pages["html_url"])
