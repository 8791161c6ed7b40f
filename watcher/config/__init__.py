"""`watches.toml` to validated, immutable values, and edits that keep its comments."""
