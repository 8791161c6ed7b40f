"""Keeps the names of private watches out of job summaries."""

import re

from watcher.config.model import Config


class PrivateWatches:
    """Those that are private in any of these configs: a proposal cannot open a watch before it is merged."""

    def __init__(self, *configs: Config) -> None:
        self.ids = {watch.id for config in configs for watch in config.watches if watch.is_private}
        urls = {watch.shown_url for config in configs for watch in config.watches if watch.id in self.ids}
        names = sorted((self.ids | urls) - {""}, key=len, reverse=True)
        self._pattern = names and re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, names))})(?![\w-]|\.\w)")

    def hidden_in(self, text: str) -> str:
        return self._pattern.sub("(private)", text) if self._pattern else text
