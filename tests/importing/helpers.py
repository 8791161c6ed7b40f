import re
import textwrap
import tomllib
from pathlib import Path

from watcher.config.importers.plan import plan_import
from watcher.config.importers.recognise import read_path

# Written by urlwatch 2.29, webchanges 3.37 and changedetection.io 0.60, which watched `pages/` at BASE.
FIXTURES = Path(__file__).parents[1] / "fixtures" / "import"
BASE = "http://127.0.0.1:8123"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"))
    return path


def plan_of(path, existing=""):
    return plan_import(existing, read_path(path), (), ())


def tables(text):
    return tomllib.loads(text).get("watch", [])


def by_title(text):
    return {table.get("title"): table for table in tables(text)}


def omitted(plan):
    return {omission.setting for omission in plan.omissions}


def saved(archive):
    return (archive.root / "watches.toml").read_text()


def words(text):
    """Without Markdown, and without the host that makes a link absolute."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)|```\w*|http://[\d.:]+", "", text)))
