"""Linked files."""

import gzip
import hashlib
import itertools
import json
import random
import re
import time

import pytest

from tests.support.archive import text_part
from tests.support.web import Reply, page, redirect
from watcher.config.ids import id_problem
from watcher.downloads.links import Link, links_in, matching
from watcher.downloads.names import safe_name
from watcher.downloads.plan import assign_folders
from watcher.extract.values import Source

TEXT = "Here are all of our releases."


def tagged(body, content_type):
    data = body.encode() if isinstance(body, str) else body
    return Reply(data, content_type=content_type, etag=f'"{hashlib.sha256(data).hexdigest()}"')


def zipped(label, size=0):
    return tagged(b"PK\3\4\0" + label.encode() + bytes(size), "application/zip")


def listing(*links):
    """The links are in the footer, so the page's text does not change with them."""
    footer = "".join(f'<a href="{link}">get</a> ' for link in links)
    return tagged(page(TEXT).replace("</body>", f"<footer>{footer}</footer></body>"), "text/html")


def pdf(words, producer="one"):
    stream = f"BT /F1 12 Tf 72 720 Td ({words}) Tj ET"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return tagged(f"%PDF-1.4\n% {producer}\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n", "application/pdf")


def stored(archive):
    """The bytes of each file that git holds for the watch `a`, by folder."""
    abouts = {path.parent: json.loads(path.read_text()) for path in archive.root.glob("snapshots/a/files/*/about.json")}
    return {place.name: about["source"] and (place / about["source"]).read_bytes() for place, about in abouts.items()}


def warnings(archive):
    return " ".join(archive.last.json["watches"][0].get("warnings", ()))


@pytest.fixture
def watching(archive, web):
    def configure(*patterns, **keys):
        archive.configure({"id": "a", "url": web.url("/a"), "download": patterns, "notify": "ana@example.org"} | keys)

    return configure


def test_a_file_comes_changes_and_goes(archive, web, watching):
    web["/a"], web["/one.zip"], web["/two.zip"] = listing("one.zip", "other.txt"), zipped("1"), zipped("2")
    watching("*.zip", select="main")
    assert archive.run() == {"a": "new"} and stored(archive) == {"one.zip": zipped("1").body}
    archive.take_outbox()

    web.requests.clear()
    assert archive.run() == {"a": "unchanged"}
    assert [(request.path, request.status) for request in web.requests] == [("/a", 304), ("/one.zip", 304)]

    web["/a"] = listing("one.zip", "two.zip")
    assert archive.run() == {"a": "changed"} and archive.subjects()[0] == "a: new file two.zip (*.zip)"
    assert archive.about("a/files/two.zip")["pattern"] == "*.zip"
    assert "two.zip" in text_part(archive.take_outbox()[0])

    web["/one.zip"] = zipped("1, mended")
    assert archive.run() == {"a": "changed"} and archive.subjects()[0] == "a: one.zip changed"
    assert hashlib.sha256(zipped("1, mended").body).hexdigest() in archive.content("a/files/one.zip")

    web["/a"] = listing("two.zip")
    assert archive.run() == {"a": "changed"} and stored(archive) == {"two.zip": zipped("2").body}
    assert "1, mended" in archive.git("show", "HEAD~:snapshots/a/files/one.zip/one.zip")
    assert archive.git("status", "--porcelain", "snapshots") == ""


def test_files_with_text_get_a_diff_and_are_kept_as_they_came(archive, web, watching):
    def serve(price, extra=""):
        words = f"The tea costs {price} euros."
        web["/p.pdf"] = pdf(words, extra)
        web["/p.txt"] = tagged(f"{words}{' ' * len(extra)}\r\n".encode("utf-16"), "text/plain")
        web["/p.html"] = tagged(page(words, f"<script>go('{extra}')</script>"), "text/html")
        web["/p.svg"] = tagged(f"<svg xmlns='http://www.w3.org/2000/svg'><circle r='{price}'/></svg>", "image/svg+xml")

    names = ["p.pdf", "p.txt", "p.html", "p.svg"]
    web["/a"] = listing(*names)
    watching("p.*", select="main p", keep_lines="releases")
    serve(3)
    archive.run()
    serve(4)
    assert archive.run() == {"a": "changed"} and archive.subjects()[0] == "a: 4 files changed"
    assert archive.git("show", "--", "*.md").count("-The tea costs 3 euros.\n+The tea costs 4 euros.") == 3
    assert stored(archive) == {name: web.routes[f"/{name}"].body for name in names}

    serve(4, "saved again")
    assert archive.run() == {"a": "minor"} and archive.subjects()[0] == "a: p.txt edited"
    assert stored(archive)["p.txt"] == web.routes["/p.txt"].body
    assert archive.run() == {"a": "unchanged"}


def test_nothing_is_removed_or_replaced_by_a_failure(archive, web, watching):
    good = {"/a": listing("one.zip", "two.pdf"), "/one.zip": zipped("1"), "/two.pdf": pdf("Some words.")}
    web.routes |= good
    watching("*.zip", "*.pdf")
    archive.run()
    before = archive.git("rev-parse", "HEAD")
    cut_off = Reply(b"PK\3\4\0", headers={"Content-Length": 99, "Connection": "close"})
    for path, reply in [
        ("/one.zip", Reply("", 404)),
        ("/one.zip", Reply(b"")),
        ("/one.zip", cut_off),
        ("/one.zip", page("Please sign in.")),
        ("/one.zip", Reply('{"error": "too many requests"}', content_type="application/json")),
        ("/one.zip", redirect("http://127.0.0.2/")),
        ("/two.pdf", Reply(pdf("Other words.").body[:30], content_type="application/pdf")),
    ]:
        web.routes |= good | {path: reply}
        assert archive.run() == {"a": "unchanged"} and f"could not download {web.url(path)}" in warnings(archive)
    web.routes |= good | {"/a": Reply("", 403)}
    assert archive.run() == {"a": "failed"}
    web.routes |= good
    assert archive.run() == {"a": "unchanged"} and archive.git("rev-parse", "HEAD") == before


def test_a_download_that_keeps_failing_is_told_once_and_so_is_its_end(archive, web, watching):
    web["/a"], web["/one.zip"] = listing("one.zip"), zipped("1")
    watching("*.zip")
    archive.run()
    archive.take_outbox()
    mails = []
    for reply in [Reply("", 403)] * 4 + [zipped("1")] * 2:
        web["/one.zip"] = reply
        assert archive.run() == {"a": "unchanged"}
        mails.append(archive.take_outbox())
    assert list(map(len, mails)) == [0, 0, 1, 0, 1, 0] and "one.zip: HTTP 403" in text_part(mails[2][0])


def test_a_file_may_outlast_the_timeout_while_it_keeps_coming(archive, web, watching):
    def slowly(size, count):
        for _ in range(count):
            yield bytes(size)
            time.sleep(0.2)

    web["/a"] = listing("steady.bin", "drip.bin")
    web["/steady.bin"] = lambda _: Reply(slowly(300_000, 20), content_type=None)
    web["/drip.bin"] = lambda _: Reply(itertools.chain([bytes(20_000_000)], slowly(1, 200)), content_type=None)
    watching("*.bin", timeout="3s")
    archive.run()
    assert stored(archive) == {"steady.bin": bytes(6_000_000)} and "within 3 s" in warnings(archive)


def test_a_file_that_is_linked_before_it_exists_is_announced_when_it_does(archive, web, watching):
    web["/a"] = listing("one.zip")
    watching("*.zip")
    archive.run()
    web["/one.zip"] = zipped("1")
    assert archive.run() == {"a": "changed"}


def test_editing_the_patterns_raises_no_alert_and_hides_none(archive, web, watching):
    web["*"] = lambda request: zipped(request.path)
    watching()
    for links in [(), ("one.zip", "one.tar", "one.deb")]:
        web["/a"] = listing(*links)
        archive.run()
    archive.take_outbox()
    for patterns, names in [(["*.zip"], {"one.zip"}), (["*.tar"], {"one.tar"}), ([r"\.t.r$"], {"one.tar"})]:
        watching(*patterns, every="1d")
        assert archive.run() == {"a": "rebaselined"} and stored(archive).keys() == names
    assert archive.about("a/files/one.tar")["pattern"] == r"\.t.r$" and archive.take_outbox() == []

    web["/a"], web["/one.deb"] = listing("one.zip", "one.tar", "one.deb", "two.zip"), Reply("", 403)
    watching("*.zip", "*.deb")
    assert archive.run() == {"a": "changed"} and archive.subjects()[0] == "a: new file two.zip (*.zip)"
    web["/one.deb"] = zipped("late")
    assert archive.run() == {"a": "rebaselined"} and stored(archive).keys() == {"one.zip", "two.zip", "one.deb"}

    web["/b"] = listing("three.zip")
    watching("*.zip", url=web.url("/b"))
    assert archive.run() == {"a": "rebaselined"} and stored(archive).keys() == {"three.zip"}
    watching(url=web.url("/b"))
    assert archive.run() == {"a": "rebaselined"} and stored(archive) == {}


def test_losing_the_run_state_raises_no_alert_and_hides_none(archive, web, watching):
    web["*"] = lambda request: zipped(request.path)
    web["/a"], web["/two.pdf"] = listing("one.zip", "two.pdf"), pdf("Some words.")
    watching("*.zip", "*.pdf")
    archive.run()
    archive.git("branch", "-D", "watcher-state")
    assert archive.run() == {"a": "unchanged"}
    archive.git("branch", "-D", "watcher-state")
    web["/a"] = listing("one.zip", "two.pdf", "three.zip")
    assert archive.run() == {"a": "changed"} and archive.subjects()[0] == "a: new file three.zip (*.zip)"


def test_fresh_signatures_and_a_page_that_alternates_are_noise(archive, web, watching):
    tokens = itertools.count()

    def signed(request):
        token = next(tokens)
        return listing(f"/dl/{token}/one.zip", *(f"/get?file=two.zip&id={n}&sig={token}" for n in (1, 2)))

    web["*"] = lambda request: zipped("".join(re.findall(r"id=\d", request.path)))
    web["/a"] = signed
    watching("*.zip")
    archive.run()
    assert len(set(stored(archive).values())) == 3
    assert archive.run() == {"a": "unchanged"}
    versions = itertools.cycle([lambda _: listing("other.zip"), signed])
    web["/a"] = lambda request: next(versions)(request)
    assert [archive.run(), archive.run()] == [{"a": "unchanged"}] * 2


def small_limits():
    from watcher.downloads import batch, file, plan

    file.LARGEST_IN_GIT, batch.BYTES_PER_RUN, plan.MAX_FILES = 1000, 1500, 12


def test_a_large_file_stays_out_of_git_and_leaves_the_store_with_its_link(archive, web, watching):
    large = zipped("large", 25_000_000)
    web["/a"], web["/large.zip"] = listing("large.zip"), large
    watching("*.zip")
    archive.run()
    copy = archive.root / "large-files/a/files/large.zip/large.zip"
    assert stored(archive) == {"large.zip": None} and copy.read_bytes() == large.body
    about = archive.about("a/files/large.zip")
    assert (about["size"], about["sha256"]) == (len(large.body), hashlib.sha256(large.body).hexdigest())
    assert "large-files" not in archive.git("status", "--porcelain")
    web["/a"] = listing()
    assert archive.run() == {"a": "changed"} and not copy.parent.exists()


def test_limits_are_named_and_what_waits_is_no_news(archive, web, watching):
    web["*"] = lambda request: zipped(request.path, 900)
    web["/a"] = listing(*(f"{number}.zip" for number in range(14)))
    watching("*.zip", every="1d")
    assert archive.run(patch=small_limits) == {"a": "new"}
    assert "14 links match" in warnings(archive) and "left for the next run" in warnings(archive)
    while len(stored(archive)) < 12:
        assert archive.run(patch=small_limits) == {"a": "rebaselined"}
    assert archive.run(patch=small_limits) == {"a": "skipped"}


def test_secrets_go_to_the_site_alone_and_into_no_file(archive, web, make_web):
    other, secret = make_web(), "swordfish-swordfish"
    other["*"] = zipped("elsewhere")
    web[f"/one.zip?key={secret}"], web["/echo.zip"] = zipped("1"), zipped(secret)
    web["/echo.txt"] = tagged(f"Your key is {secret}.", "text/plain")
    web[f"/a?key={secret}"] = listing(f"one.zip?key={secret}", "echo.zip", "echo.txt", other.url("/x.zip?${WATCH_KEY}"))
    watch = {"id": "a", "download": ["*.zip", "*.txt"], "headers": {"X-Key": "${WATCH_KEY}"}}
    for url in (web.url("/a?key=${WATCH_KEY}"), "${WATCH_URL}"):
        archive.configure(watch | {"url": url})
        archive.run(env={"WATCH_KEY": secret, "WATCH_URL": web.url(f"/a?key={secret}")})
        assert warnings(archive) == "" and stored(archive) == {
            "one.zip": zipped("1").body,
            "echo.zip": None,
            "echo.txt": b"Your key is ${WATCH_KEY}.",
            "x.zip": zipped("elsewhere").body,
        }
    assert secret not in archive.git("log", "--all", "--patch", "--text")
    assert all(secret not in f"{request.path} {request.headers}" for request in other.requests)


def test_awkward_names_and_encodings_are_stored_safely(archive, web, watching):
    names = ["A.bin", "a.bin", "x/a.bin", "..%2F..%2Fup.bin", ".git", ".gitattributes", "content.md", "CON.bin", "日本"]
    packed = gzip.compress(b"a tar file")
    web["*"] = lambda request: zipped(request.path)
    web["/f/t.tar.gz"] = Reply(packed, headers={"Content-Encoding": "gzip"}, content_type="application/x-tar")
    web["/f/get?id=3"] = Reply(bytes(9), headers={"Content-Disposition": 'attachment; filename="../Real Name.bin"'})
    web["/a"] = listing(*(f"/f/{name}" for name in [*names, "t.tar.gz", "get?id=3"]))
    watching("/f/*")
    archive.run()
    assert len(set(stored(archive).values())) == len(names) + 2 and stored(archive)["t.tar.gz"] == packed
    assert archive.about("a/files/get")["source"] == "real-name.bin"
    assert archive.git("fsck", "--strict", "--no-dangling") == "" and archive.run() == {"a": "unchanged"}


def test_any_links_get_safe_and_steady_folders():
    chance = random.Random(7)
    pieces = ["..", ".", "/", "\\", "%2F", "git", ".git", "~1", "A", "a", "nul", "é", "語", " ", "?", "zip", "x" * 99]
    held = {}
    for _ in range(200):
        fresh = (Link("http://a.example/" + "".join(chance.choices(pieces, k=chance.randint(1, 5)))) for _ in range(9))
        links = list(dict.fromkeys([*fresh, *chance.sample(list(held.values()), len(held) // 2)]))
        folders = assign_folders(links, held)
        assert sorted(link.url for link in folders.values()) == sorted(link.url for link in links)
        assert all(folders[folder] == link for folder, link in held.items() if link in links)
        for folder, link in folders.items():
            path = f"{folder}/{safe_name(link.name)}"
            assert id_problem(path) is None and path.count("/") == 2 and path == path.lower()
        held = folders


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("*.zip", "/Tool.ZIP?v=2", True),
        ("*.zip", "/get.php?file=dir/tool.zip&id=3", True),
        ("*.zip", "/tool.zip.sig", False),
        ("*.zip", "/tool.zip/about", False),
        ("tool-1.*.zip", "/a/tool-1.2.zip", True),
        ("tool-1.*.zip", "/a/mytool-1.2.zip", False),
        ("annual report*", "/annual%20report%202024.pdf", True),
        ("stable/*.zip", "/pub/stable/tool.zip", True),
        ("stable/*.zip", "/pub/unstable/tool.zip", False),
        ("https://a.example/pub/*", "/pub/tool.zip", True),
        (r"\.(zip|7z)$", "/tool.7z?v=2", True),
        (r"^tool-\d+", "/pub/tool-12.zip", True),
        (r"/v[0-9]+/", "/pub/va/tool.zip", False),
    ],
)
def test_patterns(pattern, path, matches):
    assert bool(matching([Link(f"https://a.example{path}")], [pattern])) is matches


@pytest.mark.parametrize(
    "body",
    [
        '<html><base href="/pub/"><nav><a href=" a.zip?x=1&amp;y=2#top ">x</a><a href="mailto:b@a.zip">y</a></nav>',
        '<html><embed src="//a.example/pub/a.zip?x=1&amp;y=2"><a href="http://[">x</a>',
        '<rss><item><enclosure url="https://a.example/pub/a.zip?x=1&amp;y=2"/></item></rss>',
        r'{"asset": "https:\/\/a.example\/pub\/a.zip?x=1\u0026y=2"}',
        "Get it at https://a.example/pub/a.zip?x=1&y=2.",
    ],
)
def test_links_are_found_in_each_kind_of_document(body):
    assert links_in(Source(body.encode(), "https://a.example/")) == [Link("https://a.example/pub/a.zip?x=1&y=2")]


@pytest.mark.parametrize("pattern", ["", ".zip", "pdf", "*.zip, *.pdf", "*.{zip,pdf}", "*.zip|*.pdf", r"(a\.zip"])
def test_a_pattern_that_would_match_nothing_is_refused(archive, pattern):
    archive.configure({"url": "https://example.org/", "download": [pattern]})
    assert "watches.toml:5: download: " in archive.watcher("validate", status=2).err


def test_add_shows_which_files_match(archive, web):
    web["/a"] = listing("one.zip", "two.pdf")
    assert "1 matching file: one.zip" in archive.watcher("add", web.url("/a"), "--download", "*.zip").out


def test_a_file_that_is_cut_off_once_is_not_a_change(archive, web):
    def cut_off_once(whole):
        bodies = iter([whole.body[:100]])
        return lambda _: Reply([next(bodies, whole.body)], content_type="application/zip")

    web["/a.zip"] = zipped("one", 500)
    archive.configure(web.watch("a", listing("a.zip"), download="*.zip"))
    archive.run()
    web["/a.zip"] = cut_off_once(zipped("one", 500))
    assert archive.run() == {"a": "unchanged"}
    web["/a.zip"] = cut_off_once(zipped("two", 500))
    assert archive.run() == {"a": "changed"}
    assert (archive.root / "snapshots/a/files/a.zip/a.zip").read_bytes() == zipped("two", 500).body
