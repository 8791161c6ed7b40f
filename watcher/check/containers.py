"""What a zip, tar, gzip or PDF file holds, without its compression and its timestamps."""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

MOST_BYTES = 100_000_000
_DEPTH = 3
_DAMAGE = (OSError, EOFError, ValueError, OverflowError, RuntimeError, zipfile.BadZipFile, tarfile.TarError, zlib.error)
_STREAM = re.compile(rb"stream\r?\n")
_XMP = b"XMP"
# Where office documents and PDFs say when they were made.
_METADATA = (b"docProps/core.xml", b"meta.xml", _XMP)
_STAMP = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+|(?:uuid|xmp\.[di]id):[\w-]+")
_PDF_STAMP = re.compile(rb"/(?:CreationDate|ModDate|ID|Length)\s*(?:\([^()]{0,99}\)|\[[^][]{0,300}\]|\d+)")
_PDF_INDEX = re.compile(rb"\d{10} \d{5} [fn]|startxref\s+\d+")

# A name and a content.
Member = tuple[bytes, bytes]


class Unopened(Exception):
    """It is damaged, encrypted or too large."""


def members(data: bytes) -> Iterator[Member]:
    """Down through nested files. Any other file is its own only member. Raises `Unopened`."""
    room = MOST_BYTES

    def walk(name: bytes, content: bytes, depth: int) -> Iterator[Member]:
        nonlocal room
        is_plain = True
        for inner_name, inner in _opened(content) if depth else ():
            is_plain, room = False, room - len(inner) - tarfile.BLOCKSIZE
            if room < 0:
                raise Unopened
            yield from walk(inner_name, inner, depth - 1)
        yield name, content if is_plain else b""

    try:
        yield from walk(b"", data, _DEPTH)
    except _DAMAGE:
        raise Unopened from None


def essence(data: bytes) -> bytes:
    """The same for two files that were packed from the same content at different times."""
    try:
        parts = ((name, _STAMP.sub(b"", content) if name in _METADATA else content) for name, content in members(data))
        return b"\n".join(map(b"\n".join, parts))
    except Unopened:
        return data


def _opened(data: bytes) -> Iterator[Member]:
    if data.startswith(b"PK\3\4"):
        yield from _of_zip(data)
    elif data.startswith(b"\x1f\x8b"):
        yield b"", gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES)
    elif data.startswith(b"ustar", 257):
        yield from _of_tar(data)
    elif data.startswith(b"%PDF-"):
        yield from _of_pdf(data.removeprefix(b"%PDF-"))


def _of_zip(data: bytes) -> Iterator[Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = sorted(archive.infolist(), key=lambda each: each.filename)
        for entry in entries:
            if entry.compress_type > zipfile.ZIP_DEFLATED:
                raise Unopened  # The library sets no bound on what other methods unpack.
            yield entry.filename.encode(), archive.open(entry).read(MOST_BYTES)
    # What lies between the members, such as a signature, counts by its size.
    around = len(data) - sum(entry.compress_size for entry in entries)
    yield b"", repr((around, [entry.external_attr for entry in entries])).encode()


def _of_tar(data: bytes) -> Iterator[Member]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for entry in archive:
            content = archive.extractfile(entry) if entry.isfile() else None
            name = f"{entry.name} {entry.mode} {entry.linkname}".encode(errors="surrogateescape")
            yield name, content.read(MOST_BYTES) if content else b""


def _of_pdf(data: bytes) -> Iterator[Member]:
    for piece in data.split(b"endstream"):
        objects, stream = (*_STREAM.split(piece, maxsplit=1), b"")[:2]
        with suppress(zlib.error):
            stream = zlib.decompressobj().decompress(stream, MOST_BYTES)
        yield b"", _PDF_INDEX.sub(b"", _PDF_STAMP.sub(b"", objects))
        heading = objects.rpartition(b" obj")[2]
        if b"/ObjStm" in heading:
            yield b"", _PDF_STAMP.sub(b"", stream)
        elif b"/XRef" not in heading:
            yield _XMP if b"/XML" in heading else b"", stream
