import click


@click.command("schema")
def command() -> None:
    """Print a JSON Schema of watches.toml, for editors."""
    from watcher.config.schema import schema_text

    click.echo(schema_text(), nl=False)
