"""No push is refused for its size."""

import random

from tests.support.archive import git
from tests.support.web import Reply, page


def small_pushes():
    from watcher.downloads import allowance

    allowance.BYTES_PER_PUSH = 150_000


def test_what_would_make_a_push_too_large_waits_for_the_next(archive, web, tmp_path):
    web["*"] = lambda request: Reply(b"\0" + random.Random(request.path).randbytes(100_000), content_type=None)
    archive.configure(*(web.watch(name, page(f"<a href={name}.zip>Get it</a>"), download="*.zip") for name in "ab"))
    archive.publish_to(tmp_path / "remote.git")
    assert archive.run("--push", patch=small_pushes) == {"a": "new", "b": "skipped"}
    assert archive.run("--push", patch=small_pushes) == {"a": "unchanged", "b": "new"}
    assert "b.zip/b.zip" in git(tmp_path / "remote.git", "ls-tree", "-r", "main")
