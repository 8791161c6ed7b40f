"""The `watcher` command."""

import gc
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import click

from watcher import __version__
from watcher.cli import commands
from watcher.cli.output import complain, quiet_option
from watcher.errors import WatcherError

# git sets these for its hooks and aliases. They would turn our commands on that repository instead of the archive.
_GIT_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == name:
                command: click.Command = import_module(f"{commands.__name__}.{module.name}").command
                return command
        return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-C",
    "root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="Work in this folder.",
)
@click.option(
    "--env-file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Read variables from this file."
)
@quiet_option
@click.version_option(__version__, message="watcher %(version)s")
@click.pass_context
def watcher(context: click.Context, root: Path, env_file: Path | None) -> None:
    """Keeps the history of web pages in git and tells people what changed.

    Try `watcher demo`, or start with `watcher add URL` and `watcher run`.
    """
    from watcher.config.environment import load_environment

    context.obj = root.resolve()
    load_environment(env_file)
    for name in _GIT_LOCATIONS:
        os.environ.pop(name, None)


def main() -> None:
    gc.set_threshold(20_000)  # Runs make many small objects and few cycles.
    try:
        watcher.main(prog_name="watcher")
    except WatcherError as error:
        complain(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | Path) else ""
        complain(f"{place}{error.strerror or error}. Mend that and run again; nothing recorded is lost.")
        sys.exit(1)
    finally:
        gc.freeze()  # Spares the last collection, at exit.
