"""A small site that changes, and a week of runs over it."""
