"""The one source of the current time."""

import os
from datetime import UTC, datetime

from watcher.errors import UsageError


def now() -> datetime:
    """The time in UTC, to the second. `WATCHER_NOW` sets it, to replay old captures or rehearse a schedule."""
    fixed = os.environ.get("WATCHER_NOW")
    try:
        moment = datetime.fromisoformat(fixed) if fixed else datetime.now(UTC)
    except ValueError:
        raise UsageError(f"WATCHER_NOW is {fixed!r}. Write a time such as 2027-01-31T09:00:00Z.") from None
    return moment.astimezone(UTC).replace(microsecond=0)
