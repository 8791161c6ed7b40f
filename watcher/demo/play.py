"""Serves the demo's pages on loopback and runs the real pipeline over them."""

import os
import threading
from collections.abc import Iterator
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from watcher.clock import now
from watcher.config.model import FILE_NAME
from watcher.pipeline import Report, Run
from watcher.templating import templates

_DAYS = {
    0: "Day 1: the first snapshots.",
    1: "Day 2: only the menus and footers differ.",
    3: "Day 4: a release, and a new notice.",
    6: "Day 7: new terms, and a higher price.",
}


class _Site(ThreadingHTTPServer):
    day = 0


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        name = f"{self.path.strip('/')}.html"
        if name not in templates(__package__).list_templates():
            return self.send_error(404)
        body = templates(__package__).get_template(name).render(day=self.server.day).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        return None

    def log_message(self, *arguments: object) -> None:
        """The runs' own output is the demo."""


def play(root: Path) -> Iterator[tuple[str, Report]]:
    start = now() - timedelta(days=max(_DAYS))
    # The demo must not use a real mail server or a real repository's settings.
    for name in [name for name in os.environ if name.startswith(("WATCHER_", "GITHUB_"))]:
        del os.environ[name]
    with _Site(("127.0.0.1", 0), _Handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        config = templates(__package__).get_template(FILE_NAME).render(base=f"http://127.0.0.1:{site.server_port}")
        (root / FILE_NAME).write_text(config + "\n", encoding="utf-8")
        for site.day, caption in _DAYS.items():
            os.environ["WATCHER_NOW"] = (start + timedelta(days=site.day)).isoformat()
            run = Run(root)
            with run.holding(push=False, local=True):
                run.finish(run.check(run.due(run.config.watches, force=True)), notify=True)
            yield caption, run.report
        site.shutdown()
