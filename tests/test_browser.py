"""Rendered pages, in a real Chromium. Starting it is slow, so each run has many watches."""

import base64
import hashlib
import json
import os
import select
import socket
import socketserver
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.processes import descendants, wait_until, wait_until_gone
from tests.support.programs import chromium
from tests.support.smtp import free_port
from tests.support.web import Reply, page, redirect

TEXT = "Some text that stays as it is."


@pytest.fixture(autouse=True)
def _installed(archive):
    archive.env |= {"WATCHER_BROWSER": chromium(), "WATCHER_BROWSER_SANDBOX": "off"}


def app(script, markup=""):
    show = "const show = text => document.querySelector('#root').textContent = text;"
    return f"<!doctype html><title>App</title><body><div id=root>{markup}</div><script>{show} {script}</script>"


def data(value):
    return Reply(json.dumps(value), content_type="application/json")


def configure(archive, *watches):
    archive.configure(*({"browser": True, "timeout": "2m"} | watch for watch in watches))


def test_a_page_is_read_once_its_scripts_have_run(archive, web):
    def slowly(request):
        time.sleep(1.2)
        return data("The tea costs 3 euros.")

    web["/price"], web["/new"] = slowly, app("show('It has moved here.')")
    component = """customElements.define('x-card', class extends HTMLElement { connectedCallback() {
        this.attachShadow({mode: 'open'}).innerHTML = '<p>Inside, and <slot></slot>.</p>' } })"""
    configure(
        archive,
        web.watch("fetched", app("fetch('/price').then(r => r.json()).then(show)", "Loading<img src=/a.png>")),
        web.watch("timer", app("setTimeout(() => show('Später: 今日'), 1200)", "Loading<video src=/a.mp4></video>")),
        web.watch("shadow", app(component, "<x-card>slotted</x-card>")),
        web.watch("moved", redirect("/new", 301)),
        web.watch("posted", lambda request: page(f"{request.method} {request.body.decode()}"), body="q=tea"),
        web.watch("export", page("<a href=/plain target=_blank>Export</a>"), steps=[{"click": "a"}]),
        web.watch("plain", Reply(TEXT, content_type="text/plain")),
    )
    assert set(archive.run().values()) == {"new"}, archive.last.out
    assert {name: archive.content(name).strip() for name in archive.last.outcomes} == {
        "fetched": "The tea costs 3 euros.",
        "timer": "Später: 今日",
        "shadow": "Inside, and slotted.",
        "moved": "It has moved here.",
        "posted": "POST q=tea",
        "export": TEXT,
        "plain": TEXT,
    }
    assert not web.requests_for("/a.png") and not web.requests_for("/a.mp4")
    assert "watcher/" in web.requests_for("/price")[0].headers["User-Agent"]
    assert f"moved to {web.url('/new')}" in archive.watcher("list").out


def test_steps_log_in_and_the_login_serves_that_watch_alone(archive, web):
    password = "correct-horse-battery"

    def account(request):
        if request.headers["Cookie"] != "session=1":
            return page("Please sign in.")
        more = "<button hidden>More</button><button onclick=\"this.outerHTML='<p id=more>Unfolded.</p>'\">More</button>"
        lazy = "<div style='height:5000px'></div><script>onscroll = () => end.textContent = 'The end.'</script>"
        return page(f"Your password is {password}.", more, lazy, "<p id=end></p>", "<a href=/bill.bin>Bill</a>")

    def login(request):
        if request.body.decode() == f"password={password}&plan=2":
            return Reply(page("Welcome."), headers={"Set-Cookie": "session=1"})
        choice = "<select name=plan><option value=1>Small<option value=2>Large</select>"
        return Reply(page(f"<form method=post><input name=password>{choice}</form>"), 401)

    web["/account"] = account
    web["/bill.bin"] = lambda request: Reply(b"\0bill", 200 if request.headers["Cookie"] else 403, content_type=None)
    steps = [
        {"select": "select", "value": "Large"},
        {"fill": "[name=password]", "value": "${WATCH_PASSWORD}"},
        {"press": "Enter"},
        {"goto": "/account"},
        {"click": "text=More"},
        {"scroll": "bottom"},
        {"wait_for": "#more"},
    ]
    late = [{"goto": "/account"}] * 6
    configure(archive, web.watch("in", login, steps=steps, download="*.bin"), web.watch("out", page(TEXT), steps=late))
    assert archive.run(env={"WATCH_PASSWORD": password}) == {"in": "new", "out": "new"}, archive.last.out
    assert "Unfolded." in archive.content("in") and "The end." in archive.content("in")
    assert (archive.root / "snapshots/in/files/bill.bin/bill.bin").read_bytes() == b"\0bill"
    assert archive.content("out").strip() == "Please sign in."
    assert password not in archive.git("log", "--all", "--patch")


def test_a_crawl_renders_every_page_with_the_login(archive, web):
    web["/"] = page("<button onclick=\"document.cookie = 'session=1'\">Sign in</button>", "<a href=/inner>Inner</a>")
    web["/inner"] = app("show('The cookie is ' + document.cookie)")
    configure(archive, {"id": "a", "url": web.url("/"), "crawl": True, "steps": [{"click": "button"}]})
    assert archive.run() == {"a": "new"}
    (inner,) = archive.root.glob("snapshots/a/pages/**/content.md")
    assert inner.read_text().strip() == "The cookie is session=1"


def test_nothing_that_a_page_does_reaches_a_private_address(archive, web, make_web):
    inside = make_web("127.0.0.2")
    inside["*"] = Reply("postMessage(1)", headers={"Access-Control-Allow-Origin": "*"})
    connections = []
    inside.verify_request = lambda connection, address: connections.append(address) or True
    datagrams = socket.socket(type=socket.SOCK_DGRAM)
    datagrams.bind(("127.0.0.2", 0))
    datagrams.setblocking(False)
    archive.hosts = {"wiki.example": "127.0.0.2"}
    place, by_name = f"127.0.0.2:{inside.server_port}", f"http://wiki.example:{inside.server_port}/"
    web["/hop"] = redirect(inside.url("/"))
    worker = f"fetch('http://{place}/').catch(() => 0).then(() => postMessage(1))"
    web["/worker.js"] = Reply(worker, content_type="text/javascript")
    script = f"""
        const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:127.0.0.2:{datagrams.getsockname()[1]}'}}]}});
        peer.createDataChannel(''); peer.setLocalDescription(); window.open('http://{place}/');
        Promise.allSettled([
            fetch('http://{place}/'), fetch('https://{place}/'), fetch('{by_name}'), fetch('/hop'),
            new Promise(done => new WebSocket('ws://{place}/').onerror = done),
            new Promise(done => new Worker('/worker.js').onmessage = done),
        ]).then(() => document.body.innerHTML = '<p id=done>All were tried.</p>')"""
    markup = f"<link rel=preconnect href=http://{place}><iframe src=http://{place}/></iframe>"
    configure(
        archive,
        web.watch("tries", app(script, markup), steps=[{"wait_for": "#done"}]),
        web.watch("redirect", redirect(inside.url("/"))),
        web.watch("script", app(f"location = '{by_name}'", TEXT)),
        web.watch("step", page(TEXT), steps=[{"goto": inside.url("/")}]),
    )
    assert archive.run() == {"tries": "new", "redirect": "failed", "script": "failed", "step": "failed"}
    assert all("private address" in archive.cause(name) for name in ("redirect", "script", "step"))
    assert connections == []
    with datagrams, pytest.raises(BlockingIOError):
        datagrams.recv(1)


def test_headers_go_to_their_own_origin_only_and_a_proxy_is_used(archive, web, make_web):
    other, proxy = make_web(), make_web()
    other["*"] = Reply("", content_type="text/javascript")
    web["/own.js"], web["/hop.js"] = Reply("", content_type="text/javascript"), redirect(other.url("/end.js"))
    scripts = (f"<script src={url}></script>" for url in ("/own.js", "/hop.js", other.url("/direct.js")))
    proxy["http://far.example/a"] = app("show('Through the proxy.')")
    configure(
        archive,
        web.watch("a", page(TEXT, *scripts), headers={"X-Api-Key": "k", "Cookie": "id=1"}),
        {"id": "far", "url": "http://far.example/a", "proxy": proxy.base.replace("//", "//me:pw@")},
    )
    assert archive.run() == {"a": "new", "far": "new"}

    def sent(server):
        return {each.path: (each.headers["X-Api-Key"], each.headers["Cookie"]) for each in server.requests}

    assert sent(web) == dict.fromkeys(["/a", "/own.js", "/hop.js"], ("k", "id=1"))
    assert sent(other) == dict.fromkeys(["/end.js", "/direct.js"], (None, None))
    assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"me:pw").decode()
    assert {request.path.split("/")[2] for request in proxy.requests} == {"far.example"}


class Tunnel(socketserver.StreamRequestHandler):
    """A proxy that leads every CONNECT to the same port of this machine."""

    def handle(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n")).decode()
        self.server.heads.append(head)
        with socket.create_connection(("127.0.0.1", int(head.split()[1].rpartition(":")[2]))) as site:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {site: self.request, self.request: site}
            with suppress(OSError):
                while chunk := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(chunk)


def test_https_works_directly_and_through_a_proxy(archive, make_web, tls, tmp_path):
    certificate = x509.load_pem_x509_certificate(tls.certificate.cert_chain_pems[0].bytes())
    key = certificate.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    trust = f"--ignore-certificate-errors-spki-list={base64.b64encode(hashlib.sha256(key).digest()).decode()}"
    (program := tmp_path / "browser").write_text(f'#!/bin/sh\nexec "{chromium()}" {trust} "$@"\n')
    program.chmod(0o755)
    site = make_web(tls=tls.context)
    with socketserver.ThreadingTCPServer(("127.0.0.2", 0), Tunnel) as tunnel:
        tunnel.heads, tunnel.daemon_threads = [], True
        threading.Thread(target=tunnel.serve_forever, args=(0.02,), daemon=True).start()
        proxy = f"http://me:pw@127.0.0.2:{tunnel.server_address[1]}"
        configure(
            archive,
            site.watch("direct", app(f"show('{TEXT}')")),
            site.watch("proxied", app(f"show('{TEXT}')"), proxy=proxy),
            site.watch("plain", page(TEXT), proxy=proxy, browser=False),
        )
        archive.run(env=tls.env | {"WATCHER_BROWSER": program})
        tunnel.shutdown()
    assert [archive.content(name).strip() for name in ("direct", "proxied", "plain")] == [TEXT] * 3
    assert len(tunnel.heads) >= 2 and all("Basic bWU6cHc=" in head for head in tunnel.heads)


def note_names():
    resolve = socket.getaddrinfo

    def noting(host, *rest, **options):
        with Path("names").open("a") as file:
            print(host, file=file)
        return resolve(host, *rest, **options)

    socket.getaddrinfo = noting


def test_only_what_the_page_asks_for_is_connected_to(archive, web):
    archive.hosts = dict.fromkeys(["shop.example", "frame.example", "live.example"], "127.0.0.1")
    port = web.server_port
    # A form makes Chromium ask its maker how to fill it in.
    form = "<form><input name=name><input name=email><input name=city><input type=password></form>"
    script = f"new WebSocket('ws://live.example:{port}/live').onerror = () => show('It has been tried.')"
    web["/"] = app(script) + f"{form}<iframe src=//frame.example:{port}/frame></iframe>"
    web["/frame"] = page("<img src=/frame.png><script src=/frame.js></script>")
    steps = [{"wait_for": "text=tried"}]
    configure(archive, {"id": "a", "url": f"http://shop.example:{port}/", "intranet": True, "steps": steps})
    assert archive.run(patch=note_names) == {"a": "new"}
    assert {request.path for request in web.requests} == {"/", "/live", "/frame", "/frame.js"}
    assert set((archive.root / "names").read_text().split()) - {"127.0.0.1"} == archive.hosts.keys()


def test_a_page_makes_two_requests_at_a_time_and_pauses_when_asked(archive, web):
    active, counts = [], []

    def part(request):
        active.append(request)
        counts.append(len(active))
        time.sleep(0.1)
        active.pop()
        return data(1)

    web["*"] = part
    script = "Promise.all([1, 2, 3, 4, 5, 6].map(n => fetch('/part' + n))).then(() => show('All six are here.'))"
    replies = iter([Reply("Slow down", 429, {"Retry-After": "1"})])
    configure(archive, web.watch("a", lambda _: next(replies, app(script))))
    assert archive.run() == {"a": "new"}
    assert archive.content("a").strip() == "All six are here." and max(counts) <= 2


def test_a_failure_is_never_content(archive, web, make_web, tls):
    def drip():
        yield page(TEXT).encode()
        while True:
            yield b" "
            time.sleep(0.2)

    web["/broken"] = Reply("", 500)
    cut = Reply(page(TEXT), headers={"Content-Length": 9999, "Connection": "close"})
    configure(
        archive,
        web.watch("gone", Reply(page("There is no such page."), 404)),
        web.watch("cut", cut),
        web.watch("data", app("fetch('/broken').then(() => show('Prices are not available.'))")),
        web.watch("selector", page(TEXT), steps=[{"click": "a[["}]),
        web.watch("element", page(TEXT), steps=[{"click": "#absent"}], timeout="8s"),
        make_web("127.0.0.2").watch("drip", lambda _: Reply(drip()), timeout="2s"),
        make_web("127.0.0.3").watch("spin", app("while (true);", TEXT), timeout="2s"),
        make_web(tls=tls.context).watch("untrusted", page(TEXT)),
        {"id": "dead", "url": f"http://127.0.0.4:{free_port()}/"},
        make_web("127.0.0.5").watch("fine", page(TEXT)),
    )
    causes = {
        "gone": "HTTP 404",
        "cut": "broke off",
        "data": "could not load /broken: HTTP 500",
        "selector": "step 1 (click 'a[[') failed",
        "element": "within 8 s",
        "drip": "within 2 s",
        "spin": "within 2 s",
        "untrusted": "no secure connection",
        "dead": "connection refused",
    }
    assert archive.run() == dict.fromkeys(causes, "failed") | {"fine": "new"}
    assert {name: archive.cause(name) for name, cause in causes.items() if cause not in archive.cause(name)} == {}


def test_add_finds_out_that_a_page_needs_a_browser(archive, web):
    web["/app.js"] = Reply(f"root.textContent = '{TEXT}'", content_type="text/javascript")
    shell = web.watch("a", "<!doctype html><title>App</title><div id=root></div><script src=/app.js></script>")
    archive.configure(shell)
    assert archive.run() == {"a": "failed"} and "browser = true" in archive.last.out
    archive.write("")
    assert TEXT in archive.watcher("add", shell["url"]).out
    assert "browser = true" in (archive.root / "watches.toml").read_text()


def without_playwright():
    sys.modules["playwright.async_api"] = None


def test_what_is_not_installed_is_named(archive, web):
    archive.configure(web.watch("a", page(TEXT), browser=True), web.watch("b", page(TEXT)))
    assert archive.run(patch=without_playwright) == {"a": "failed", "b": "new"}
    assert "needs Playwright" in archive.cause("a")
    archive.run(env={"WATCHER_BROWSER": "/no/such/browser"})
    assert "WATCHER_BROWSER names no program" in archive.cause("a")


def test_the_browser_ends_when_watcher_is_killed(archive, web):
    configure(archive, web.watch("a", page(TEXT), steps=[{"wait_for": "#never"}]))
    running = archive.start("run")
    wait_until(lambda: web.requests)
    started = descendants(running.process.pid)
    os.kill(running.process.pid, 9)
    running.wait()
    assert len(started) > 3
    wait_until_gone(started)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({}, "does nothing"),
        ({"click": "a", "press": "Enter"}, "a step each"),
        ({"fill": "input"}, "needs a value"),
        ({"click": "a", "value": "x"}, "goes with 'fill'"),
        ({"goto": "file:///notes.txt"}, "not supported"),
        ({"press": "${WATCH_KEY}"}, "cannot be used here"),
    ],
)
def test_a_step_that_cannot_work_is_refused(archive, step, message):
    archive.configure({"url": "https://example.org/", "steps": [step]})
    assert message in archive.watcher("validate", status=2).err
