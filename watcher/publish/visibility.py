"""What stays off the site: private watches, and whatever `withhold` names."""

import re
from collections.abc import Iterable

from watcher.archive.layout import PAGES, About, join
from watcher.config.ids import default_id
from watcher.config.model import Config, Watch

# An entry may be pasted from the site or from the repository.
_SURROUNDINGS = re.compile(
    r"^(?:(?:\w+://.*?/)?watches|snapshots)/|(?:/index\.html|/content\.md|(?<=Z-[0-9a-f]{8})(?:-\d+)?\.html)(?:#.*)?$"
)


class Visibility:
    def __init__(self, config: Config) -> None:
        self.watches = {watch.id: watch for watch in config.watches}
        self._entries: dict[str, set[int]] = {}
        for position, entry in enumerate(config.withhold):
            for form in (entry.strip(), _SURROUNDINGS.sub("", entry.strip())):
                self._entries.setdefault(form.rstrip("/").lower(), set()).add(position)
        # The positions of the entries that have named something.
        self.used: set[int] = set()

    def hides_watch(self, watch_id: str) -> bool:
        watch = self.watches.get(watch_id)
        is_hidden = self._names(watch_id, *_urls(watch)) or (watch is not None and watch.is_private)
        if is_hidden:
            self._names(*(entry for entry in self._entries if entry.startswith(f"{watch_id.lower()}/")))
        return is_hidden

    def hides_change(self, watch_id: str, name: str) -> bool:
        return self._names(name, f"{watch_id}/changes/{name}")

    def hides_version(self, watch_id: str, folder: str, about: About) -> bool:
        """What was recorded in private stays so, even after the watch has stopped sending its secret."""
        is_withheld = self._names(join(watch_id, folder), about.url, about.final_url)
        return is_withheld or (about.private and not self.opens(watch_id))

    def hides_url(self, watch_id: str, url: str) -> bool:
        """A crawled page, which need not exist."""
        if not self._entries:
            return False
        try:
            return self._names(
                url, *(join(watch_id, PAGES, default_id(url, always_hash=each)) for each in (False, True))
            )
        except ValueError:  # It is no valid URL, and so has no folder.
            return self._names(url)

    def opens(self, watch_id: str) -> bool:
        return watch_id in self.watches and self.watches[watch_id].private is False

    def _names(self, *names: str) -> bool:
        if not self._entries:
            return False
        positions = {at for name in names if name for at in self._entries.get(name.rstrip("/").lower(), ())}
        self.used |= positions
        return bool(positions)


def _urls(watch: Watch | None) -> Iterable[str]:
    return (watch.url, watch.shown_url) if watch else ()
