"""Measurements that drive the installed `watcher` command against loopback servers."""
