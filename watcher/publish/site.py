"""Builds the site from the archive."""

from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import markdown
import nh3
from feedgen.feed import FeedGenerator
from markupsafe import Markup

from watcher.archive.history import ANNOUNCED, Change, History
from watcher.archive.layout import ABOUT, CONTENT, About
from watcher.archive.state import State
from watcher.compare.diff import Hunk
from watcher.config.model import Config
from watcher.files import replace_file, untracked_folder
from watcher.publish import urls
from watcher.publish.address import site_url
from watcher.templating import templates
from watcher.text import one_line

_RECENT = 100
_MANIFEST = ".written"


class Page(NamedTuple):
    id: str
    title: str
    about: About
    changes: list[Change]


def build_site(config: Config, history: History, state: State) -> Path:
    folder = untracked_folder(history.repository.root / urls.SITE)
    everything = history.after(None)
    pages = _public_pages(config, history, everything)
    news = [change for change in reversed(everything) if change.watch_id in pages and change.event in ANNOUNCED]
    output = {"style.css": files(__package__).joinpath("static/style.css").read_bytes()}

    def render(path: str, template: str, **values: object) -> None:
        shared = {"config": config, "urls": urls, "root": "../" * path.count("/"), "pages": pages}
        output[path] = templates(__package__).get_template(template).render(shared | values).encode()

    render(urls.HOME, "home.html", news=news[:_RECENT], state=state)
    for page in pages.values():
        text = _rendered(history.text(history.blob_at(history.tip, page.id, CONTENT)))
        render(urls.watch_page(page.id), "watch.html", page=page, text=text)
        for change in page.changes:
            render(urls.change_page(change), "change.html", page=page, change=change, hunks=_hunks(history, change))
    output[urls.FEED] = _feed(config, history, pages, news)
    _write(folder, output)
    return folder


def _public_pages(config: Config, history: History, changes: list[Change]) -> dict[str, Page]:
    watches = {watch.id: watch for watch in config.watches}
    pages: dict[str, Page] = {}
    for change in changes:
        if change.watch_id not in pages:
            watch = watches.get(change.watch_id)
            about = history.read_about(history.blob_at(history.tip, change.watch_id, ABOUT))
            if not about or (watch.is_private if watch else about.private):
                continue
            title = one_line((watch and watch.title) or about.title or about.url)
            pages[change.watch_id] = Page(change.watch_id, title, about, [])
        pages[change.watch_id].changes.append(change)
    return pages


def _hunks(history: History, change: Change) -> list[Hunk]:
    versions = change.documents.get("")
    return history.diff(versions).hunks() if versions and versions.old else []


def _rendered(text: str) -> Markup:
    converter = markdown.Markdown(extensions=["tables"])
    converter.ESCAPED_CHARS += "<&~="
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    return Markup(nh3.clean(converter.convert(text.replace("\\<", "&lt;")), tags=nh3.ALLOWED_TAGS - {"img"}))


def _feed(config: Config, history: History, pages: dict[str, Page], news: list[Change]) -> bytes:
    base, title = site_url(config, history.repository.root), one_line(config.title) or "watcher"
    feed = FeedGenerator()
    feed.id(urls.permanent_id("feed", news[-1].name if news else ""))
    feed.title(title)
    feed.author(name=title)
    feed.link([{"href": base + urls.FEED, "rel": "self"}, {"href": base, "rel": "alternate"}])
    feed.updated(news[0].time if news else datetime.fromtimestamp(0, UTC))
    for change in news[:_RECENT]:
        entry = feed.add_entry(order="append")
        entry.id(urls.permanent_id(change.watch_id, change.name))
        entry.title(f"{pages[change.watch_id].title}: {change.summary or 'first snapshot'}")
        entry.updated(change.time)
        entry.link(href=base + urls.change_page(change))
        content = templates(__package__).get_template("diff.html").render(hunks=_hunks(history, change))
        entry.content(content or "<p>First snapshot.</p>", type="html")
    return bytes(feed.atom_str(pretty=True))


def _write(folder: Path, output: dict[str, bytes]) -> None:
    manifest = folder / _MANIFEST
    for path in set(manifest.read_text().splitlines() if manifest.exists() else ()) - output.keys():
        (folder / path).unlink(missing_ok=True)
    replace_file(manifest, "\n".join(sorted(output)).encode())
    for path, data in output.items():
        if not (folder / path).exists() or (folder / path).read_bytes() != data:
            replace_file(folder / path, data)
