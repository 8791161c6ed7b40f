"""A loopback web server that can misbehave."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = "text/html; charset=utf-8"


def page(*blocks, title="A page"):
    """A whole page. Text becomes a paragraph, and markup is taken as it is."""
    body = "\n".join(block if block.startswith("<") else f"<p>{block}</p>" for block in blocks)
    return f"<!doctype html><html lang=en><title>{title}</title><body><main>{body}</main></body></html>"


@dataclass
class Reply:
    """A body that is not text or bytes is iterated, and sent piece by piece without a length."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = HTML
    etag: str | None = None


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


@dataclass
class Request:
    method: str
    path: str
    headers: object
    body: bytes
    time: float
    connection: tuple
    status: int = 0


class Web(ThreadingHTTPServer):
    """`web["/path"] = ...` takes markup, a `Reply`, or a function from the request to one of those."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 256

    def __init__(self, address="127.0.0.1", port=0, tls=None):
        super().__init__((address, port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.base = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        self.routes, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def url(self, path):
        return self.base + path

    def watch(self, name, reply, **keys):
        """Serve `/name`, and return the keys of a watch of it with that id."""
        self[f"/{name}"] = reply
        return {"url": self.url(f"/{name}"), "id": name} | keys

    def requests_for(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients that hang up are part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, time.monotonic(), self.client_address)
        self.server.requests.append(request)
        routes = self.server.routes
        reply = routes.get(self.path, routes.get("*", Reply("Not here", 404)))
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if reply.etag and self.headers.get("If-None-Match") == reply.etag:
            reply = Reply(status=304, etag=reply.etag)
        request.status = reply.status
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        length = {"Content-Length": len(content)} if isinstance(content, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in ({"Content-Type": reply.content_type, "ETag": reply.etag} | length | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for piece in [] if self.command == "HEAD" else [content] if isinstance(content, bytes) else content:
                self.wfile.write(piece)

    do_GET = do_POST = do_PUT = do_HEAD = do_PATCH = do_DELETE = answer

    def log_message(self, *arguments):
        """Requests are kept in a list instead."""
