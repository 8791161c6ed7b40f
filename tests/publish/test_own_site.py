"""A folder called site/ that is the user's."""

from tests.support.web import page


def test_a_site_of_the_users_own_is_left_alone(archive, web):
    archive.configure(web.watch("a", page("Some text.")))
    (archive.root / "site").mkdir()
    (archive.root / "site/index.html").write_text("mine")
    assert "did not make" in archive.watcher("run", status=1).err
    assert [path.read_text() for path in (archive.root / "site").iterdir()] == ["mine"]
