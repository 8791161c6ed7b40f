"""Variables reach their site whole, and come back hidden however it spells them."""

import html
import json
import random
from base64 import b64decode
from urllib.parse import parse_qs, quote, quote_plus, urlsplit

import pytest

from tests.support.archive import text_part
from tests.support.files import lettering, pdf_of, tarball_of, zip_of
from tests.support.web import Reply, page, redirect
from watcher.config.secrets import expand_body, expand_url
from watcher.fetch.redaction import Redactor

AWKWARD = 'sw0rd/f+i sh&#@"é\\%'


def test_a_value_arrives_whole_and_its_echo_is_hidden(archive, web):
    def echo(request):
        sent = (request.path, request.body.decode(), request.headers["X-Key"], request.headers["Authorization"])
        return page("You sent this.", *(html.escape(text) for text in sent if text))

    web["*"] = echo
    archive.configure(
        {"id": "query", "url": web.url("/query?key=${WATCH_KEY}&page=1")},
        {"id": "login", "url": web.url("/login").replace("//", "//me:${WATCH_KEY}@")},
        {"id": "form", "url": web.url("/form"), "body": "name=me&key=${WATCH_KEY}"},
        {"id": "json", "url": web.url("/json"), "body": '{"key": "${WATCH_KEY}"}'},
        {"id": "header", "url": web.url("/header"), "headers": {"X-Key": "${WATCH_KEY}"}},
    )
    assert set(archive.run(env={"WATCH_KEY": AWKWARD}).values()) == {"new"}
    got = {urlsplit(request.path).path: request for request in web.requests}
    assert parse_qs(urlsplit(got["/query"].path).query) == {"key": [AWKWARD], "page": ["1"]}
    login = got["/login"].headers["Authorization"].removeprefix("Basic ")
    assert b64decode(login).decode() == f"me:{AWKWARD}"
    assert parse_qs(got["/form"].body.decode())["key"] == [AWKWARD]
    assert json.loads(got["/json"].body) == {"key": AWKWARD}
    stored = archive.git("log", "--all", "--patch", "--text")
    assert "sw0rd" not in stored
    assert login[:12] not in stored


def test_the_token_in_a_secret_url_is_hidden_after_a_redirect(archive, web):
    web["/announcements/k3y4you9"] = redirect("/v2/k3y4you9/", 301)
    web["/v2/k3y4you9/"] = page('<p>Our announcements, <a href="/v2/k3y4you9/all">in full</a>.</p>')
    archive.configure({"id": "a", "url": "${WATCH_URL}", "intranet": True, "private": False})
    assert archive.run(env={"WATCH_URL": web.url("/announcements/k3y4you9")}) == {"a": "new"}
    assert "k3y4you9" not in archive.git("log", "--all", "--patch", "--text") + archive.published()
    assert "announcements" in archive.content("a")


@pytest.mark.parametrize(
    ("expand", "text", "value", "expected"),
    [
        (expand_url, "${WATCH_X}", "http://a.example/?b=c&d", "http://a.example/?b=c&d"),
        (expand_url, "http://${WATCH_X}/a@b", "a.example:80", "http://a.example:80/a@b"),
        (expand_url, "http://a.example/${WATCH_X}", "b/c?d=e", "http://a.example/b/c?d=e"),
        (expand_url, "http://a.example/?${WATCH_X}", "b=c&d=e", "http://a.example/?b=c&d=e"),
        (expand_url, "http://a.example/?b=${WATCH_X}", "c%2Bd", "http://a.example/?b=c%2Bd"),
        (expand_url, "http://${WATCH_X}@a.example", "me:p/w", "http://me:p%2Fw@a.example"),
        (expand_body, "${WATCH_X}", "a=b&c=d", "a=b&c=d"),
        (expand_body, '{"a": "\\"", "b": ${WATCH_X}}', '["c"]', '{"a": "\\"", "b": ["c"]}'),
        (expand_body, '<a key="${WATCH_X}"/>', "b+c", '<a key="b+c"/>'),
    ],
)
def test_a_value_that_is_structure_or_escaped_already_stays_so(monkeypatch, expand, text, value, expected):
    monkeypatch.setenv("WATCH_X", value)
    assert expand(text) == expected


def test_any_mix_of_escapes_is_hidden(monkeypatch):
    chance = random.Random(1)
    escapes = [
        str,
        html.escape,
        quote_plus,
        lambda character: quote(character, safe="").lower(),
        lambda character: quote(quote(character, safe="")),
        lambda character: f"&#{ord(character)};",
        lambda character: f"&#x{ord(character):X};",
        lambda character: f"\\u{ord(character):04X}",
        lambda character: json.dumps(character)[1:-1],
    ]
    for _ in range(200):
        secret = "k" + "".join(chance.choices("ab1/+= &<'\"é€\\", k=8)) + "z"
        monkeypatch.setenv("WATCH_X", secret)
        echoed = "".join(each if each in "kab1z" else chance.choice(escapes)(each) for each in secret)
        assert Redactor(["WATCH_X"]).text(f"({echoed})") == "(${WATCH_X})", secret


TOKEN = "sw0rdfish-4711-sw0rdfish"
# Each takes a price and the number of the run. No search of their bytes finds the token.
WITH_TEXT = {
    "pdf": lambda price, run: pdf_of(lettering(f"Tea costs {price} euros.", f"Your key is {TOKEN}.")),
    "wrapped.pdf": lambda price, run: pdf_of(
        lettering(f"Tea costs {price} euros for {TOKEN[:10]}", TOKEN[10:12], TOKEN[12:])
    ),
    "txt": lambda price, run: f"Tea costs {price} euros.\nYour key is {TOKEN}.".encode("utf-16"),
    "html": lambda price, run: page(f"Tea costs {price} euros.", f"Your key is s<b>{TOKEN[1:]}</b>.").encode(),
}
WITHOUT_TEXT = {
    "zip": lambda price, run: zip_of({"inner.zip": zip_of({"a.txt": f"{price} {TOKEN} " * 9})}, 2020 + run),
    "tar.gz": lambda price, run: tarball_of({"a.txt": f"{price} {TOKEN}"}),
    "xls": lambda price, run: f"\0{price} {TOKEN}".encode("utf-16-le"),
    "form.html": lambda price, run: page(f"Tea costs {price} euros.", f'<input value="&#115;{TOKEN[1:]}">').encode(),
}


@pytest.mark.parametrize("keys", [{}, {"ignore": "Your key.*"}, {"download": "file.*"}])
def test_a_secret_that_only_reading_brings_out_is_hidden_and_its_file_is_not_kept(archive, web, keys):
    makers, prices = WITH_TEXT | WITHOUT_TEXT, []
    watches = []
    for kind, make in makers.items():
        web[f"/file.{kind}"] = lambda _, make=make: Reply(make(prices[-1], len(prices)), content_type="")
        watch = web.watch(kind, page(f'<p>Get <a href="/file.{kind}">the prices</a>.</p>'), **keys)
        watch |= {} if "download" in keys else {"url": web.url(f"/file.{kind}")}
        watches.append(watch | {"headers": {"X-Key": "${WATCH_KEY}"}, "private": False, "notify": "ana@example.org"})
    archive.configure(*watches)
    archive.env["WATCH_KEY"] = TOKEN
    for price, outcome in [(3, "new"), (3, "unchanged"), (4, "changed")]:
        prices.append(price)
        assert archive.run() == dict.fromkeys(makers, outcome)
    mail = "".join(map(text_part, archive.take_outbox()))
    said = archive.git("log", "--all", "--patch") + archive.published() + mail + archive.watcher("preview").out
    assert "w0rdfish" not in said and mail.count("[-3-]{+4+}") == len(WITH_TEXT) + 1
    for kind in makers:
        folder = f"{kind}/files/file.{kind}" if "download" in keys else kind
        kept = {path.name for path in (archive.root / "snapshots" / folder).iterdir()}
        assert kept == {"about.json", "content.md"} and archive.about(folder)["source"] is None
    assert len(list(archive.root.glob("large-files/*/files/*/*"))) == len(makers) * ("download" in keys)


def test_a_secret_in_a_commands_pdf_or_in_the_text_of_a_broken_link_is_hidden(archive, web):
    (archive.root / "a.pdf").write_bytes(WITH_TEXT["pdf"](3, 0))
    crawled = web.watch("site", page(f'<p>See <a href="/gone">s<b>{TOKEN[1:]}</b></a>.</p>'), crawl=True)
    archive.configure({"id": "a", "command": "cat a.pdf"}, crawled | {"headers": {"X-Key": "${WATCH_KEY}"}})
    archive.run(env={"WATCH_KEY": TOKEN})
    log = archive.git("log", "--patch", "--text")
    assert "w0rdfish" not in log and "broken: link" in log and archive.about("a")["source"] is None
