"""A source to bytes or a named failure."""
