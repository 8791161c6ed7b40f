"""The branches that watcher keeps beside the archive."""

STATE_BRANCH = "watcher-state"
SUBSCRIBERS_BRANCH = "watcher-subscribers"
OWN_BRANCHES = (STATE_BRANCH, SUBSCRIBERS_BRANCH)
