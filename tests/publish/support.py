"""Long histories without a web server, and ways to look at a site."""

import hashlib
import shutil
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote, urlsplit

from lxml import html

from watcher.archive.commits import Step, record
from watcher.archive.history import History
from watcher.archive.layout import ABOUT, CONTENT, FORMAT, About, encode_about, join
from watcher.archive.repository import Repository
from watcher.archive.state import State
from watcher.config.load import parse, read_text
from watcher.crawl.findings import AUDIT, Audit, render_audit
from watcher.publish.site import build_site


def watch(watch_id, **keys):
    return {"id": watch_id, "url": f"https://example.org/{watch_id}"} | keys


class Recorder:
    """Commits snapshots as a run would, an hour apart."""

    def __init__(self, archive):
        self.archive, self.site = archive, archive.root / "site"
        self.repository = Repository.ensure(archive.root)
        self.time = datetime(2026, 11, 28, 9, tzinfo=UTC)

    def files(self, watch_id, text, folder="", source=None, **facts):
        """A document's files. Without a text, they are deleted."""
        if text is None:
            return {join(folder, name): None for name in (ABOUT, CONTENT, "source.html")}
        url, source = f"https://example.org/{join(watch_id, folder)}", (source or f"<p>{text}").encode()
        plain = {"url": url, "final_url": url, "title": f"Title of {join(watch_id, folder)}", "source": "source.html"}
        stored = {"sha256": hashlib.sha256(source).hexdigest(), "size": len(source), "media_type": "text/html"}
        unused = {"source_type": "text/html", "fingerprint": "", "request": ""}
        about = About(format=FORMAT, fetched=self.time, **plain | stored | unused | facts)
        contents = {CONTENT: text.encode(), ABOUT: encode_about(about), "source.html": source}
        return {join(folder, name): self.repository.blobs.write(data) for name, data in contents.items()}

    def audit(self, *findings, complete=True, notes=()):
        """A crawl's audit as its file."""
        return {AUDIT: self.repository.blobs.write(render_audit(Audit(findings, complete, notes)).encode())}

    def step(self, watch_id, text, event="changed", **facts):
        return Step(watch_id, event, "", self.files(watch_id, text, **facts))

    def commit(self, *steps, after=timedelta(hours=1)):
        """Returns the name of the last change."""
        record(self.repository, self.repository.tip(), steps, self.time)
        self.time += after
        return History(self.repository).newest_name

    def add(self, *arguments, **facts):
        return self.commit(self.step(*arguments, **facts))

    def build(self, state=None):
        """In this process, which is quicker than the command. Returns the complaints."""
        complaints = []
        build_site(parse(read_text(self.archive.root)), History(self.repository), state or State(), complaints.append)
        return complaints


def site_files(site):
    """Everything but the build's index, empty folders included."""
    paths = (path for path in site.rglob("*") if ".index" not in path.relative_to(site).parts)
    return {str(path.relative_to(site)): path.read_bytes() if path.is_file() else None for path in paths}


def assert_equals_a_build_from_nothing(site, build):
    aside = site.rename(site.with_name("aside"))
    build()
    ours, fresh = site_files(aside), site_files(site)
    assert [path for path in sorted(ours | fresh) if ours.get(path, 0) != fresh.get(path, 0)] == []
    shutil.rmtree(site)
    aside.rename(site)


def document(path):
    return html.fromstring(path.read_bytes())


def text_of(path, xpath="//main"):
    return " ".join(" ".join(each.text_content().split()) for each in document(path).xpath(xpath))


def broken_links(site):
    pages = {path.resolve(): document(path) for path in site.rglob("*.html") if path.is_file()}
    anchors = {path: set(page.xpath("//@id")) for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, page.xpath("//@href | //@src")):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            is_found = target.is_file() and (not link.fragment or link.fragment in anchors[target])
            if not link.scheme and not (is_found and target.is_relative_to(site.resolve())):
                broken.append((str(path), link.geturl()))
    return broken
