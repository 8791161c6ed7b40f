import csv
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from watcher.cli.output import Command, json_option, quiet_option, say, show, show_json, show_table, styled
from watcher.cli.running import local_option
from watcher.errors import UsageError
from watcher.text import plural

if TYPE_CHECKING:
    from watcher.notify.roster import Roster, Row


def _editing_options(command: Command) -> Command:
    push = click.option("--push", is_flag=True, help="Fetch first, and push the change.")
    return push(local_option(quiet_option(command)))


@click.group("subscribers", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, add, remove and export subscribers. Needs WATCHER_KEY."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@command.command("list")
@json_option
@click.pass_obj
def list_(root: Path, as_json: bool) -> None:
    """Show subscriptions, opt-outs and suspended addresses."""
    rows = _rows(root)
    if as_json:
        show_json({"subscribers": [row._asdict() for row in rows]})
    elif rows:
        show_table([[styled(name.upper(), bold=True) for name in rows[0]._fields], *rows])
    else:
        show("There are no subscribers yet.")


@command.command("export")
@click.pass_obj
def export(root: Path) -> None:
    """Print the same as CSV."""
    from watcher.notify.roster import Row

    # A spreadsheet would run a stranger's name that starts like a formula.
    rows = [[f"'{cell}" if cell.startswith(tuple("=+-@")) else cell for cell in row] for row in _rows(root)]
    csv.writer(sys.stdout).writerows([Row._fields, *rows])


@command.command("add")
@click.argument("words", metavar="ADDRESS... ID...", nargs=-1, required=True)
@click.option("--frequency", type=click.Choice(["each", "daily", "weekly"]), default="each", show_default=True)
@click.option("--name", default="", help="Their name, for the list.")
@_editing_options
@click.pass_obj
def add(root: Path, words: tuple[str, ...], frequency: str, name: str, push: bool, local: bool) -> None:
    """Subscribe addresses to watches, or to sections as ID#SECTION, without asking them to confirm."""
    with _editing(root, push, local) as roster:
        count = roster.add(words, frequency, name)
    say(f"Added {plural(count, 'subscription')}." if count else "They are subscribed already.")


@command.command("remove")
@click.argument("words", metavar="ADDRESS... [ID...]", nargs=-1, required=True)
@_editing_options
@click.pass_obj
def remove(root: Path, words: tuple[str, ...], push: bool, local: bool) -> None:
    """Stop the mail to addresses: about some watches, or all of it."""
    with _editing(root, push, local) as roster:
        count = roster.remove(words)
    say(f"Unsubscribed {plural(count, 'address')}.")


@command.command("resume")
@click.argument("address")
@_editing_options
@click.pass_obj
def resume(root: Path, address: str, push: bool, local: bool) -> None:
    """Lift an address's suspension and its opt-outs from watches.toml."""
    with _editing(root, push, local) as roster:
        if not roster.subscribers.resume(address.strip()):
            raise UsageError(f"{address} is not suspended and has not left. `watcher subscribers list` shows who is.")
    say(f"Mail to {address} resumes.")


def _rows(root: Path) -> "list[Row]":
    from watcher.archive.repository import Repository
    from watcher.config.load import load
    from watcher.notify.roster import Roster

    config = load(root)
    return Roster(config, Repository(root, config.archive_branch)).rows() if (root / ".git").exists() else []


@contextmanager
def _editing(root: Path, push: bool, local: bool) -> "Iterator[Roster]":
    from watcher.notify.roster import Roster
    from watcher.pipeline import Run

    run = Run(root)
    with run.holding(push=push, local=local):
        roster = Roster(run.config, run.repository)
        yield roster
        roster.subscribers.save()
        run.push()
