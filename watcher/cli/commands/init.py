from pathlib import Path

import click

from watcher.cli.output import quiet_option, say, show, styled

_STEPS = """\
  1. Add a page:  watcher add https://example.org/terms
  2. Create an empty repository on GitHub, and push this one to it:
       git add . && git commit -m "Start an archive"
       git remote add origin https://github.com/YOU/NAME.git && git push -u origin HEAD
     That push starts the first run.
  3. For the site: Settings > Pages > Source: "GitHub Actions".
     A private repository also needs publish_site = true, since anyone can read its site.
  4. For the issue forms: Settings > Actions > General > "Allow GitHub Actions to create and approve pull requests".
  5. For mail or ${WATCH_*} values: Settings > Secrets and variables > Actions > a secret named WATCHER_ENV,
     with one NAME=value a line. People with github = "name" get alerts without it."""


@click.command("init")
@click.option("--from", "source", metavar="URL[@COMMIT]", help="The git URL that the workflows install watcher from.")
@click.option("--update", is_flag=True, help="Replace the workflows, forms and schema with this version's.")
@quiet_option
@click.pass_obj
def command(root: Path, source: str | None, update: bool) -> None:
    """Make this folder an archive that runs on GitHub.

    It gets a watches.toml, workflows, issue forms and a README, and no code. The workflows install watcher at one
    commit: by default, the one that is running now.
    """
    from watcher.archive.repository import Repository
    from watcher.github.scaffold import write_archive
    from watcher.github.source import pinned_source, remaining_step

    pinned = pinned_source(source)
    Repository.ensure(root)
    written, kept = write_archive(root, pinned, update=update)
    for path in written:
        say(styled("wrote  ", "added"), path)
    for path in kept:
        say(styled("kept   ", dim=True), path)
    say("\nThe workflows install ", styled(pinned, bold=True))
    if step := remaining_step(pinned):
        show(styled(step, "minor"))
    if not update:
        say(styled("\nWhat is left to do:\n", bold=True), _STEPS)
