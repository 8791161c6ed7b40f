from pathlib import Path

import click

from watcher.cli.output import show
from watcher.errors import UsageError

_PORTS = range(8000, 8020)


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Listen on this port. By default, the first free from 8000."
)
@click.pass_obj
def command(root: Path, port: int | None) -> None:
    """Show the site on this computer alone, until Ctrl-C."""
    from contextlib import suppress

    from watcher.publish import urls
    from watcher.publish.server import listen

    if not (root / urls.SITE / urls.HOME).exists():
        raise UsageError(f"There is no site in {root} yet. Make it with `watcher run` or `watcher build`.")
    with listen(root / urls.SITE, _PORTS if port is None else [port]) as server, suppress(KeyboardInterrupt):
        show(f"Serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)")
        server.serve_forever()
