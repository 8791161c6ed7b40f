"""Finds and reads sitemaps."""

import warnings
import zlib
from typing import NamedTuple

from watcher.crawl.client import Client
from watcher.crawl.urls import fold, is_web, origin_of, resolve
from watcher.fetch.replies import Fetched
from watcher.fetch.request import MAX_BYTES

MOST_SITEMAPS = 1000


class Listing(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def first_sitemaps(client: Client, folder: str) -> list[str]:
    """Those that robots.txt names, or else those in the usual places."""
    robots = client.site(folder).robots
    usual = [f"{origin_of(folder)}/sitemap.xml", f"{folder}sitemap.xml"]
    return _urls(folder, list(robots.sitemaps if robots else ()) or usual)


def read_sitemap(client: Client, url: str) -> Listing:
    """One that cannot be read lists nothing. No page is removed for that."""
    reply = client.ask(url).reply
    if not isinstance(reply, Fetched):
        return Listing([], [])
    try:
        body = zlib.decompressobj(31).decompress(reply.body, MAX_BYTES) if reply.body[:2] == b"\x1f\x8b" else reply.body
    except zlib.error:
        return Listing([], [])
    pages, sitemaps = _parse(body.decode("utf-8-sig", "replace").lstrip(), url)
    return Listing([fold(each) for each in _urls(url, pages)], _urls(url, sitemaps))


def _parse(text: str, url: str) -> Listing:
    with warnings.catch_warnings(action="ignore"):
        from trafilatura.sitemaps import SitemapObject

    class Verbatim(SitemapObject):
        """The library would rewrite each URL, and drop those of hosts without a dot."""

        def handle_link(self, link: str, *, is_sitemap: bool | None = None) -> bool:
            (self.sitemap_urls if is_sitemap else self.urls).append(link)
            return True

    sitemap = Verbatim(origin_of(url), "", [])
    sitemap.current_url, sitemap.content = url, text
    sitemap.process()
    return Listing(sitemap.urls, sitemap.sitemap_urls)


def _urls(base: str, hrefs: list[str]) -> list[str]:
    return list(dict.fromkeys(url for href in hrefs if (url := resolve(base, href)) and is_web(url)))
