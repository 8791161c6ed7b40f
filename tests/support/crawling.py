"""A small site and the archive that crawls it."""

import hashlib
import json
from collections import Counter

from tests.support.web import Reply, page
from watcher.crawl.findings import parse_audit


def links(*hrefs):
    return "<p>See also " + " and ".join(f'<a href="{href}">to {href}</a>' for href in hrefs) + ".</p>"


class Crawled:
    """`site["/path"] = blocks` serves a page with an ETag. In results, the site's own URLs are cut to paths."""

    def __init__(self, web, archive):
        self.web, self.archive = web, archive
        self.folder = archive.root / "snapshots" / "site"

    def __setitem__(self, path, blocks):
        blocks = [blocks] if isinstance(blocks, str) else blocks
        body = page(f"This is the page at {path} of our site.", *blocks, title=f"Title of {path}")
        self.web[path] = Reply(body, etag=f'"{hashlib.sha256(body.encode()).hexdigest()[:12]}"')

    def __delitem__(self, path):
        del self.web.routes[path]

    def fill(self, count, *blocks):
        """A start page that links to pages /p0, /p1 and so on."""
        paths = [f"/p{number}" for number in range(count)]
        self["/"] = links(*paths)
        for path in paths:
            self[path] = blocks
        return paths

    def configure(self, start="/", watch=None, **crawl):
        self.archive.configure({"url": self.web.url(start), "id": "site", "crawl": crawl or True} | (watch or {}))

    def run(self, *arguments, **options):
        self.web.requests.clear()
        return self.archive.run("--no-notify", *arguments, **options)["site"]

    def run_to_the_end(self):
        outcomes = [self.run()]
        while "carries on" in self.warnings:
            assert len(outcomes) < 40
            outcomes.append(self.run())
        return outcomes

    def recheck(self, *arguments):
        self.web.requests.clear()
        self.archive.last = self.archive.watcher("recheck", "site", "--json", "--no-notify", *arguments)
        return self.archive.last.outcomes["site"]

    def short(self, url):
        return url.removeprefix(self.web.base)

    @property
    def warnings(self):
        return "\n".join(self.archive.last.json["watches"][0].get("warnings", ()))

    @property
    def pages(self):
        return sorted(
            self.short(json.loads(path.read_text())["url"]) for path in self.folder.glob("pages/*/*/about.json")
        )

    @property
    def audit(self):
        return parse_audit((self.folder / "audit.md").read_text())

    @property
    def findings(self):
        return {(self.short(each.page), each.kind, self.short(each.subject)) for each in self.audit.findings}

    @property
    def asked(self):
        """How often each path was requested in the last run, robots.txt and sitemaps aside."""
        return Counter(each.path for each in self.web.requests if not each.path.endswith(("robots.txt", "sitemap.xml")))

    @property
    def subject(self):
        return self.archive.subjects()[0].removeprefix("site: ")
