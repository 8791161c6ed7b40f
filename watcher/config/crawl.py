"""A watch's `crawl` table."""

from typing import Annotated

from msgspec import Struct

from watcher.config.keys import Key, Parse
from watcher.config.values import Name, Recipients


class Section(Struct, frozen=True, kw_only=True):
    name: Annotated[Name, Key("The section's name in reports.")]
    match: Annotated[tuple[str, ...], Key("Patterns of the URLs that belong to it.")]
    owners: Annotated[Recipients, Key("Who hears of its newly broken and newly fixed items.")] = ()


class Crawl(Struct, frozen=True, kw_only=True):
    sections: Annotated[tuple[Section, ...], Key("Parts of the site, each with its owners.")] = ()


CrawlSetting = Annotated[Crawl | None, Parse(lambda raw: {} if raw is True else None if raw is False else raw)]
