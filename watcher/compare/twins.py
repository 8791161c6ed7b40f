"""Lines of two readings that differ only in noise, found beside lines that have really changed."""

from collections import defaultdict

from watcher.compare.align import common
from watcher.compare.reduced import reduced
from watcher.compare.verdict import same_content

# Up to this many, equal lines are reduced too, since one post's age may become the next one's.
_FEW_LINES = 4000


def with_old_passing_text(old: str, new: str) -> str:
    """The new text with the old form of each such line."""
    before, after = old.split("\n"), new.split("\n")
    steady = set(before) & set(after) if len(before) + len(after) > _FEW_LINES else set()
    was, now = ([line if line in steady else reduced(line).words for line in lines] for lines in (before, after))
    twins = {at: earlier for earlier, at in common(was, now)}
    moved = defaultdict(list)
    for earlier in sorted(set(range(len(before))) - set(twins.values()), reverse=True):
        moved[was[earlier]].append(earlier)
    twins |= {at: moved[words].pop() for at, words in enumerate(now) if at not in twins and moved[words]}
    for at, earlier in twins.items():
        if before[earlier] != after[at] and now[at] and same_content(before[earlier], after[at]):
            after[at] = before[earlier]
    return "\n".join(after)
