from pathlib import Path
from typing import TYPE_CHECKING

import click

from watcher.cli.output import json_option, quiet_option, say, show, show_json, styled
from watcher.errors import UsageError
from watcher.text import one_line, plural

if TYPE_CHECKING:
    from watcher.config.importers.plan import Plan

_WATCHES_SHOWN = 20
_IDS_SHOWN = 3


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--tag", "tags", multiple=True, help="A tag for every new watch. May be repeated.")
@click.option("--notify", multiple=True, metavar="WHO", help="A person or an address. May be repeated.")
@click.option("--dry-run", is_flag=True, help="Say what would be added, and write nothing.")
@json_option
@quiet_option
@click.pass_obj
def command(
    root: Path, /, path: Path, tags: tuple[str, ...], notify: tuple[str, ...], dry_run: bool, as_json: bool
) -> None:
    """Add the watches of another monitor, or a list of URLs.

    PATH is a urlwatch or webchanges job file, a changedetection.io backup, a wwwdiff folder, OPML, or a file with
    one URL a line.
    """
    from watcher.config.edit import draft_watch, save
    from watcher.config.importers.plan import plan_import
    from watcher.config.importers.recognise import read_path
    from watcher.config.load import read_text
    from watcher.config.model import FILE_NAME

    if tags or notify:
        # A mistyped option is refused as `add` refuses it, and not blamed on every job.
        draft_watch(root, "https://example.org/", "_import-options", {"tags": tags, "notify": notify})
    found = read_path(path)
    plan = plan_import(read_text(root) if (root / FILE_NAME).exists() else "", found, tags, notify)
    if plan.added and not dry_run:
        save(root, plan.text)
    if as_json:
        show_json({"format": found.format, "dry_run": dry_run} | _as_json(plan))
    else:
        _report(plan, found.format, dry_run)
    if not plan.added and not plan.present:
        raise UsageError(f"Nothing in {path} could be imported.")


def _as_json(plan: "Plan") -> dict[str, object]:
    return {
        "added": [{"id": key, "from": each.place, "review": each.review or None} for key, each in plan.added.items()],
        "already_watched": plan.present,
        "skipped": [{"from": draft.place, "reason": draft.problem} for draft in plan.skipped],
        "not_carried_over": [vars(omission) | {"watches": ids} for omission, ids in plan.omissions.items()],
        "variables": [vars(variable) for variable in plan.variables],
    }


def _report(plan: "Plan", origin: str, dry_run: bool) -> None:
    for watch_id, draft in list(plan.added.items())[:_WATCHES_SHOWN]:
        say(
            styled("+ ", "added"), watch_id, styled(f"  {one_line(draft.keys.get('title', ''), 60)}".rstrip(), dim=True)
        )
    if len(plan.added) > _WATCHES_SHOWN:
        say(styled(f"  … and {len(plan.added) - _WATCHES_SHOWN:,} more", dim=True))
    reviews: dict[str, list[str]] = {}
    for watch_id, draft in plan.added.items():
        if draft.review:
            reviews.setdefault(draft.review, []).append(watch_id)
    omissions = [f"{each.setting}{_some(ids)}: {each.reason}" for each, ids in plan.omissions.items()]
    sections = {
        "Not carried over as it was:": omissions,
        "Paused until you have reviewed it and removed `paused`:": [why + _some(ids) for why, ids in reviews.items()],
        "Set these in the environment or an --env-file:": [f"{each.name}: {each.origin}" for each in plan.variables],
        "Skipped:": [f"{draft.place}: {draft.problem}" for draft in plan.skipped],
    }
    for heading, lines in sections.items():
        if lines:
            show(styled(f"\n{heading}", bold=True))
            show("\n".join(f"  {one_line(line, 400)}" for line in lines))
    summary = f"{'Would add' if dry_run else 'Added'} {plural(len(plan.added), 'watch')} from {origin}."
    if plan.present:
        summary += f" Already watched, and left unchanged: {len(plan.present):,}{_some(plan.present)}."
    if plan.added and not dry_run:
        summary += " `watcher preview` shows what will be kept."
    say("\n" if plan.added or plan.skipped else "", summary)


def _some(ids: list[str]) -> str:
    more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    return f" ({', '.join(ids[:_IDS_SHOWN])}{more})" if ids else ""
