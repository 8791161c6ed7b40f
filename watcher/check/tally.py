"""A run's results in one line."""

from collections import Counter
from collections.abc import Collection

from watcher.check.values import Outcome, Result
from watcher.text import plural

# In the order that people want to hear of them.
OUTCOMES: tuple[Outcome, ...] = ("changed", "minor", "new", "rebaselined", "unchanged", "failed", "skipped")


def tally(results: Collection[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    parts = (f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES if counts[outcome])
    return f"{plural(len(results), 'watch')}: {', '.join(parts)}"
