"""`preview --base`: a proposed `watches.toml` beside an earlier one."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from watcher.archive.history import History
from watcher.archive.proposals import commit_named, config_at, files_changed_since
from watcher.archive.repository import Repository
from watcher.cli.output import show, show_json, styled
from watcher.cli.previewing import print_preview
from watcher.config.model import Config, Watch
from watcher.errors import UsageError
from watcher.github import runner
from watcher.github.callouts import Callout, callouts
from watcher.github.privacy import PrivateWatches
from watcher.github.review import (
    MOST_PREVIEWS,
    PULL_REQUEST,
    Reviewed,
    base_config,
    review,
    save_reviews,
    without_private_text,
)
from watcher.github.review_text import summary_text
from watcher.text import one_line


def show_review(
    root: Path,
    revision: str,
    config: Config,
    watches: Sequence[Watch],
    out: Path | None,
    *,
    untrusted: bool,
    as_json: bool,
) -> None:
    if not (root / ".git").exists():
        raise UsageError(f"{root} is not a git repository, so there is no base to compare with. Drop --base.")
    repository = Repository(root)
    commit = commit_named(repository, revision)
    base = base_config(config_at(repository, commit))
    weighed = callouts(base, config, files_changed_since(repository, commit))
    reviewed = review(root, base, config, watches, History(Repository(root, base.archive_branch)), untrusted=untrusted)
    private = PrivateWatches(base, config)
    public = without_private_text(reviewed, private.ids)
    runner.add_summary(summary_text(weighed, public, private))
    if out:
        save_reviews(out, {PULL_REQUEST: public})
    if as_json:
        sentences = [{"kind": each.kind.name.lower(), "text": each.text(str)} for each in weighed]
        show_json({"callouts": sentences, "watches": list(map(_as_json, reviewed))})
    else:
        _print(weighed, reviewed)


def _as_json(reviewed: Reviewed) -> dict[str, object]:
    fields = msgspec.to_builtins(reviewed)
    return dict(fields.pop("preview") or {}) | dict(fields)


def _print(weighed: Sequence[Callout], reviewed: Sequence[Reviewed]) -> None:
    for each in reviewed:
        what = "Added" if each.edited is None else f"Edited ({', '.join(each.edited)})"
        show(styled(f"{what}: ", "new", bold=True), each.watch_id)
        if each.duplicates:
            show(styled("Possible duplicate of ", "minor"), ", ".join(each.duplicates))
        if each.preview:
            print_preview(each.preview)
        elif each.edited is None:
            show(f"It was not fetched: an untrusted file gets {MOST_PREVIEWS} previews.")
    if not reviewed:
        show("No watch is added or edited.")
    show(styled("To weigh before merging" if weighed else "Nothing to weigh.", bold=True))
    for callout in weighed:
        show("  ", styled(f"{callout.kind.label:<12}", "minor"), callout.text(one_line))
