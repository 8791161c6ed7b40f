"""Reading and comparing documents without a server, for tests that go through many small cases."""

import re
from datetime import UTC, datetime

from watcher.check.noise import is_noise
from watcher.config.keys import read_table
from watcher.config.model import Watch
from watcher.extract.read import Reader
from watcher.extract.values import Reading, Source

NOON = datetime(2027, 1, 15, 12, tzinfo=UTC)
URL = "https://example.org/docs/page"


def reader(body, content_type="text/html", url=URL, **rules):
    body = body.encode() if isinstance(body, str) else body
    return Reader(Source(body, url, content_type), read_table(Watch, {"url": url} | rules))


def read(body, content_type="text/html", **rules):
    """The text, after checking that the stored source gives it too."""
    first = reader(body, content_type, **rules)
    reading = first.read()
    assert isinstance(reading, Reading), reading
    assert reader(reading.source, reading.source_type, **rules).read().text == reading.text
    return reading.text


def refusal(body, content_type="text/html", **rules):
    unreadable = reader(body, content_type, **rules).read()
    assert not isinstance(unreadable, Reading), unreadable.text
    return unreadable


def versions(markup):
    """Two pages from one, in which «old¦new» marks what differs."""
    return (re.sub("«(.*?)¦(.*?)»", side, markup, flags=re.DOTALL) for side in (r"\1", r"\2"))


def is_change(old, new, content_type="text/html", fetches=(NOON, NOON), **rules):
    before, after = reader(old, content_type, **rules), reader(new, content_type, **rules)
    was, now = before.read().text, after.read().text
    assert was == now or before.digest() != after.digest()
    return not is_noise(after.watch, was, now, lambda: before, after, fetches)


def pdf(*pages, producer="a test", picture=b"", notes=b""):
    """A PDF whose pages are lists of lines. `picture` fills each with a row of grey pixels."""
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"", b"<< /Producer (%s) >>" % producer.encode()]
    font = b"<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    for lines in pages:
        stream = b"BT /F 10 Tf 12 TL 40 800 Td %s ET" % b" ".join(b"(%s) '" % line.encode() for line in lines)
        if picture:
            stream += b" 595 0 0 842 0 0 cm BI /W %d /H 1 /CS /G /BPC 8 ID %s EI" % (len(picture), picture)
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
        page = b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources %s /Contents %d 0 R /Annots [%s] >>"
        objects.append(page % (font, len(objects), notes))
    kids = b" ".join(b"%d 0 R" % number for number in range(5, len(objects) + 1, 2))
    objects[1] = b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(pages), kids)
    body, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R /Info 3 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return body + b"xref\n0 %d\n" % size + table + trailer
