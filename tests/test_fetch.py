"""Fetching: decoding, conditional requests, redirects, address rules, politeness and limits."""

import gzip
import itertools
import socket
import threading
import time
from contextlib import suppress

import pytest

from tests.support.smtp import free_port
from tests.support.web import Reply, page, redirect
from watcher.fetch.addresses import AddressRules
from watcher.fetch.conditions import validators_of

TEXT = "Some text that stays as it is."


def test_bytes_are_decoded_as_a_browser_would(archive, web):
    japanese, french = "利用規約を改定しました。", "Le café coûte 3 €."
    replies = {
        "meta": Reply(f"<meta charset=Shift_JIS><p>{japanese}".encode("shift_jis"), content_type="text/html"),
        "header": Reply(f"<p>{french}".encode("cp1252"), content_type="text/html; charset=ISO-8859-1"),
        "undeclared": Reply(f"<p>{french}".encode(), content_type="text/html"),
        "plain": Reply(french.encode("utf-8-sig"), content_type="text/plain"),
        "gzipped": Reply(gzip.compress(page(french).encode()), headers={"Content-Encoding": "gzip"}),
    }
    archive.configure(*(web.watch(name, reply) for name, reply in replies.items()))
    archive.run()
    assert {name: archive.content(name).strip() for name in replies} == dict.fromkeys(replies, french) | {
        "meta": japanese
    }


def test_an_unchanged_page_costs_a_conditional_request(archive, web):
    archive.configure(web.watch("a", Reply(page(TEXT), etag='"1"')))
    archive.run()
    assert archive.run() == {"a": "unchanged"}
    assert web.requests[-1].status == 304
    assert web.requests[-1].headers["User-Agent"].startswith("watcher/")


def test_validators_are_saved_only_with_their_reading(archive, web):
    archive.configure(web.watch("a", Reply(page(TEXT, "It is red."), etag='"1"')))
    archive.run()
    web["/a"] = Reply(page(TEXT, "It is blue."), etag='"2"')
    (archive.root / ".git/index.lock").touch()
    archive.run(status=1)
    assert "index.lock" in archive.last.err
    (archive.root / ".git/index.lock").unlink()
    assert archive.run() == {"a": "changed"}


def test_headers_go_to_their_own_origin_only(archive, web, make_web):
    other = make_web()
    other["/end"] = page(TEXT)
    web["/second"] = redirect(other.url("/end"))
    archive.configure(web.watch("a", redirect("/second"), headers={"Cookie": "id=1", "X-Api-Key": "k"}))
    assert archive.run() == {"a": "new"}
    assert [web.requests_for("/second")[0].headers[name] for name in ("Cookie", "X-Api-Key")] == ["id=1", "k"]
    assert [other.requests[0].headers[name] for name in ("Cookie", "X-Api-Key")] == [None, None]
    assert archive.about("a")["final_url"] == other.url("/end")


def test_redirects_carry_cookies_and_end(archive, web):
    def gate(request):
        if request.headers["Cookie"] == "seen=1":
            return page(TEXT)
        return Reply(status=302, headers={"Location": "/gate", "Set-Cookie": "seen=1"})

    web["/new"] = page(TEXT)
    archive.configure(
        web.watch("gate", gate),
        web.watch("loop", redirect("/loop")),
        web.watch("file", redirect("file:///no/such/file")),
        web.watch("moved", redirect("/new", 301)),
    )
    assert archive.run() == {"gate": "new", "loop": "failed", "file": "failed", "moved": "new"}
    assert "redirects" in archive.cause("loop") and "neither HTTP" in archive.cause("file")
    assert f"moved to {web.url('/new')}" in archive.watcher("list").out


def test_a_body_is_posted(archive, web):
    archive.configure(web.watch("a", lambda request: page(f"{request.method} {request.body.decode()}"), body="q=tea"))
    archive.run()
    assert "POST q=tea" in archive.content("a")


def test_private_addresses_must_be_spelled_out_or_allowed(archive, web, make_web):
    inside = make_web("127.0.0.2")
    inside["/"] = page(TEXT)
    archive.hosts = {"wiki.example": "127.0.0.2"}
    by_name = f"http://wiki.example:{inside.server_port}/"
    archive.configure({"id": "name", "url": by_name}, web.watch("hop", redirect(inside.url("/"))))
    assert archive.run() == {"name": "failed", "hop": "failed"}
    assert "private address" in archive.cause("name") and inside.requests == []
    assert archive.run(env={"WATCHER_ALLOW_ADDRESSES": "127.0.0.2/32"}) == {"name": "new", "hop": "new"}

    # The later watches find the first one's connection open.
    strict = [{"id": f"strict{number}", "url": by_name} for number in range(5)]
    archive.configure({"id": "name", "url": by_name, "intranet": True}, *strict)
    assert archive.run() == {"name": "unchanged"} | {watch["id"]: "failed" for watch in strict}


@pytest.mark.parametrize("address", ["169.254.7.7", "fe80::7", "::ffff:169.254.7.7", "0.0.0.0", "224.0.0.7"])
def test_link_local_addresses_are_refused_whatever_the_watch_says(address):
    assert AddressRules(frozenset([address]), intranet=True).refusal(address, address).kind == "refused"


def test_tls_is_verified(archive, make_web, tls):
    archive.configure(make_web(tls=tls.context).watch("a", page(TEXT)))
    assert archive.run() == {"a": "failed"}
    assert "no secure connection" in archive.cause("a")
    assert archive.run(env=tls.env) == {"a": "new"}


def test_a_proxy_is_used(archive, web):
    web["http://far.example/a"] = page(TEXT)
    archive.configure({"id": "a", "url": "http://far.example/a", "proxy": web.base})
    assert archive.run() == {"a": "new"}


def test_a_host_gets_two_requests_at_a_time(archive, web):
    active, counts, pair = [], [], threading.Barrier(2)

    def slow(request):
        active.append(request)
        counts.append(len(active))
        pair.wait(30)
        active.pop()
        return page(TEXT)

    archive.configure(*(web.watch(f"p{number}", slow) for number in range(8)))
    assert set(archive.run().values()) == {"new"}
    assert max(counts) == 2


def test_a_host_that_asks_for_a_pause_is_read_in_the_end(archive, web):
    def limited(request):
        first = web.requests[0].time
        return Reply("Slow down", 429, {"Retry-After": "2"}) if request.time < first + 1.5 else page(TEXT)

    archive.configure(*(web.watch(f"p{number}", limited) for number in range(10)))
    assert set(archive.run().values()) == {"new"}
    assert sum(request.status == 429 for request in web.requests) <= 2


def test_a_long_retry_after_is_honoured_by_leaving(archive, web):
    archive.configure(*(web.watch(f"p{number}", Reply("", 429, {"Retry-After": "3600"})) for number in range(6)))
    assert set(archive.run().values()) == {"failed"}
    assert len(web.requests) <= 2


def test_a_host_that_was_down_gets_a_second_pass(archive, web):
    replies = iter([Reply("", 503), Reply("", 503)])
    dead = {"id": "dead", "url": f"http://127.0.0.1:{free_port()}/"}
    archive.configure(web.watch("a", lambda _: next(replies, page(TEXT))), dead)
    assert archive.run() == {"a": "new", "dead": "failed"}
    assert "connection refused" in archive.cause("dead")


def test_stalls_and_floods_fail_alone(archive, make_web):
    def drip():
        while True:
            yield b"x"
            time.sleep(0.2)

    bomb = gzip.compress(bytes(60_000_000), 1)
    archive.configure(
        make_web("127.0.0.2").watch("drip", lambda _: Reply(drip()), timeout="1s"),
        make_web("127.0.0.3").watch("endless", lambda _: Reply(itertools.repeat(b"x" * 1_000_000))),
        make_web("127.0.0.4").watch("bomb", Reply(bomb, headers={"Content-Encoding": "gzip"})),
        make_web("127.0.0.5").watch("fine", page(TEXT)),
    )
    assert archive.run() == {"drip": "failed", "endless": "failed", "bomb": "failed", "fine": "new"}
    assert "within 1 s" in archive.cause("drip")
    assert "larger than 50 MB" in archive.cause("endless") and "larger than 50 MB" in archive.cause("bomb")


def crash_on_one_page():
    import os

    from watcher.extract.read import Reader

    read = Reader.read
    Reader.read = lambda self, **options: os._exit(9) if b"poison" in self.source.body else read(self, **options)


def test_a_page_that_kills_its_process_fails_alone(archive, web):
    archive.configure(web.watch("bad", page("poison")), *(web.watch(f"p{number}", page(TEXT)) for number in range(4)))
    assert archive.run(patch=crash_on_one_page) == {"bad": "failed"} | {f"p{number}": "new" for number in range(4)}


def test_validators_speak_of_one_resource_only(archive, web):
    def dated(text, date):
        def reply(request):
            asked = request.headers["If-Modified-Since"]
            return Reply(page(TEXT, text), 304 if asked and asked[5:] >= date[5:] else 200, {"Last-Modified": date})

        return reply

    web["/two"] = dated("This is version two.", "Tue, 02 Jan 2024 00:00:00 GMT")
    web["/one"] = dated("This is version one.", "Mon, 01 Jan 2024 00:00:00 GMT")
    archive.configure(web.watch("latest", redirect("/two")))
    archive.run()
    assert archive.run() == {"latest": "unchanged"} and web.requests[-1].status == 304
    web["/latest"] = redirect("/one")
    assert archive.run() == {"latest": "changed"}


def test_a_date_of_this_very_second_is_no_validator():
    now = "Mon, 01 Jan 2024 00:00:00 GMT"
    assert validators_of("http://a.example/", {"Last-Modified": now, "Date": now}).last_modified is None


def test_a_secret_in_an_etag_is_not_kept(archive, web):
    archive.configure(web.watch("a", Reply(page(TEXT), etag='"swordfish-1"'), headers={"X-Key": "${WATCH_KEY}"}))
    assert archive.run(env={"WATCH_KEY": "swordfish"}) == {"a": "new"}
    assert "swordfish" not in archive.git("log", "--all", "--patch")


def test_a_page_that_only_refreshes_to_another_is_followed(archive, web):
    def refreshing(content, *blocks):
        return page(f'<meta http-equiv="Refresh" content="{content}">', *blocks)

    web["/end"] = page(TEXT)
    archive.configure(
        web.watch("empty", refreshing("0; URL=/end")),
        web.watch("notice", refreshing("3;url='end'", "This page has moved.")),
        web.watch("itself", refreshing("5", "The gate is open.")),
        web.watch("full", refreshing("0; url=/end", "This page has much to say. " * 20)),
    )
    assert set(archive.run().values()) == {"new"}, archive.last.out
    assert [name for name in archive.last.outcomes if TEXT in archive.content(name)] == ["empty", "notice"]


def test_a_login_and_headers_follow_an_international_host(archive, web):
    archive.hosts = {"xn--bcher-kva.example": "127.0.0.1"}
    web["/a"] = redirect(f"http://xn--bcher-kva.example:{web.server_port}/b")
    web["/b"] = page(TEXT)
    url = f"http://me:p%40ss@Bücher.example:{web.server_port}/a"
    archive.configure({"id": "a", "url": url, "headers": {"X-Key": "k"}, "intranet": True})
    assert archive.run() == {"a": "new"}
    assert [web.requests[-1].headers[name] for name in ("X-Key", "Authorization")] == ["k", "Basic bWU6cEBzcw=="]


def test_a_redirect_cannot_pass_one_host_off_as_another(archive, web, make_web):
    other = make_web()
    other["*"] = page(TEXT)
    archive.configure(web.watch("a", redirect(f"{other.base}\\@{web.base[7:]}/"), headers={"X-Key": "k"}))
    archive.run()
    assert [request.headers["X-Key"] for request in other.requests] == [None]


def test_a_proxy_opens_no_way_to_its_own_machine(archive, web):
    web["http://far.example/a"] = redirect(web.url("/inside"))
    socks = {"id": "socks", "url": "http://far.example/b", "proxy": "${WATCH_PROXY}"}
    archive.configure({"id": "a", "url": "http://far.example/a", "proxy": web.base}, socks)
    assert archive.run(env={"WATCH_PROXY": f"socks5://{web.base[7:]}"}) == {"a": "failed", "socks": "failed"}
    assert "private address" in archive.cause("a") and "not an HTTP proxy" in archive.cause("socks")


def stall_the_resolver():
    real = socket.getaddrinfo
    socket.getaddrinfo = lambda host, *rest, **options: (
        time.sleep(600) if host == "slow.example" else real(host, *rest, **options)
    )


def test_the_deadline_covers_names_handshakes_and_headers(archive, tls):
    def dripping(start, context=None):
        listener = socket.create_server(("127.0.0.1", 0))

        def serve():
            with listener, suppress(OSError), listener.accept()[0] as plain:
                connection = context.wrap_socket(plain, server_side=True) if context else plain
                connection.sendall(start)
                while True:
                    connection.sendall(b"x")
                    time.sleep(0.2)

        threading.Thread(target=serve, daemon=True).start()
        return f"127.0.0.1:{listener.getsockname()[1]}"

    head = b"HTTP/1.1 200 OK\r\nX-Slow: "
    watches = {
        "headers": {"url": f"http://{dripping(head)}/"},
        "secure": {"url": f"https://{dripping(head, tls.context)}/"},
        "handshake": {"url": f"https://{dripping(bytes.fromhex('1603033fff'))}/"},
        "tunnel": {"url": "https://far.example/", "proxy": f"http://{dripping(head)}"},
        "name": {"url": "http://slow.example/"},
    }
    archive.configure(*({"id": name, "timeout": "1s"} | keys for name, keys in watches.items()))
    assert set(archive.run(env=tls.env, patch=stall_the_resolver).values()) == {"failed"}
    assert {archive.cause(name) for name in watches} == {
        "no complete reply within 1 s",
        "the name slow.example could not be found",
    }


def test_https_to_a_plain_server_advises_http(archive, web):
    error = archive.watcher("add", web.url("/a").removeprefix("http://"), status=1).err
    assert "start the URL with http://" in error


def test_adding_a_missing_page_speaks_of_no_id(archive, web):
    assert "404 Not Found. Check the URL. Nothing" in archive.watcher("add", web.url("/a"), status=1).err


def test_a_date_in_the_future_hides_no_change(archive, web):
    def dated(text):
        def reply(request):
            status = 304 if "If-Modified-Since" in request.headers else 200
            return Reply(page(text) * (status == 200), status, {"Last-Modified": "Fri, 01 Jan 2100 00:00:00 GMT"})

        return reply

    archive.configure(web.watch("a", dated("The gate is shut.")))
    archive.run()
    web["/a"] = dated("The gate is open.")
    assert archive.run() == {"a": "changed"}


def test_a_configured_cookie_is_joined_by_those_that_the_site_sets(archive, web):
    def gate(request):
        if "session=1" in request.headers["Cookie"]:
            return page(TEXT)
        return Reply(status=302, headers={"Location": "/a", "Set-Cookie": "session=1"})

    archive.configure(web.watch("a", gate, headers={"cookie": "consent=yes"}))
    assert archive.run() == {"a": "new"}
    assert web.requests[-1].headers["Cookie"] == "consent=yes; session=1"


def test_a_redirect_in_latin_1_is_followed(archive, web):
    web["/caf%E9"] = page(TEXT)
    archive.configure(web.watch("a", redirect("/café")))
    assert archive.run() == {"a": "new"}


def test_an_untrusted_file_is_not_told_to_set_intranet():
    assert "intranet" not in AddressRules(untrusted=True).refusal("127.0.0.2", "127.0.0.2").advice
