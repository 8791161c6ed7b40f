from pathlib import Path

import click

from watcher.cli.running import no_notify_option, progress, reported, run_options


@click.command("recheck")
@click.argument("name", metavar="ID")
@click.option("--section", metavar="NAME", help="Revisit only this section's pages.")
@no_notify_option
@run_options
@click.pass_obj
def command(
    root: Path, name: str, section: str | None, no_notify: bool, push: bool, local: bool, as_json: bool
) -> None:
    """Revisit a crawl's pages that had problems.

    The rest of the audit stays as of the last full crawl.
    """
    from msgspec.structs import replace

    from watcher.crawl.findings import AUDIT
    from watcher.crawl.sections import section_named
    from watcher.errors import UsageError
    from watcher.pipeline import Run

    run = Run(root)
    watch = run.config.find(name)
    if not watch.crawl:
        raise UsageError(
            f"{watch.id} is a single page. `watcher run {watch.id}` checks it; crawl = true audits its site."
        )
    section_name = "" if section is None else section_named(watch.crawl, section).name
    with reported(run, as_json), run.holding(push=push, local=local):
        jobs = [replace(job, recheck=section_name) for job in run.due(run.select([watch.id]), force=True)]
        if any(AUDIT not in job.files for job in jobs):
            raise UsageError(f"{watch.id} has not been crawled yet. Run `watcher run {watch.id}` first.")
        run.finish(run.check(jobs, progress), notify=not no_notify)
