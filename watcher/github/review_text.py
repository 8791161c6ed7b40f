"""A review as Markdown, for a job's summary, a comment or a pull request. Every value in it is only quoted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from watcher.github.callouts import Callout
from watcher.github.markdown import block, code, fitted
from watcher.github.privacy import PrivateWatches
from watcher.github.review import Reviewed
from watcher.preview.report import Preview
from watcher.text import one_line, plural

_CALLOUTS_LIMIT, _WATCHES_LIMIT = 20_000, 38_000


def review_text(callouts: Sequence[Callout], reviewed: Sequence[Reviewed] | None) -> str:
    """`reviewed` is None when no preview could be had."""
    if reviewed is None:
        watches = "There is no preview. The log of the job that makes it says why."
    else:
        watches = _watches(reviewed) or "No watch is added or edited."
    return f"{_callouts(callouts)}\n\n{watches}"


def summary_text(callouts: Sequence[Callout], reviewed: Sequence[Reviewed], private: PrivateWatches) -> str:
    """For a job's summary, on which no private watch appears. The comment names them, as the proposal itself does."""
    shown = [each for each in callouts if all(private.hidden_in(value) == value for value in each.values)]
    watches = [each for each in reviewed if each.watch_id not in private.ids]
    if (len(shown), len(watches)) == (len(callouts), len(reviewed)):
        return review_text(callouts, reviewed)
    left_out = f"{plural(len(callouts) - len(shown), 'call-out')} and {plural(len(reviewed) - len(watches), 'preview')}"
    note = f"**{left_out} concern private watches.** They are in the pull request's comment and in this job's log."
    return "\n\n".join(filter(None, [note, _callouts(shown) if shown else "", _watches(watches)]))


def _watches(reviewed: Sequence[Reviewed]) -> str:
    room = max(1500, min(12_000, _WATCHES_LIMIT // (2 * len(reviewed) or 1)))
    return fitted([_watch(each, room) for each in reviewed], _WATCHES_LIMIT)


def _callouts(callouts: Sequence[Callout]) -> str:
    if not callouts:
        return "**Nothing to weigh:** no command, secret, private address, new recipient or other file."
    counts = ", ".join(f"{kind.label.lower()} ({count:,})" for kind, count in Counter(c.kind for c in callouts).items())
    lines = [f"- **{each.kind.label}.** {each.text(lambda value: code(value, 500))}" for each in callouts]
    return f"### To weigh before merging: {counts}\n\n" + fitted(lines, _CALLOUTS_LIMIT, "\n")


def _watch(reviewed: Reviewed, room: int) -> str:
    edited = reviewed.edited
    parts = [f"### {'Added' if edited is None else 'Edited'}: {code(reviewed.watch_id)}"]
    if edited:
        parts.append(f"Changed keys: {code(', '.join(edited))}")
    if reviewed.duplicates:
        parts.append(f"**Possible duplicate** of {code(', '.join(reviewed.duplicates))}.")
    if reviewed.preview:
        parts += [*_reading(reviewed.preview, room), *_past_alerts(reviewed.preview)]
    elif edited is None:
        parts.append("It was not fetched, since this proposal has too many watches.")
    return "\n\n".join(filter(None, parts))


def _reading(preview: Preview, room: int) -> Iterator[str]:
    yield f"{code(preview.title, 120)} {code(preview.url)}".strip()
    if preview.failure:
        yield f"**No text to show:** {code(f'{preview.failure.cause}. {preview.failure.advice}')}"
        return
    lines = [line for line in preview.text.splitlines() if line]
    yield _folded(f"Kept: {plural(len(lines), 'line')}", lines, room, is_open=len(lines) <= 25)
    if preview.left_out:
        parts = [one_line(f"{part.reason}: {part.text}", 140) for part in preview.left_out]
        yield _folded(f"Left out: {plural(len(parts), 'part')}", parts, room // 3)
    if preview.furniture:
        title = f"Kept, but taken for furniture, whose changes raise no alert: {plural(len(preview.furniture), 'line')}"
        yield _folded(title, [one_line(line, 140) for line in preview.furniture], room // 6)
    if not (preview.volatile or preview.rule):
        yield "Two fetches read the same."
        return
    yield "**Volatile:** this differs between two fetches, which raises no alert by itself."
    yield block("\n".join(preview.volatile) or "The order of its lines.", limit=1500)
    if preview.rule:
        yield f"To keep it out of diffs too, add:\n\n{block(preview.rule, 'toml', 1500)}"


def _past_alerts(preview: Preview) -> Iterator[str]:
    if alerts := preview.past_alerts:
        title = f"These rules would have silenced {len(preview.silenced)} of the last {plural(len(alerts), 'alert')}"
        lines = [one_line(f"{alert.fate}: {alert.name} {alert.summary}", 140) for alert in alerts]
        yield _folded(title, lines, 4500, is_open=bool(preview.silenced))
    if suggestion := preview.suggestion:
        yield f"**One part of the page raised {plural(len(suggestion.silences), 'alert')} by itself:**"
        yield block("\n".join(one_line(line, 140) for line in suggestion.hides), limit=1500)
        yield f"If that is noise to you, this rule silences them:\n\n{block(suggestion.rule, 'toml', 1500)}"


def _folded(title: str, lines: Sequence[str], room: int, *, is_open: bool = False) -> str:
    text = block("\n".join(lines), limit=room)
    return f"<details{' open' * is_open}><summary>{title}</summary>\n\n{text}\n\n</details>"
