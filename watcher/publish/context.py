"""What every page is rendered with."""

from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Environment
from markupsafe import Markup

from watcher.archive.commits import time_of
from watcher.archive.history import History
from watcher.archive.layout import SNAPSHOTS, join
from watcher.config.model import Config
from watcher.github import links
from watcher.publish import urls
from watcher.publish.digest import sentence
from watcher.publish.inline import safe_link
from watcher.publish.profiles import STATES
from watcher.publish.records import title_of
from watcher.publish.subscribe import mailbox_address
from watcher.templating import templates
from watcher.text import one_line, plural, printable, short_hash

_MONTHS = "January February March April May June July August September October November December".split()


class Site:
    def __init__(self, config: Config, history: History, folder: Path, code: str) -> None:
        self.history, self.folder, self.code = history, folder, code
        self.title, self.zone = one_line(config.title) or "watcher", config.zone
        self.repository = links.repository_url(history.repository.root)
        self.mailbox = mailbox_address(config)
        # Of all the above. When it changes, every page does.
        self.stamp = short_hash(code, self.title, config.timezone, self.repository or "", self.mailbox or "")

    def html(self, path: str, template: str, **values: object) -> bytes:
        shared = {"site": self, "here": path, "root": "../" * path.count("/")}
        return _environment().get_template(template).render(shared | values).encode(errors="replace")

    def git_link(self, commit: str, watch_id: str, *path: str) -> Markup:
        """A file in the archive: a link if the repository is on GitHub, and else the command that prints it."""
        full = join(SNAPSHOTS, watch_id, *path)
        if self.repository:
            return Markup('<a href="{}">{}</a>').format(links.file_url(self.repository, commit, full), path[-1])
        return Markup('<code class="copy">git show {}:{}</code>').format(commit[:12], full)

    def day(self, time: datetime, *, short: bool = False) -> str:
        local = time.astimezone(self.zone)
        return f"{local.day} {_MONTHS[local.month - 1][: 3 if short else None]} {local.year}"

    def clock(self, time: datetime) -> str:
        return f"{time.astimezone(self.zone):%H:%M}"

    def moment(self, time: datetime, style: str = "full") -> Markup:
        """A `<time>` element that shows the `day`, the `clock`, `both`, or in `full` the zone too."""
        day = self.day(time, short=True)
        text = day if style == "day" else self.clock(time) if style == "clock" else f"{day}, {self.clock(time)}"
        zone = f" {time.astimezone(self.zone):%Z}" if style == "full" else ""
        return Markup(f'<time datetime="{time.isoformat()[:19]}Z">{text}{zone}</time>')


def compile_templates() -> None:
    """Those that a run with a change needs."""
    for name in ("base", "parts", "watch_frame", "change", "watch", "blame", "home", "month", "watches"):
        _environment().get_template(f"{name}.html")


@cache
def _environment() -> Environment:
    environment = templates(__package__)
    helpers = (time_of, title_of, sentence, web_link, short_url, path_of, size, month_name, duration)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"urls": urls, "links": links, "STATES": STATES}
    return environment


def web_link(url: str, text: str = "") -> Markup:
    text = text or printable(url)
    href = safe_link(printable(url))
    return Markup('<a href="{}" rel="nofollow">{}</a>').format(href, text) if href else Markup.escape(text)


def short_url(url: str) -> str:
    return one_line((url.partition("://")[2] or url).removeprefix("www.").rstrip("/"), 90)


def path_of(url: str) -> str:
    return one_line("/" + unquote(url.partition("://")[2].partition("/")[2]), 120)


def size(count: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("KB", 10**3)):
        if count >= factor:
            return f"{count / factor:.{count < 10 * factor:d}f} {unit}"
    return f"{count} B"


def duration(seconds: float) -> str:
    units = (("week", 604_800), ("day", 86_400), ("hour", 3_600), ("minute", 60))
    noun, length = next((unit for unit in units if seconds % unit[1] == 0), ("second", 1))
    return plural(round(seconds / length), noun).removeprefix("1 ")


def month_name(month: str) -> str:
    return f"{_MONTHS[int(month[5:]) - 1]} {month[:4]}"
