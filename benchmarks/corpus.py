"""What the quality benchmarks share: one loopback host per page, and a fixed split by host."""

import argparse
import hashlib
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit


def parse_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the unpacked corpus folder")
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], default="all")
    parser.add_argument("--archive", type=Path, help="build the archive in this new folder, and keep it")
    parser.add_argument("--errors", action="store_true", help="list each error")
    arguments = parser.parse_args()
    arguments.archive = arguments.archive or Path(tempfile.mkdtemp(prefix="watcher-benchmark-"))
    arguments.archive.mkdir(parents=True, exist_ok=True)
    return arguments


def parse_making_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pages", type=Path, help="the unpacked pages corpus")
    parser.add_argument("folder", type=Path, help="where to write the histories")
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    return vars(parser.parse_args()).values()


def rows_for(path, part):
    """Of a table whose first column names the part of the pages that a row is for."""
    rows = (row.split("\t") for row in lzma.decompress(path.read_bytes()).decode().splitlines())
    return [fields for own_part, *fields in rows if own_part == part]


def write_history(folder, url, captures):
    """Each capture is its markup and its labels."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, (html, _) in enumerate(captures):
        (folder / f"{number}.html").write_bytes(html)
    steps = [{"file": f"{number}.html"} | labels for number, (_, labels) in enumerate(captures)]
    (folder / "series.json").write_text(json.dumps({"url": url, "captures": steps}))


def in_part(url, part):
    """A third of the sites are held out. Subdomains of a site stay together, since they share their markup."""
    labels = urlsplit(url).hostname.split(".")
    site = ".".join(labels[-3:] if len(labels[-1]) == 2 and len(labels[-2]) <= 4 else labels[-2:])
    held_out = hashlib.sha256(site.encode()).digest()[0] % 3 == 0
    return part == "all" or held_out == (part == "held-out")


def letters(text):
    """Text as it is compared: letters and digits in lower case, without Markdown link targets."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?<!\\)\]\([^)\s]*\)", "", text)).lower()


def share(count, total):
    return f"{count}/{total} = {count / max(total, 1):.1%}"


class Host(ThreadingHTTPServer):
    """Serves `file` at a real URL's path, on a loopback address of its own."""

    def __init__(self, number, url):
        address = f"127.1.{number // 250}.{number % 250 + 1}"
        super().__init__((address, 0), _Handler)
        self.url = self.local(url)
        self.file = None
        threading.Thread(target=self.serve_forever, args=(5,), daemon=True).start()

    def local(self, url):
        return urlsplit(url)._replace(scheme="http", netloc="{}:{}".format(*self.server_address)).geturl()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.file.read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        """Only the figures are printed."""


def write_watches(archive, urls, rules=None):
    """`rules` has lines of TOML by id."""
    tables = (
        f'[[watch]]\nid = "{name}"\nurl = {json.dumps(url, ensure_ascii=False)}\n{(rules or {}).get(name, "")}\n'
        for name, url in urls.items()
    )
    (archive / "watches.toml").write_text('[defaults]\nnotify = "reader@example.org"\n\n' + "\n".join(tables))


def run_watcher(archive, *names, now=None):
    """The outcomes of one `watcher run`, by id. Mail goes to the outbox."""
    return {watch["id"]: watch["outcome"] for watch in watches_from(archive, "run", *names, now=now)}


def watches_from(archive, *arguments, now=None):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WATCHER_")}
    command = [sys.executable, "-m", "watcher", "-C", archive, *arguments, "--json"]
    done = subprocess.run(command, env=environment | {"WATCHER_NOW": now or ""}, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)["watches"]


def content(archive, name):
    path = archive / "snapshots" / name / "content.md"
    return letters(path.read_text()) if path.exists() else ""
