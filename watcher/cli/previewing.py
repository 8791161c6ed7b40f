"""A preview on the terminal."""

from watcher.archive.commits import time_of
from watcher.cli.output import show, styled
from watcher.preview.report import Preview
from watcher.text import one_line, plural

_LEFT_OUT_SHOWN = 30


def print_preview(preview: Preview) -> None:
    show(styled(preview.watch_id, bold=True), "  ", styled(preview.url, dim=True))
    if preview.failure:
        show(styled("\nCannot be read: ", "failed"), f"{preview.failure.cause}. {preview.failure.advice}".strip())
    else:
        lines = preview.text.splitlines()
        _heading(f"Kept ({plural(sum(map(bool, lines)), 'line')})")
        show("\n".join(f"  {line}".rstrip() for line in lines))
        _left_out(preview)
        _furniture(preview)
        _volatile(preview)
    _past_alerts(preview)
    _suggestion(preview)
    show()


def _heading(text: str) -> None:
    show("\n", styled(text, "new", bold=True))


def _left_out(preview: Preview) -> None:
    if preview.left_out:
        _heading(f"Left out ({plural(len(preview.left_out), 'part')})")
    for part in preview.left_out[:_LEFT_OUT_SHOWN]:
        show("  ", styled(f"{part.reason}: ", dim=True), one_line(part.text, 100))
    if len(preview.left_out) > _LEFT_OUT_SHOWN:
        show(f"  … and {len(preview.left_out) - _LEFT_OUT_SHOWN:,} more; --json lists them all.")


def _furniture(preview: Preview) -> None:
    if preview.furniture:
        _heading(f"Kept, but taken for the site's furniture ({plural(len(preview.furniture), 'line')})")
        show("\n".join(f"  {one_line(line, 100)}" for line in preview.furniture))
        show('\n  A change to these alone raises no alert. To hear of it, set select or content = "page".')


def _volatile(preview: Preview) -> None:
    if not (preview.volatile or preview.rule):
        _heading("Two fetches read the same.")
        return
    _heading("Differs between two fetches")
    for line in preview.volatile or ["The order of its lines."]:
        show("  ", one_line(line, 140))
    show("\n  That raises no alert by itself.", " To keep it out of diffs too, add:" if preview.rule else "")
    if preview.rule:
        _rule(preview.rule)


def _rule(toml: str) -> None:
    for line in toml.split("\n"):
        show("  ", styled(line, bold=True))


def _past_alerts(preview: Preview) -> None:
    if not preview.past_alerts:
        return
    alerts = plural(len(preview.past_alerts), "alert")
    _heading(f"These rules would have silenced {len(preview.silenced)} of the last {alerts}")
    for alert in preview.past_alerts:
        fate = styled(f"{alert.fate:<12}", {"silenced": "minor", "announced": "changed"}.get(alert.fate, "failed"))
        show("  ", fate, f"{time_of(alert.name):%Y-%m-%d}  ", styled(alert.name, dim=True), "  ", alert.summary)


def _suggestion(preview: Preview) -> None:
    if suggestion := preview.suggestion:
        _heading(f"One part of the page raised {plural(len(suggestion.silences), 'alert')} by itself")
        show("\n".join(f"  {one_line(line, 100)}" for line in suggestion.hides))
        show("\n  If that is noise to you, this rule silences them:")
        _rule(suggestion.rule)
