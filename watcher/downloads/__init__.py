"""Keeps and watches the files that a page links to."""
