"""A watch's `crawl` table."""

from typing import Annotated

from msgspec import Struct

from watcher.config.ids import slugify
from watcher.config.keys import Duration, Invalid, Key, Parse, expect
from watcher.config.rules import Select
from watcher.config.values import Label, Recipients
from watcher.text import short_hash


def _url_pattern(raw: object) -> str:
    pattern = expect(str, raw).strip()
    if not pattern:
        raise Invalid('an empty pattern matches nothing. Write one such as "*/news/*", or delete it.')
    if pattern.startswith("^") or pattern.endswith("$") or "\\" in pattern:
        raise Invalid(f'{pattern!r} looks like a regular expression. Write * for any text, as in "*/news/*".')
    if not pattern.startswith(("*", "/")) and not set(".:") & set(pattern.partition("/")[0]):
        raise Invalid(f"{pattern!r} matches no URL. Start it with https://, / or *, as in '*/{pattern}'.")
    return pattern


UrlPatterns = tuple[Annotated[str, Parse(_url_pattern)], ...]


class Section(Struct, frozen=True, kw_only=True):
    name: Annotated[Label, Key("The section's name in reports.")]
    match: Annotated[UrlPatterns, Key("Patterns of the URLs that belong to it.")]
    owners: Annotated[Recipients, Key("Who hears of its newly broken and newly fixed items.")] = ()

    def __post_init__(self) -> None:
        if not self.match:
            raise Invalid('no page could belong to this section. Add a pattern such as "*/news/*".', "match")

    @property
    def slug(self) -> str:
        """Its name in paths. No two sections of a crawl have the same one."""
        plain = slugify(self.name)
        is_whole = plain == self.name.lower().replace(" ", "-")
        return plain if is_whole else f"{plain}-{short_hash(self.name.lower(), length=8)}".lstrip("-")


class Acceptance(Struct, frozen=True, kw_only=True):
    finding: Annotated[str, Key("A pattern of the link, HTML error or selector to dismiss.")] = "*"
    page: Annotated[UrlPatterns, Key("Dismiss it on these pages only.")] = ()

    def __post_init__(self) -> None:
        if self.finding.strip() in ("", "*") and not self.page:
            raise Invalid('name what to dismiss, such as "https://example.com/*".')


def _acceptance(raw: object) -> object:
    return raw if isinstance(raw, dict) else {"finding": expect(str, raw)}


Accept = tuple[Annotated[Acceptance, Parse(_acceptance, {"type": ["string", "object"]})], ...]


class Crawl(Struct, frozen=True, kw_only=True):
    include: Annotated[UrlPatterns, Key("Patterns of the pages to crawl. By default, the URL's folder.")] = ()
    exclude: Annotated[UrlPatterns, Key("Patterns of URLs that are never requested.")] = ()
    max_pages: Annotated[int, Key("The most pages to keep.")] = 100_000
    max_depth: Annotated[int | None, Key("The most links between the watch's URL and a page.")] = None
    budget: Annotated[Duration, Key("How long one run may crawl. The next run carries on.")] = 600.0
    recheck_every: Annotated[Duration, Key("How often to revisit the pages with problems, between crawls.")] = 0.0
    require: Annotated[Select, Key("Selectors of what every page must have.")] = ()
    list_links_to: Annotated[UrlPatterns, Key("List the pages that link to these patterns.")] = ()
    accept: Annotated[Accept, Key("Findings not to report.")] = ()
    sections: Annotated[tuple[Section, ...], Key("Parts of the site, each with its owners.")] = ()

    def __post_init__(self) -> None:
        if self.max_pages < 1:
            raise Invalid("a crawl has at least its start page. Write 1 or more.", "max_pages")
        if self.max_depth is not None and self.max_depth < 0:
            raise Invalid("a depth cannot be negative. Write 0 for the start page alone.", "max_depth")
        if self.budget <= 0:
            raise Invalid('a budget of zero leaves no time to crawl. Use one such as "10m".', "budget")
        for index, selector in enumerate(self.require):
            if selector.startswith("$"):
                raise Invalid(f"{selector!r} is JSONPath, but pages are HTML. Write CSS or XPath.", "require", index)
        first: dict[str, int] = {}
        for index, section in enumerate(self.sections):
            if first.setdefault(section.slug, index) != index:
                message = f"an earlier section is called {section.name!r} too. Rename one, or join their patterns."
                raise Invalid(message, "sections", index)

    @property
    def reach(self) -> str:
        """Changes whenever other pages may be crawled."""
        return short_hash(repr((self.include, self.exclude, self.max_pages, self.max_depth)))

    @property
    def fingerprint(self) -> str:
        """Of the keys that decide what is stored. The others need no new crawl."""
        return short_hash(self.reach, repr((self.require, self.list_links_to)))


def _table(raw: object) -> object:
    if not isinstance(raw, bool | dict):
        raise Invalid("expected true, false or a table. Write crawl = true, without quotes.")
    return {} if raw is True else None if raw is False else raw


CrawlSetting = Annotated[Crawl | None, Parse(_table, {"type": ["boolean", "object"]})]
