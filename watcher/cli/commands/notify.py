import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from watcher.cli.output import complain, say, show, show_json, show_table, styled
from watcher.cli.running import reported, run_options
from watcher.errors import UsageError, WatcherError

if TYPE_CHECKING:
    from watcher.pipeline import Run


@click.command("notify")
@click.option("--test", metavar="ADDRESS", help="Prove the settings with a message to an address or a person.")
@click.option("--dry-run", is_flag=True, help="Show what is owed to whom, and send nothing.")
@run_options
@click.pass_obj
def command(root: Path, test: str | None, dry_run: bool, push: bool, local: bool, as_json: bool) -> None:
    """Read the mailbox, and send what is recorded but not yet announced."""
    from watcher.pipeline import Run

    if dry_run + push + (test is not None) > 1:
        raise UsageError("--test, --dry-run and --push each do something else. Give one of them.")
    run = Run(root)
    if test is not None:
        _test(run, test.strip(), as_json)
    elif dry_run:
        _show_owed(run, as_json)
    else:
        with reported(run, as_json), run.holding(push=push, local=local):
            run.notify()
        if not (as_json or (run.report.delivery and run.report.delivery.sent)):
            say("Nothing is owed to anyone.")


def _test(run: "Run", who: str, as_json: bool) -> None:
    from watcher.archive.history import History
    from watcher.archive.repository import Repository
    from watcher.notify.trial import prove_settings

    results = list(prove_settings(run.config, History(Repository.ensure(run.root, run.config.archive_branch)), who))
    problems = [str(each) for each in results if isinstance(each, WatcherError)]
    done = [each for each in results if isinstance(each, str)]
    if as_json:
        show_json({"done": done, "problems": problems})
    elif done:
        say("\n".join(done))
    for problem in problems:
        complain(problem)
    sys.exit(bool(problems))


def _show_owed(run: "Run", as_json: bool) -> None:
    from watcher.archive.history import History
    from watcher.archive.repository import Repository
    from watcher.archive.state import load_state
    from watcher.notify.trial import owed

    repository = Repository(run.root, run.config.archive_branch)
    debts = list(owed(run.config, History(repository), load_state(repository)))
    if as_json:
        show_json({"owed": [debt._asdict() for debt in debts]})
    elif not debts:
        show("Nothing is owed to anyone.")
    else:
        rows = [[debt.to, f"{debt.due:%a %Y-%m-%d %H:%M}" if debt.due else "now", debt.subject] for debt in debts]
        show_table([[styled(heading, bold=True) for heading in ("TO", "DUE", "SUBJECT")], *rows])
