from pathlib import Path

import click

from watcher.cli.output import quiet_option, say, styled
from watcher.errors import WatcherError
from watcher.text import one_line, plural

_LINES_SHOWN = 20


@click.command("add")
@click.argument("url")
@click.option("--id", "watch_id", help="Its folder under snapshots/.")
@click.option("--title", help="Shown instead of the page's own title.")
@click.option("--note", help="Why the page is watched.")
@click.option("--tag", "tags", multiple=True, help="A tag. May be repeated.")
@click.option("--notify", multiple=True, metavar="WHO", help="A person or an address. May be repeated.")
@click.option("--every", metavar="TIME", help="How often to check, such as 6h or 1d.")
@click.option("--select", multiple=True, metavar="SELECTOR", help="Keep only what this matches. May be repeated.")
@click.option("--download", multiple=True, metavar="PATTERN", help="Keep the linked files that match. May be repeated.")
@click.option("--browser", is_flag=True, help="Read it in a browser. This is set by itself for an empty script shell.")
@click.option("--intranet", is_flag=True, help="Allow a name that leads to a private address.")
@click.option("--force", is_flag=True, help="Add it even if it cannot be read now.")
@quiet_option
@click.pass_obj
def command(root: Path, /, url: str, watch_id: str | None, force: bool, **keys: object) -> None:
    """Add a watch, and show what will be kept of it."""
    from watcher.check.trial import try_watch
    from watcher.config.edit import draft_watch, save

    url = url.strip() if "://" in url else f"https://{url.strip()}"
    text, watch = draft_watch(root, url, watch_id, keys)
    trial = try_watch(root, watch)
    if trial.needs_browser and not watch.uses_browser:
        say("The page is empty until its scripts have run, so it gets ", styled("browser = true", bold=True), ".")
        text, watch = draft_watch(root, url, watch_id, keys | {"browser": True})
        trial = try_watch(root, watch)
    if trial.failure:
        advice = "Check the URL." if trial.failure.kind == "gone" else trial.failure.advice
        cause = f"{trial.failure.cause}. {advice}".strip()
        if not force:
            raise WatcherError(f"Could not read {watch.shown_url}: {cause} Nothing was added; --force adds it anyway.")
        say(styled("It cannot be read now: ", "failed"), cause)
    else:
        lines = [line for line in trial.text.splitlines() if line]
        say(styled(f"This will be kept ({plural(len(lines), 'line')}):\n", bold=True))
        for line in lines[:_LINES_SHOWN]:
            say("  ", one_line(line, 160))
        say(styled(f"  … and {len(lines) - _LINES_SHOWN:,} more\n" if len(lines) > _LINES_SHOWN else "", dim=True))
        if watch.download:
            names = f": {one_line(', '.join(trial.files), 200)}" if trial.files else ""
            say(f"It links to {plural(len(trial.files), 'matching file')}{names}")
    save(root, text)
    say("Added ", styled(watch.id, bold=True), " to watches.toml. `watcher run` takes its first snapshot.")
