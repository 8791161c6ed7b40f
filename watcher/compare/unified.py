"""The diff that `patch` and `git apply` read."""

import re

from watcher.compare.align import common, gaps

_CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def unified(old_text: str, new_text: str, name: str) -> str:
    old, new = _LINE.findall(old_text), _LINE.findall(new_text)
    hunks: list[list[tuple[range, range]]] = []
    for before, after, _ in gaps(common(old, new), len(old), len(new)):
        if before or after:
            if not hunks or before.start - hunks[-1][-1][0].stop > 2 * _CONTEXT:
                hunks.append([])
            hunks[-1].append((before, after))
    lines = [f"--- a/{name}\n", f"+++ b/{name}\n"] if hunks else []
    for hunk in hunks:
        (first, new_first), (last, new_last) = hunk[0], hunk[-1]
        lead, trail = min(_CONTEXT, first.start), min(_CONTEXT, len(old) - last.stop)
        position, end = first.start - lead, last.stop + trail
        lines.append(f"@@ -{_extent(position, end)} +{_extent(new_first.start - lead, new_last.stop + trail)} @@\n")
        for before, after in hunk:
            lines += (f" {line}" for line in old[position : before.start])
            lines += [*(f"-{old[at]}" for at in before), *(f"+{new[at]}" for at in after)]
            position = before.stop
        lines += (f" {line}" for line in old[position:end])
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _extent(start: int, stop: int) -> str:
    return str(stop) if stop - start == 1 else f"{start + (stop > start)},{stop - start}"
