"""Serves the site's folder on loopback."""

from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

from watcher.errors import UsageError


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self) -> BytesIO | BinaryIO | None:
        # A page elsewhere could otherwise read the site, by pointing a name of its own at loopback.
        if self.headers.get("Host", "").partition(":")[0].lower() not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "Open the site as 127.0.0.1 or localhost")
        elif "/." in unquote(self.path.partition("?")[0]):
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            return super().send_head()
        return None

    def end_headers(self) -> None:
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def list_directory(self, path: Any) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, *arguments: object) -> None:
        """The terminal keeps showing the address."""


class _Server(ThreadingHTTPServer):
    def handle_error(self, *arguments: object) -> None:
        """Browsers hang up when they have seen enough."""


def listen(folder: Path, ports: Sequence[int]) -> ThreadingHTTPServer:
    """On the first of these ports that is free."""
    for port in ports:
        try:
            return _Server(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
        except OSError as error:
            cause = error.strerror
    raise UsageError(f"Cannot listen on port {port}: {cause}. Choose another with --port.")
