"""Turns the files of other monitors into watches."""
