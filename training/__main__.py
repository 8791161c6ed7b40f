"""Trains the models and writes their weights into the package. Each builds on the ones before it."""

import argparse
import json
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks import edited, planted
from benchmarks.corpus import in_part

MODELS = ["stand_ins", "phrasing", "notices", "layout", "furniture"]
WRITTEN = Path(__file__).parents[1] / "benchmarks/written.tar.xz"


class Corpora(NamedTuple):
    """The label files, without those of the sites that are held out."""

    pages: list[Path]
    histories: list[Path]
    written: list[Path]
    edited: list[Path]
    planted: list[Path]


def for_tuning(paths):
    return [path for path in sorted(paths) if in_part(json.loads(path.read_text())["url"], "tuning")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the unpacked pages corpus")
    parser.add_argument("history", type=Path, help="the unpacked history corpus")
    parser.add_argument("--from", dest="first", choices=MODELS, default=MODELS[0], help="keep the models before this")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tarfile.open(WRITTEN) as archive:
        archive.extractall(folder, filter="data")
        edited.write_histories(arguments.pages, Path(folder, "edited"))
        planted.write_histories(arguments.pages, Path(folder, "planted"), "tuning")
        corpora = Corpora(
            for_tuning(arguments.pages.glob("*.json")),
            for_tuning(arguments.history.glob("*/series.json")),
            sorted(Path(folder).glob("written/tuning/*/series.json")),
            for_tuning(Path(folder).glob("edited/*/series.json")),
            sorted(Path(folder).glob("planted/*/series.json")),
        )
        for name in MODELS[MODELS.index(arguments.first) :]:
            print(f"== {name}")
            import_module(f"training.{name}").train(corpora)


if __name__ == "__main__":
    main()
