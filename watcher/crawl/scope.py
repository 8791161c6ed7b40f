"""Which URLs a crawl may take as pages."""

from watcher.config.crawl import Crawl
from watcher.crawl.patterns import matches, names_host
from watcher.crawl.urls import without_scheme


class Scope:
    def __init__(self, crawl: Crawl, folder: str) -> None:
        self.folder = folder
        self._crawl, self._prefix = crawl, without_scheme(folder)
        self._site = self._prefix.partition("/")[0] + "/"
        # A pattern such as */devon/* must not lead the crawl onto every site that has such a folder.
        self._with_host = tuple(filter(names_host, crawl.include))

    def contains(self, url: str) -> bool:
        if self.excludes(url):
            return False
        if not self._crawl.include:
            return without_scheme(url).startswith(self._prefix)
        return matches(self._crawl.include if self.is_on_site(url) else self._with_host, url)

    def excludes(self, url: str) -> bool:
        return matches(self._crawl.exclude, url)

    def is_on_site(self, url: str) -> bool:
        return without_scheme(url).startswith(self._site)


def folder_of(asked: str, final: str) -> str:
    """The folder of the watch's URL. A redirect counts if it adds the slash or leaves that folder."""
    asked, final = asked.partition("?")[0], final.partition("?")[0]
    for folder in (asked + "/", asked.rpartition("/")[0] + "/"):
        if without_scheme(final).startswith(prefix := without_scheme(folder)):
            return final.removesuffix(without_scheme(final)) + prefix
    return final.rpartition("/")[0] + "/"
