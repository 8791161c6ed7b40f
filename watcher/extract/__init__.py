"""Bytes and rules to a readable document, with no I/O."""
