from pathlib import Path

import click

from watcher.cli.output import json_option, quiet_option, say, show_json
from watcher.text import plural


@click.command("validate")
@json_option
@quiet_option
@click.pass_obj
def command(root: Path, as_json: bool) -> None:
    """Check watches.toml, and fetch nothing."""
    from watcher.config.load import ConfigError, load
    from watcher.github.runner import annotating_config_errors

    try:
        with annotating_config_errors():
            config = load(root)
    except ConfigError as error:
        if as_json:
            show_json({"valid": False, "problems": [vars(problem) for problem in error.problems]})
        raise
    if as_json:
        show_json({"valid": True, "problems": []})
    else:
        say(f"watches.toml is valid: {plural(len(config.watches), 'watch')}.")
