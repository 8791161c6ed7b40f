"""Folders that git ignores."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from watcher.files import untracked_folder

THREADS = 8


def test_many_downloads_can_make_their_store_at_once(tmp_path):
    start = Barrier(THREADS)

    def make(folder):
        start.wait()
        return untracked_folder(folder)

    with ThreadPoolExecutor(THREADS) as pool:
        for number in range(100):
            (folder,) = set(pool.map(make, [tmp_path / str(number)] * THREADS))
            assert {path.name: path.read_text() for path in folder.iterdir()} == {".gitignore": "*\n"}


def test_a_folder_is_ignored_again_after_a_kill_left_its_rule_empty(tmp_path):
    (tmp_path / ".gitignore").touch()
    assert (untracked_folder(tmp_path) / ".gitignore").read_text() == "*\n"


def test_a_rule_that_the_user_has_edited_stays(tmp_path):
    (tmp_path / ".gitignore").write_text("*.zip\n")
    assert (untracked_folder(tmp_path) / ".gitignore").read_text() == "*.zip\n"
