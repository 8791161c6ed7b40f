"""Documents other than HTML."""

import hashlib

import pytest

from tests.support.reading import is_change, pdf, read, reader, refusal, versions
from tests.support.web import Reply, page

ATOM = """<?xml version="1.0"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title>Ferry news</title><updated>2027-01-02T10:00:00Z</updated>
<entry><title>Old pier</title><link href="/old"/><published>2026-12-01T12:00:00+01:00</published></entry>
<entry><title>New &amp; fast</title><link href="/new?utm_source=feed"/><updated>2027-01-01T08:00:00Z</updated>
<content type="html"><![CDATA[<p>It sails. <b>Daily</b>.</p>]]></content></entry></feed>"""
ATOM_TEXT = """# Ferry news

## [New & fast](https://example.org/new)

Published 2027-01-01 08:00 UTC

It sails.
Daily.

## [Old pier](https://example.org/old)

Published 2026-12-01 11:00 UTC
"""
RSS = """<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Talks</title>
<lastBuildDate>Sat, 02 Jan 2027 10:00:00 GMT</lastBuildDate><item><title>Q&A&nbsp;one</title>
<dc:creator>Ana</dc:creator><link>https://example.org/1</link><description>Hear it.</description>
<enclosure url="/1.mp3"/></item></channel></rss>"""


@pytest.mark.parametrize(
    ("body", "content_type", "media_type"),
    [
        (page("Hi"), "application/octet-stream", "text/html"),
        (page("Hi"), "application/json", "text/html"),
        (page("Hi"), "application/pdf", "text/html"),
        (page("Hi").encode("utf-16"), "", "text/html"),
        ("<p>Hi</p>", "text/plain", "text/plain"),
        (pdf(["Hi"]), "text/html", "application/pdf"),
        ('{"a": 1}', "text/html", "application/json"),
        ("[info] started", "text/plain", "text/plain"),
        (RSS, "text/html", "application/xml"),
        ("# Title\n\nSee [this](/x).", "text/plain", "text/markdown"),
        (b"PK\3\4\0\0" * 50, "text/html", "application/octet-stream"),
        (b"GIF89a", "image/gif", "image/gif"),
    ],
    ids=range(12),
)
def test_the_type_comes_from_header_and_bytes(body, content_type, media_type):
    assert reader(body, content_type).read().media_type == media_type
    assert read(body, content_type)


def test_types_through_the_command(archive, web):
    web["/a.pdftools/"] = page("Tools")
    web["/get?id=3"] = Reply(pdf(["The fares."]), content_type="application/octet-stream")
    web["/feed"] = Reply(ATOM, content_type="text/xml")
    archive.configure(
        {"url": web.url("/a.pdftools/"), "id": "page"},
        {"url": web.url("/get?id=3"), "id": "pdf"},
        {"url": web.url("/feed"), "id": "titles", "select": "//entry/title"},
    )
    assert set(archive.run().values()) == {"new"}
    contents = [archive.content(name) for name in ("page", "pdf", "titles")]
    assert contents == ["Tools\n", "The fares.\n", "Old pier\n\nNew & fast\n"]
    assert archive.about("pdf")["source"] == "source.pdf"
    web["/get?id=3"] = Reply(pdf(["The fares."], producer="another"), content_type="application/octet-stream")
    assert archive.run()["pdf"] == "unchanged"


def test_plain_text_is_one_sentence_a_line_however_it_was_wrapped():
    text = "The ferry leaves the north pier every\r\nhour in summer. In winter it <stays>.\r\n\r\nalpha 1\r\nbeta 2"
    expected = "The ferry leaves the north pier every hour in summer.\nIn winter it \\<stays>.\n\nalpha 1\nbeta 2\n"
    assert read(text, "text/plain") == read(text.encode("utf-16"), "text/plain") == expected
    assert read("café €5".encode("cp1252"), "text/plain; charset=iso-8859-1") == "café €5\n"
    assert read("7", "text/plain") == "7\n"


def test_markdown_is_written_anew():
    text = "Title\n=====\n\nOne *two*. See [it](a.md) in <dir>:\n* x\n\n```\n<b>\n- y\n```"
    expected = "# Title\n\nOne two.\nSee [it](https://example.org/docs/a.md) in \\<dir>:\n\n- x\n\n```\n<b>\n- y\n```\n"
    assert read(text, "text/markdown") == expected


def test_json_is_sorted():
    expected = '```json\n{\n  "a": [\n    1,\n    "é"\n  ],\n  "b": null\n}\n```\n'
    assert read('\ufeff{"b":null,"a":[1.0,"\\u00e9"]}', "application/json") == expected
    assert '"n": 2' in read('{"n": 1}\n{"n": 2}\n', "application/x-ndjson")
    assert "not valid" in refusal('{"a": [1, ', "application/json").cause
    assert "nested too deeply" in refusal("[" * 100_000 + "]" * 100_000, "application/json").cause


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ('{"a": 1, "b": 2}', '{"b":2,"a":1}', False),
        ('{"a": 1, "generated_at": "10:00"}', '{"a": 1, "generated_at": "11:00"}', False),
        ('{"build": {"timestamp": 1}}', '{"build": {"timestamp": 2}}', True),
        ('{"a": [1, 2]}', '{"a": [2, 1]}', True),
        ('{"a": "5 views"}', '{"a": "6 views"}', True),
        ("[0.12345678901234567890123]", "[0.12345678901234567890124]", True),
    ],
)
def test_what_counts_in_json(old, new, changed):
    assert is_change(old, new, "application/json") == changed


@pytest.mark.parametrize(
    "text",
    [
        'boat,fare\nGull,"4,50"\n',
        "\ufeffboat;fare;;\r\n;;;\r\nGull;4,50;;\r\n",
        "sep=;\nboat;fare\nGull;4,50",
        "boat\tfare\rGull\t4,50\r",
        '"boat", "fare"\n"Gull ", "4,50"',
    ],
)
def test_csv_is_a_table(text):
    assert read(text, "text/csv") == "| boat | fare |\n| --- | --- |\n| Gull | 4,50 |\n"


def test_a_title_above_a_csv_header_stays_above_it():
    assert read("Fares\nboat;fare\nGull;4", "text/csv").startswith("Fares\n\n| boat | fare |")


def test_feeds_are_read_by_entry():
    assert read(ATOM, "text/xml") == ATOM_TEXT
    assert not is_change(ATOM, ATOM.replace("01-02T10", "01-03T11"), "text/xml")
    entry = "## [Q&A one](https://example.org/1)\n\nHear it.\n\n[1.mp3](https://example.org/1.mp3)\n"
    assert read(RSS, "application/rss+xml") == f"# Talks\n\n{entry}"
    assert read(RSS, "text/xml", select="item") == entry
    assert read(RSS, "text/xml", select="//dc:creator") == "Ana\n"
    assert "Old pier" not in read(ATOM, "text/xml", remove="//entry[contains(title, 'Old')]")


@pytest.mark.parametrize("mark", ["style='text-decoration: line-through'", "class=strikethrough"])
def test_an_entry_shows_what_is_struck_out(mark):
    text = f"<![CDATA[<ul><li {mark}>Monday<li>Friday or <span {mark}>Sunday</span></ul>]]>"
    feed = f"<rss><channel><item><title>Trips</title><description>{text}</description></item></channel></rss>"
    assert read(feed, "text/xml").endswith("- ~~Monday~~\n- Friday or ~~Sunday~~\n")


def test_xml_is_indented_alike():
    expected = '```xml\n<a x="2" y="1">\n  <b>é</b>\n</a>\n```\n'
    assert read('<a xmlns="urn:x" y="1" x="2">\n<!-- now --><b>é</b></a>', "text/xml") == expected
    latin = '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE a [<!ENTITY e "é">]><a x="2" y="1"><b>&e;</b></a>'
    assert read(latin.encode("latin-1"), "text/xml") == expected
    assert "not well-formed" in refusal(ATOM[:-30], "text/xml").cause


def test_xml_entities_neither_explode_nor_read_files(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    assert "entities expand" in refusal(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>', "text/xml").cause
    (secret := tmp_path / "secret").write_text("hidden")
    outside = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a>&e;</a>'
    assert "not well-formed" in refusal(outside, "text/xml").cause


def test_a_pdf_is_read_by_sentence():
    lines = ["The ferry leaves the north pier every hour in", "summer. In winter it stays."]
    expected = "The ferry leaves the north pier every hour in summer.\nIn winter it stays.\n\nPage two\n"
    assert read(pdf(lines, ["Page two"]), "application/pdf") == expected
    assert "damaged" in refusal(pdf(lines)[:200], "application/pdf").cause


def test_what_is_typed_onto_a_pdf_or_into_its_form_is_read():
    notes = b"<< /Subtype /FreeText /Contents (Cancelled) >> << /Subtype /Widget /FT /Tx /V (120) >>"
    assert read(pdf(["Concert"], notes=notes), "application/pdf") == "Concert\n\nCancelled\n\n120\n"


def test_a_new_scan_under_the_same_stamp_is_a_change():
    first, second = (pdf(["Scanned by a phone"], picture=picture) for picture in (b"abc", b"xyz"))
    assert is_change(first, second, "application/pdf")
    assert not is_change(first, pdf(["Scanned by a phone"], picture=b"abc", producer="another"), "application/pdf")


@pytest.mark.parametrize(
    ("fields", "counts"),
    [
        ("<category>«Investigating¦Resolved»</category>", True),
        ("<g:startdate>2026-05-«04¦18»</g:startdate>", True),
        ("<g:price>«29¦19» GBP</g:price>", True),
        ("<description>No water today. Back at «14¦20»:00.</description><g:encoded>No water today.</g:encoded>", True),
        ("<g:comments>«3¦4»</g:comments><guid>«a¦b»</guid>", False),
        ("«<category>A</category><category>B</category>¦<category>B</category><category>A</category>»", False),
    ],
)
def test_the_fields_of_an_entry(fields, counts):
    feed = f'<rss xmlns:g="urn:g"><channel><item><title>Water</title>{fields}</item></channel></rss>'
    assert is_change(*versions(feed), "application/rss+xml") == counts


def test_a_title_may_speak_of_tags():
    assert "Fix \\<div> & more" in read(
        "<rss><item><title>Fix &lt;div&gt; &amp;amp; more</title></item></rss>", "text/xml"
    )


def test_json_lines_need_not_be_declared():
    assert read('{"a":1}\n{"a":2}\n', "application/json") == read('[{"a":1},{"a":2}]', "application/json")


def test_a_summary_that_only_begins_the_entry_is_left_out():
    fields = "<description>No water. It is back at […]</description><content>No water. It is back at noon.</content>"
    assert read(f"<rss><item>{fields}</item></rss>", "text/xml").count("No water") == 1


def test_a_pdf_without_text_is_known_by_its_hash():
    first, second = pdf([], picture=b"abc"), pdf([], picture=b"xyz")
    assert "no text" in read(second, "application/pdf")
    assert is_change(first, second, "application/pdf")


def test_any_other_file_is_known_by_size_and_hash():
    body = b"PK\3\4\0\0"
    expected = f"A file of type application/zip.\n\n- Size: 6 bytes\n- SHA-256: {hashlib.sha256(body).hexdigest()}\n"
    assert read(body, "application/zip") == expected
    assert reader(body, "application/zip").read().extension == "zip"
