"""Checking on many machines, and recording on one."""
