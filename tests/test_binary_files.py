"""Files without text that a server makes anew for each request."""

import gzip
import itertools
import random

import pytest

from tests.support.files import pdf_of, tarball_of, zip_of
from tests.support.web import Reply, page
from watcher.check import containers
from watcher.check.binary import Copy, is_borne_out

NOISE = random.Random(1).randbytes(3000)


def nonce(number, size=16):
    return random.Random(number).randbytes(size)


# Each takes a price, the number of the run, and that of the request. Two requests of a run may share a timestamp.
MAKERS = {
    "zip": lambda price, run, _: zip_of({"prices.csv": f"tea,{price}"}, 2020 + run),
    "docx": lambda price, run, _: zip_of({"text.xml": f"{price}", "docProps/core.xml": f"2027-01-01T00:00:0{run}Z"}),
    "stamped.zip": lambda price, _, request: zip_of({"prices.csv": f"# Export {request}\ntea,{price}\n"}),
    "tar.gz": lambda price, run, _: tarball_of({"prices.csv": f"tea,{price}"}, run),
    "pdf": lambda price, run, _: pdf_of(f"0 0 {price} 9 re f", 2020 + run),
    "bin": lambda price, _, request: b"\0" + nonce(request) + NOISE + bytes([price]) + NOISE + nonce(-request, 4),
    "sealed": lambda price, _, request: b"\0" + nonce(request, 1000 * price + request % 3),
}


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_file_made_on_the_fly_changes_only_with_its_content(archive, web, is_linked):
    requests, now = itertools.count(1), {}
    watches = []
    for kind, make in MAKERS.items():
        web[f"/file.{kind}"] = lambda _, make=make: Reply(
            make(now["price"], now["run"], next(requests)), content_type=""
        )
        linking = web.watch(kind, page(f'<p>Get <a href="/file.{kind}">the prices</a>.</p>'), download="file.*")
        watches.append(linking if is_linked else {"id": kind, "url": web.url(f"/file.{kind}")})
    archive.configure(*watches)
    for run, (price, outcome) in enumerate([(3, "new"), (3, "unchanged"), (4, "changed"), (4, "unchanged")]):
        now.update(run=run, price=price)
        assert archive.run() == dict.fromkeys(MAKERS, outcome)


def watch_file(archive, web, reply):
    web["/a.bin"] = reply
    archive.configure(web.watch("a", page('<p>Get <a href="/a.bin">the file</a>.</p>'), download="*.bin"))
    archive.run()


def nothing_fits_in_git():
    from watcher.downloads import file

    file.LARGEST_IN_GIT = 10


def test_a_large_file_that_varies_is_judged_by_its_size(archive, web):
    requests = itertools.count()
    web["/a.bin"] = lambda _: Reply(b"\0" + nonce(next(requests)) + NOISE)
    archive.configure(web.watch("a", page('<p>Get <a href="/a.bin">the file</a>.</p>'), download="*.bin"))
    outcomes = [archive.run(patch=nothing_fits_in_git)["a"] for _ in range(2)]
    web["/a.bin"] = lambda _: Reply(b"\0" + nonce(next(requests)) + NOISE + b"!")
    assert [*outcomes, archive.run(patch=nothing_fits_in_git)["a"]] == ["new", "unchanged", "changed"]


def test_a_repacked_file_is_not_downloaded_again(archive, web):
    watch_file(archive, web, Reply(zip_of({"a": "tea"}), etag='"1"'))
    web["/a.bin"] = Reply(zip_of({"a": "tea"}, 2021), etag='"2"')
    assert [archive.run(), archive.run()] == [{"a": "unchanged"}] * 2
    assert [request.status for request in web.requests_for("/a.bin")] == [200, 200, 304]


def test_a_change_that_one_mirror_lacks_is_announced_once_all_have_it(archive, web):
    watch_file(archive, web, Reply(b"\0one"))
    bodies = iter([b"\0two", b"\0one"])
    web["/a.bin"] = lambda _: Reply(next(bodies, b"\0two"), etag='"2"')
    assert [archive.run(), archive.run()] == [{"a": "unchanged"}, {"a": "changed"}]


def trust_twice():
    from watcher.check import document

    document._MOST_TRUSTED = 2


@pytest.mark.parametrize("start", [b"\0", b"Plain text "])
def test_a_server_that_always_answers_304_for_a_download_is_looked_past(archive, web, start):
    watch_file(archive, web, Reply(start + b"one", content_type="", etag='"1"'))
    for _ in range(3):
        archive.run(patch=trust_twice)
    web["/a.bin"] = Reply(start + b"two", content_type="", etag='"1"')
    assert [archive.run(patch=trust_twice)["a"] for _ in range(3)] == ["unchanged", "unchanged", "changed"]


def test_any_edit_away_from_the_stamps_is_found_and_the_stamps_are_not():
    chance = random.Random(5)
    for _ in range(200):
        parts = [chance.randbytes(chance.randint(200, 3000)) for _ in range(4)]

        def made(parts=parts):
            return Copy.of(chance.randbytes(16).join(parts))

        old = made()
        assert not is_borne_out(old, made(), iter(made, None))
        side = chance.randrange(4)
        at = chance.randrange(70, len(parts[side]) - 70)
        parts[side] = parts[side][:at] + chance.randbytes(4) + parts[side][at + 4 :]
        assert is_borne_out(old, made(), iter(made, None))


def test_a_file_that_is_damaged_or_unpacks_too_far_counts_as_it_is(monkeypatch):
    chance, files = random.Random(2), [zip_of({"a": "tea" * 999}), tarball_of({"a": "tea" * 999}), pdf_of("0 " * 999)]
    for data in [*files, gzip.decompress(files[1])] * 300:
        at = chance.randrange(min(len(data), 600))
        assert containers.essence(data[:at] + chance.randbytes(2) + data[at + 2 :])
    monkeypatch.setattr(containers, "MOST_BYTES", 2000)
    assert list(map(containers.essence, files)) == files
