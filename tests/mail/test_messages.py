"""What a mail says, and how it is put together."""

import random
import re

from tests.mail.office import KEY, colour
from tests.support.archive import html_part, parse_mail, text_part
from tests.support.web import Reply, page
from watcher.notify.mime import Block, assemble, header_text, named
from watcher.text import one_line

ANA = "ana@example.org"
SITE = 'site_url = "https://example.org/watch/"\n'


def changed(archive, web, **pages):
    """The one mail about these pages' changes from the first of each pair to the second."""
    archive.run()
    archive.take_outbox()
    for name, text in pages.items():
        web[f"/{name}"] = text
    archive.run()
    [mail] = archive.take_outbox()
    return mail


def test_headers_and_links(office):
    office.open('title = "Türen, \\"rot\\""', a={"notify": [ANA, "bo@example.org"]})
    office.paint(a="blue")
    mail, other = office.run()
    assert mail["From"].addresses[0].display_name == 'Türen, "rot"' and mail["Auto-Submitted"] == "auto-generated"
    assert mail["Subject"].startswith("Door a: ") and "“blue”" in mail["Subject"]
    assert mail["Date"].datetime.isoformat() == "2027-03-02T12:00:00+00:00"
    assert re.search(r" <[\w-]+\.example\.org>$", mail["List-Id"]) and mail["List-Id"] == other["List-Id"]
    raw = mail.envelope.original_content
    assert re.search(rb"\nList-Unsubscribe: <mailto:watcher@example.org\?subject=Unsubscribe%20leave-\w+>\r", raw)
    assert mail["Message-ID"] != other["Message-ID"] and b"bo@" not in raw
    links = re.findall(r"^(?:Stored copy|Diff): https://example.org/watch/([^#\n]+)", text_part(mail), re.MULTILINE)
    assert len(links) == 2 and all((office.archive.root / "site" / link).is_file() for link in links)


def test_page_text_stays_text(archive, web):
    title = "=?utf-8?q?=0ABcc:_eve@example.net?= &lt;b&gt;"
    archive.configure(web.watch("a", colour("red", title), notify=ANA))
    words = "use the &lt;textarea&gt; tag and a &lt; b &amp; *c* {{ 7*7 }}"
    mail = changed(archive, web, a=page("Some text that stays as it is.", "The door is red.", words, title=title))
    assert "use the <textarea> tag and a < b & *c* {{ 7*7 }}" in text_part(mail) and words in html_part(mail)
    assert mail["Bcc"] is None and mail["Subject"].startswith("=?utf-8?q?=0ABcc")
    assert "ask its maintainers" in text_part(mail) and "unsubscribe.html" not in html_part(mail)


def test_any_text_survives_the_encoding():
    chance = random.Random(1)
    pieces = ["a", " ", "\n", ".", "=", "=?utf-8?q?x?=", "é", "語", "😀", '"', "\\", "\n--=_watcher\n", "x" * 90, "\t"]
    for _ in range(300):
        texts = ["a" + "".join(chance.choices(pieces, k=chance.randint(0, 30))) + "\n" for _ in range(3)]
        line = one_line(texts[0], 110)
        headers = {"Subject": header_text(line), "From": named(line, ANA)}
        data = assemble(headers, [Block.of(text, text) for text in texts])
        mail = parse_mail(data)
        assert text_part(mail) == html_part(mail) == "".join(texts) and mail["Subject"] == line
        assert [each.addr_spec for each in mail["From"].addresses] == [ANA]
        assert data.isascii() and max(map(len, data.splitlines())) < 998


def test_what_is_not_on_the_site_gets_no_link_to_it(archive, web):
    watches = [web.watch("a", colour("red"), private=True, notify=ANA), web.watch("b", colour("red"), notify=ANA)]
    archive.configure(*watches, top=f'{SITE}withhold = ["{web.url("/b")}"]')
    mail = changed(archive, web, a=colour("blue"), b=colour("green"))
    assert "blue" in text_part(mail) and "green" in text_part(mail) and "/watch/watches" not in str(text_part(mail))


def test_subscribers_do_not_get_a_withheld_change(archive, web):
    archive.env["WATCHER_KEY"] = KEY
    watch = web.watch("a", colour("red"), notify=ANA)
    archive.configure(watch)
    archive.run()
    archive.watcher("subscribers", "add", "bo@example.net", "a")
    archive.take_outbox()
    web["/a"] = colour("blue")
    archive.run("--no-notify")
    name = archive.git("log", "-1", "--format=%(trailers:key=Watcher-Change,valueonly)")
    archive.configure(watch, top=f'withhold = ["{name}"]')
    archive.watcher("notify")
    [mail] = archive.take_outbox()
    assert mail["To"] == ANA and name not in text_part(mail)


def test_minor_edits_that_add_up_are_all_shown(archive, web):
    lines = [f"Line {number} says little." for number in range(10)]
    archive.configure(web.watch("a", page(*lines), threshold="10%", notify=ANA))
    archive.run()
    web["/a"] = page("Line 0 says much.", *lines[1:])
    mail = changed(archive, web, a=page("Line 0 says much.", *lines[1:], "A whole new sentence is added at the end."))
    assert "{+much+}" in text_part(mail) and "A whole new sentence" in text_part(mail)


def test_gone_and_back(archive, web):
    archive.configure(web.watch("a", colour("red"), notify=ANA))
    archive.run()
    archive.take_outbox()
    for reply in [Reply("", 404)] * 4 + [colour("red")]:
        web["/a"] = reply
        archive.run()
    gone, back = sorted(archive.take_outbox(), key=lambda mail: "back" in mail["Subject"])
    assert "The page is gone" in text_part(gone) and "Stored copy" in text_part(gone) and "is back" in back["Subject"]


def test_watches_that_fail_together_are_one_notice(archive, web, smtp):
    # No name resolves, as when there is no network.
    watches = [{"url": f"https://site{number}.example/", "id": f"w{number}"} for number in range(30)]
    archive.configure(*watches, web.watch("other", Reply("", 403)), top=f'maintainers = "{ANA}"')
    for _ in range(3):
        archive.run()
    [mail] = smtp.take()
    assert mail["Subject"] == "Failing: 31 watches"
    assert re.findall("Failing: .*", text_part(mail)) == ["Failing: 30 watches", "Failing: other"]
    assert "and 15 more" in text_part(mail) and "403" in text_part(mail)


def test_a_huge_change_and_a_long_backlog_stay_under_100_kb(archive, web, smtp):
    def text(name, version, lines):
        sentences = (f"第{line}条 {name} の規定 {version} について & <定める> " * 4 for line in range(lines))
        return page(*(each.replace("<", "&lt;") for each in sentences), title=f"規約 {name} " * 20)

    names = [f"w{number}" for number in range(70)]
    archive.configure(*(web.watch(name, text(name, "一", 5), notify=ANA) for name in names), top=SITE)
    archive.run()
    for version, count, lines in (("二", 1, 200), ("三", 30, 5), ("四", 70, 5)):
        for name in names[:count] if count < 30 else names[1:count]:
            web[f"/{name}"] = text(name, version, lines)
        archive.run()
    mails = smtp.take()
    assert len(mails) == 4 and all(len(mail.envelope.original_content) < 100_000 for mail in mails)
    _, huge, many, backlog = map(text_part, mails)
    assert "more lines" in huge and "Also changed" in many and many.count("Diff: ") == 29
    assert backlog.startswith("69 updates") and "\n~ " not in backlog and "more. See https://example.org" in backlog


def test_a_backlog_of_one_watch_is_its_net_change(archive, web):
    archive.configure(web.watch("a", colour("red"), notify=ANA))
    archive.run()
    archive.take_outbox()
    for paint in ("blue", "green", "pink", "grey"):
        web["/a"] = colour(paint)
        archive.run("--no-notify")
    assert "grey" in archive.watcher("notify", "--dry-run").out and archive.take_outbox() == []
    archive.watcher("notify")
    [mail] = archive.take_outbox()
    assert "Changed 4 times" in text_part(mail) and "[-red-]{+grey+}" in text_part(mail)


def test_the_test_message_proves_each_setting(office):
    office.configure(a={"notify": ANA})
    [mail] = office.run(arguments=("notify", "--test", ANA))
    assert mail["To"] == ANA and "mailbox on 127.0.0.1 opens" in office.last.out
    office.smtp.stop()
    office.run(arguments=("notify", "--test", ANA), env={"WATCHER_IMAP_PASSWORD": "guess"}, status=1)
    assert "WATCHER_SMTP_URL" in office.last.err and "WATCHER_IMAP_URL" in office.last.err
    office.run(arguments=("notify", "--test", "ana"), status=2)


def test_a_crawl_lists_its_pages_each_with_its_diff(archive, web, smtp):
    def index(*names):
        return page("The parishes of the county.", *(f'<p><a href="{name}">{name}</a></p>' for name in names))

    archive.env["WATCHER_KEY"] = KEY
    web["/docs/"] = index("one", "two", "held")
    for name in ("one", "two", "three", "held"):
        web[f"/docs/{name}"] = page(f"All about parish {name}.", "The door is red.", title=f"Parish {name}")
    watch = {"url": web.url("/docs/"), "id": "docs", "crawl": True, "notify": ANA}
    archive.configure(watch, top=f'{SITE}withhold = ["{web.url("/docs/held")}"]')
    archive.run()
    archive.watcher("subscribers", "add", "bo@example.net", "docs")
    smtp.take()
    web["/docs/"] = index("one", "three", "held")
    web["/docs/one"] = page("All about parish one.", "The door is blue.", title="Parish one")
    web["/docs/held"] = page("All about parish held.", "The door is pink.", title="Parish held")
    web["/docs/two"] = Reply("", 410)
    for _ in range(3):
        archive.run("--all")
    mails = smtp.take()
    named, public = ("".join(text_part(mail) for mail in mails if (mail["To"] == ANA) == is_ana) for is_ana in (1, 0))
    for text in (named, public):
        assert all(each in text for each in ("Created: Parish three", "Changed: Parish one", "Removed: Parish two"))
        assert "[-red-]{+blue+}" in text and "+ All about parish three." in text
        for path, anchor in re.findall(r"https://example.org/watch/([^#\s]+)#(\S+)", text):
            assert f'id="{anchor}"' in (archive.root / "site" / path).read_text()
    assert "pink" in named and "pink" not in public + "".join(each["Subject"] for each in mails if each["To"] != ANA)


def test_a_download_names_its_pattern_and_a_command_has_no_page(archive, web):
    web["/notes.txt"] = Reply("The first notes.\n", content_type="text/plain")
    (archive.root / "said").write_text("One\n")
    watches = [web.watch("a", colour("red"), download="*.txt"), {"id": "b", "command": "cat said"}]
    archive.configure(*watches, top=f'{SITE}maintainers = "{ANA}"')
    archive.run()
    (archive.root / "said").write_text("Two\n")
    archive.take_outbox()
    web["/a"] = page("Some text that stays as it is.", "The door is red.", '<p><a href="notes.txt">Notes</a></p>')
    archive.run()
    [mail] = archive.take_outbox()
    download, command = text_part(mail).split("\nb\n")
    assert "Created: notes.txt (found by *.txt)" in download and "+ The first notes." in download
    assert "Two" in command and "Page:" not in command and "Diff:" in command


def test_without_pages_the_links_lead_to_the_repository(archive, web):
    archive.env |= {"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "org/archive", "WATCHER_SITE_URL": ""}
    archive.configure(web.watch("a", colour("red"), notify=ANA))
    text = text_part(changed(archive, web, a=colour("blue")))
    assert f"Diff: https://github.com/org/archive/commit/{archive.git('rev-parse', 'HEAD')}" in text
    assert "file:" not in text and "github.io" not in text
