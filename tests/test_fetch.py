"""Fetching: decoding, conditional requests, redirects, address rules, politeness and limits."""

import gzip
import itertools
import threading
import time

import pytest

from tests.support.smtp import free_port
from tests.support.web import Reply, page, redirect
from watcher.fetch.addresses import AddressRules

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
    Reader.read = lambda self: os._exit(9) if b"poison" in self.source.body else read(self)


def test_a_page_that_kills_its_process_fails_alone(archive, web):
    archive.configure(web.watch("bad", page("poison")), *(web.watch(f"p{number}", page(TEXT)) for number in range(4)))
    assert archive.run(patch=crash_on_one_page) == {"bad": "failed"} | {f"p{number}": "new" for number in range(4)}
