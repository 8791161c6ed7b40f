"""Everything that `watches.toml` can say."""

import re
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from watcher.config import rules
from watcher.config.crawl import CrawlSetting
from watcher.config.downloads import DownloadPatterns
from watcher.config.keys import Duration, Invalid, Key, Parse, Positive
from watcher.config.secrets import variables_in
from watcher.config.steps import BrowserStep
from watcher.config.values import (
    Address,
    Branch,
    Channel,
    GitHubName,
    Headers,
    Id,
    Name,
    Recipients,
    Sender,
    SiteUrl,
    Text,
    Timezone,
    Url,
)
from watcher.errors import UsageError, nearest

FILE_NAME = "watches.toml"
RECIPIENT_KEYS = ("notify", "notify_daily", "notify_weekly")

Method = Annotated[Literal["GET", "POST", "PUT"], Parse(lambda raw: str(raw).strip().upper())]
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_CREDENTIAL_HEADER = re.compile(r"auth|cookie|token|secret|key", re.IGNORECASE)


class Audience(Struct, frozen=True, kw_only=True):
    """Who hears of changes: a `[tags.NAME]` table, and part of every watch."""

    notify: Annotated[Recipients, Key("People or addresses that hear of each change in the run that finds it.")] = ()
    notify_daily: Annotated[Recipients, Key("People or addresses that get a digest each morning.")] = ()
    notify_weekly: Annotated[Recipients, Key("People or addresses that get a digest on Monday mornings.")] = ()


class Watch(Audience, frozen=True, kw_only=True):
    """One watch. Once loaded, it has its id, the defaults, and the recipients of its tags."""

    url: Annotated[Url, Key("The page to watch.")] = ""
    command: Annotated[str, Key("A shell command whose output is watched, in place of a URL.")] = ""
    id: Annotated[Id, Key("Its folder under snapshots/. Write it down to keep the history when the URL moves.")] = ""
    title: Annotated[str, Key("Shown instead of the page's own title.")] = ""
    note: Annotated[str, Key("Why the page is watched. Shown on the site.")] = ""
    tags: Annotated[tuple[Name, ...], Key("Groups that the watch belongs to.")] = ()

    every: Annotated[Duration, Key("How often to check. By default, on every run.")] = 0.0
    paused: Annotated[bool, Key("Keep the history, but stop checking.")] = False
    private: Annotated[bool | None, Key("Keep it off the site and feeds. The default when it sends a secret.")] = None

    method: Annotated[Method | None, Key("The HTTP method. By default GET, or POST when there is a body.")] = None
    body: Annotated[Text | None, Key("The request's body.")] = None
    headers: Annotated[Headers, Key("Request headers, sent to the URL's own origin only.")] = {}
    timeout: Annotated[Duration, Key("The longest that one fetch may take.")] = 30.0
    delay: Annotated[Duration, Key("The pause between the starts of two requests to the host.")] = 0.25
    proxy: Annotated[Url | None, Key("An HTTP proxy to fetch through.")] = None
    intranet: Annotated[bool, Key("Allow names and redirects that lead to private addresses.")] = False
    browser: Annotated[bool, Key("Read the page in a browser, after its scripts have run.")] = False
    steps: Annotated[tuple[BrowserStep, ...], Key("What the browser does first. Implies `browser`.")] = ()

    content: Annotated[rules.Content, Key("How much to keep: what is not chrome, the article, or everything.")] = "auto"
    select: Annotated[rules.Select, Key("Keep only what these match: CSS, XPath, or JSONPath on JSON.")] = ()
    remove: Annotated[rules.Remove, Key("Leave out what these match.")] = ()
    keep_lines: Annotated[rules.Patterns, Key("Keep only the lines that one of these regexes matches.")] = ()
    ignore: Annotated[rules.Ignore, Key("Regexes for text whose changes do not count.")] = ()
    sort: Annotated[bool, Key("Sort the lines, so that their order does not count.")] = False

    threshold: Annotated[rules.Threshold, Key("Announce only once this share of the text has changed.")] = 0.0
    alert_on: Annotated[rules.Patterns, Key("Announce only if one of these regexes matches what changed.")] = ()

    download: Annotated[DownloadPatterns, Key("Patterns of linked files to keep and watch.")] = ()
    crawl: Annotated[CrawlSetting, Key("Watch and audit the whole site: true, or a table.")] = None

    def __post_init__(self) -> None:
        if self.timeout <= 0:
            raise Invalid('a timeout of zero would fail every fetch. Use one such as "30s".', "timeout")
        for name in sorted(self.headers.keys() & self.__struct_fields__):
            raise Invalid(f"{name!r} has slipped into the headers. Move it above [watch.headers].", "headers", name)
        for key, kept, hidden in (("remove", self.select, self.remove), ("ignore", self.keep_lines, self.ignore)):
            if kept and set(kept) <= set(hidden):
                raise Invalid(
                    f"this would {key} all that is picked out, so no change could be seen. Make it narrower.", key
                )

    @property
    def uses_browser(self) -> bool:
        return self.browser or bool(self.steps)

    @property
    def sent_variables(self) -> list[str]:
        """The variables whose values the site receives."""
        typed = (text for step in self.steps for text in step.sent_texts)
        return variables_in([self.url, self.body or "", *self.headers.values(), *typed])

    @property
    def is_private(self) -> bool:
        return self.sends_credentials if self.private is None else self.private

    @property
    def sends_credentials(self) -> bool:
        return bool(self.sent_variables or _LOGIN.search(self.url) or any(map(_CREDENTIAL_HEADER.search, self.headers)))

    @property
    def recipients(self) -> tuple[tuple[str, ...], ...]:
        """By frequency, the fastest first."""
        return self.notify, self.notify_daily, self.notify_weekly

    @property
    def shown_url(self) -> str:
        """The URL as typed, without any login in it."""
        return _LOGIN.sub("", self.url, count=1)


class Person(Struct, frozen=True, kw_only=True):
    email: Annotated[Address | None, Key("Their address, or a ${WATCH_*} variable that holds it.")] = None
    github: Annotated[GitHubName | None, Key("Their GitHub name, to be mentioned on each watch's issue.")] = None
    channels: Annotated[tuple[Channel, ...], Key("Apprise URLs, best as ${WATCH_*} variables.")] = ()
    command: Annotated[str, Key("A shell command that gets the unified diff on standard input.")] = ""


class Config(Struct, frozen=True, kw_only=True):
    title: Annotated[str, Key("The name of the site, the feed and the mail's sender.")] = "Watched pages"
    site_url: Annotated[SiteUrl | None, Key("Where the site is served, for links in feeds and mail.")] = None
    sender: Annotated[Sender | None, Key("The From address of mail.")] = None
    maintainers: Annotated[Recipients, Key("Who hears of failures, and of changes to watches that name nobody.")] = ()
    timezone: Annotated[Timezone, Key("The time zone that times are shown in.")] = "UTC"
    archive_branch: Annotated[Branch | None, Key("Keep snapshots on this branch, not the one checked out.")] = None
    withhold: Annotated[tuple[str, ...], Key("Watches, pages or single changes to keep off the site and feeds.")] = ()
    site_budget_mb: Annotated[Positive, Key("Past this size, downloads and the oldest diffs link to git.")] = 800
    shards: Annotated[Positive, Key("On GitHub Actions, spread checking over this many runners.")] = 1
    publish_site: Annotated[bool | None, Key("Deploy to GitHub Pages. By default only a public repository does.")] = (
        None
    )
    people: Annotated[dict[Name, Person], Key("People by name.")] = {}
    tags: Annotated[dict[Name, Audience], Key("Recipients for every watch with a tag.")] = {}
    # Read from the `[[watch]]` and `[defaults]` tables.
    watches: tuple[Watch, ...] = ()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def hear_changes(self, watch: Watch) -> tuple[tuple[str, ...], ...]:
        """Who hears of its changes at each frequency, the fastest first."""
        return watch.recipients if any(watch.recipients) else (self.maintainers, (), ())

    def hear_failures(self, watch: Watch) -> tuple[str, ...]:
        return self.maintainers or sum(watch.recipients, ())

    def find(self, name: str) -> Watch:
        """The watch with this id or URL."""
        name = name.strip().rstrip("/")
        found = [watch for watch in self.watches if watch.id == name]
        found = found or [watch for watch in self.watches if watch.url.rstrip("/") == name]
        if len(found) > 1:
            raise UsageError(f"Several watches have that URL. Name one: {', '.join(watch.id for watch in found)}.")
        if not found:
            close = nearest(name, [watch.id for watch in self.watches])
            fix = f"Did you mean {close!r}?" if close else "`watcher list` shows them all."
            raise UsageError(f"There is no watch {name!r}. {fix}")
        return found[0]
