"""Files as a server makes them on the fly."""

import gzip
import io
import tarfile
import zipfile
import zlib


def zip_of(members, year=2020):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def tarball_of(members, time=0):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(content), time
            archive.addfile(entry, io.BytesIO(content.encode()))
    return gzip.compress(data.getvalue(), mtime=time)


def pdf_of(drawing, year=2020):
    """One page, whose stream is compressed."""
    stream = zlib.compress(drawing.encode())
    font = b"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources%s>>" % font,
        b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(stream), stream),
        b"<</CreationDate(D:%d0101000000Z)>>" % year,
        b"<</Type/Metadata/Subtype/XML>>\nstream\n<x:xmpmeta>%d-01-01T00:00:00Z</x:xmpmeta>\nendstream" % year,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer\n<</Root 1 0 R/Info 5 0 R/ID[<%d><%d>]>>\n%%%%EOF\n" % (body, year, year)


def lettering(*lines):
    """A drawing for `pdf_of`."""
    return "BT /F1 12 Tf 14 TL 72 720 Td " + " T* ".join(f"({line}) Tj" for line in lines) + " ET"
