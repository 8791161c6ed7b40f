"""Keeps the history of web pages in git and tells people what changed."""

__version__ = "0.1.0"
