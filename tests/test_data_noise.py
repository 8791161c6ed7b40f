"""What passes by itself in JSON, XML, feeds, CSV and text. «old¦new» marks what differs."""

import json
import random
from datetime import timedelta

import pytest

from tests.support.reading import NOON, is_change, read, versions

MOMENT = "2027-01-«14T03:10:22¦15T03:09:41»Z"
FACTS = '"boat": "Gull", "pier": "North", "fare": 4, "dogs": true, "berths": 12, "crew": 3, "built": 1998'


def api(members):
    return "application/json", f"{{{FACTS}, {members}}}"


def xml(inner, attributes=""):
    return "application/xml", f"<fleet {attributes}><boat>Gull</boat>{inner}</fleet>"


def sitemap(*pages):
    return xml(
        "".join(f"<url><loc>https://example.org/{page}</loc><lastmod>{day}</lastmod></url>" for page, day in pages)
    )


def table(column, *cells, before="", after=""):
    rows = "".join(f"{boat},{cell}\n" for boat, cell in zip(["Gull", "Tern", "Heron"], cells, strict=False))
    return "text/csv", f"{before}boat,{column}\n{rows}{after}"


def event(title, more=""):
    return f"BEGIN:VEVENT\r\nSUMMARY:{title}\r\n{more}END:VEVENT\r\n"


def calendar(events):
    return "text/calendar", f"BEGIN:VCALENDAR\r\nX-WR-CALNAME:Gull\r\n{events}END:VCALENDAR\r\n"


def text(header):
    return "text/plain", f"{header}\nGull\nTern\n"


def feed(entry="", channel=""):
    item = f"<item><title>Gull 2</title>{entry}</item>"
    return "application/rss+xml", f"<rss><channel><title>Boats</title>{channel}{item}</channel></rss>"


NOISE = [
    api('"assets": [{"download_count": «1204¦3877»}], "reactions": {"url": "/r", "+1": «9¦12», "total_count": «9¦12»}'),
    api('"downloads": «881204¦884990»'),
    api(f'"meta": {{"retrievedAt": "{MOMENT}", "took_ms": «14¦31», "cached": «true¦false»}}'),
    api('"serverTime": «1799668800¦1800014400»'),
    api('"posted": "Posted «3¦4» Days Ago"'),
    api('"file": "https://example.org/terms.pdf?se=2027-01-«14¦15»&sig=«Jk2m9QxT0aLp¦b7RwZ1cVn4Ye»"'),
    api('"trips": [' + ", ".join(f'{{"id": {n}, "updated_at": "{MOMENT}"}}' for n in range(3)) + "]"),
    xml("", f'dateGenerated="{MOMENT}"'),
    xml(f"<responseDate>{MOMENT}</responseDate><RequestId>«4F1A¦9C2B»</RequestId>"),
    sitemap(*((page, "2027-01-«14¦15»") for page in "abc")),
    sitemap(("«a¦b»", "2026-05-01"), ("«b¦a»", "2026-05-01")),
    table("extracted_at", MOMENT, MOMENT),
    table("fare", "4", "5", before="Downloaded: «14¦15»/01/2027 12:00\n"),
    table("fare", "4", "5", after="Export erstellt am «14¦15».01.2027 um 13:00 Uhr,\n"),
    table("file", "https://example.org/a.pdf?X-Amz-Signature=«9f3c1a7b¦c81d40e6»", ""),
    calendar(event("Regatta", "DTSTAMP:202701«14¦15»T120000Z\r\nUID:«6d1f¦f83a»\r\n")),
    calendar(event("«Regatta¦Open day»") + event("«Open day¦Regatta»")),
    text("# Version 202701«14¦15»00, last updated Jan «14¦15» 07:07:01 2027 UTC"),
    text(f"generated: {MOMENT}"),
    feed("<description>«4¦19» posts - «3¦11» participants</description>"),
    feed(channel="<item><title>Tern</title><pubDate>2027-01-«14¦15»T03:10:22Z</pubDate></item>" * 3),
    ("text/plain", '{"boat":«¦ »"Gull"}\n{"boat": "Tern"}\n'),
]
CHANGES = [
    api(f'"updated_at": "{MOMENT}"'),
    api('"response_date": "2027-02-«01¦15»"'),
    api('"generated": «412¦377»'),
    api('"downloads": «5¦3»'),
    api('"views": «5000¦2500»'),
    api('"shares": «15234¦9211»'),
    api('"reactions": {"adverse": [«1¦2»]}'),
    api('"file": "https://example.org/terms-«7¦8».pdf?sig=Jk2m9QxT0aLp"'),
    api('"ranks": [«1, 2¦2, 1»]'),
    api('"terms": [' + ", ".join(['{"updated": "«2026-05-01¦2027-01-14»"}'] * 3) + "]"),
    ("application/json", '{"package": "tides", "downloads": «88120¦88499»}'),
    ("application/json", f'{{"now": "{MOMENT}"}}'),
    xml(f"<expires>{MOMENT}</expires>"),
    xml('<trip timestamp="2027-01-«02¦09»T03:10:22Z"/>'),
    sitemap(("a", "2027-01-«02¦15»"), ("b", "2027-01-02"), ("c", "2027-01-02")),
    table("exported", "2027-01-«02¦15»", "2027-01-03"),
    table("download_count", "«1204¦3877»", "17"),
    calendar(event("Regatta", "DTSTART:20270121T«1900¦1830»00\r\n")),
    calendar(event("Regatta", "DTSTART:2027012«1¦2»\r\n") + event("Open day", "DTSTART:2027012«2¦1»\r\n")),
    text("# Maintenance on 2027-01-«20¦21» 14:00"),
    text("# Version «1.2¦1.3»"),
    text("Tickets downloaded on «14¦15»/01/2027 are void."),
    ("text/plain", "Generated 2027-01-«14¦15»\n"),
    feed('<enclosure url="https://example.org/gull.zip" version="«4120¦4130»"/>'),
    feed("<variant><title>Red</title><price>«29¦24»</price></variant>"),
    feed("<variant><title>Red</title><fee>«1¦2»</fee></variant><variant><title>Tan</title><fee>«2¦1»</fee></variant>"),
    ("text/plain", "2027-01-«14¦15»\n"),
    feed("«¦<criticalUpdate/>»"),
    feed(channel="«¦<new-feed-url>https://example.org/moved</new-feed-url>»"),
]


@pytest.mark.parametrize(("kind", "document"), NOISE)
def test_noise_is_no_change_and_hides_none(kind, document):
    old, new = versions(document)
    assert not is_change(old, new, kind)
    assert is_change(old, new.replace("Gull", "Puffin"), kind)


@pytest.mark.parametrize(("kind", "document"), CHANGES)
def test_what_looks_like_it_is_a_change(kind, document):
    assert is_change(*versions(document), kind, fetches=(NOON - timedelta(days=1), NOON))


def test_a_counter_that_is_selected_counts():
    kind, document = api('"assets": [{"download_count": «1204¦3877»}, {"download_count": 7}]')
    assert is_change(*versions(document), kind, select="$.assets[*].download_count")


def test_any_other_member_counts_among_stamps_and_counters():
    chance = random.Random(5)
    for _ in range(40):
        records = [
            {name: chance.randint(1, 9999) for name in ("id", "size", "count", "time", "date")} for _ in range(4)
        ]
        old = json.dumps({"generated_at": "10:00", "view_count": 17, "records": records})
        chance.choice(records)[chance.choice(list(records[0]))] += 1
        new = json.dumps({"generated_at": "11:00", "view_count": 18, "records": records})
        assert is_change(old, new, "application/json")


def test_settings_and_comments_keep_their_lines():
    lines = ["description: Takes bicycles and prams. Sails daily.", "home: https://example.org/boats/the-gull", "id: 7"]
    assert read("\n".join(lines), "text/plain").endswith("daily.\n" + "\n".join(lines[1:]) + "\n")


def test_front_matter_keeps_its_lines():
    assert "title: Terms\nedition: 3\n" in read("---\ntitle: Terms\nedition: 3\n---\n# Terms\n", "text/markdown")
