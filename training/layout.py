"""Trains the trees that know chrome by its shape and place, and writes them into the package."""

import argparse
import json
from itertools import chain
from multiprocessing import Pool
from pathlib import Path

import lightgbm
import numpy

from benchmarks.corpus import in_part
from training.examples import examples_of, history_page, labelled_page
from watcher.extract.chrome.measures import Measures
from watcher.extract.chrome.model import WEIGHTS

TREES = 160
SETTINGS = {
    "objective": "binary",
    "num_leaves": 32,
    "learning_rate": 0.08,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.4,
    "lambda_l2": 50,
    "deterministic": True,
    "force_row_wise": True,
    "verbose": -1,
}


def as_lists(node):
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    limit = float(f"{node['threshold']:.4g}")
    return [node["split_feature"], limit, as_lists(node["left_child"]), as_lists(node["right_child"])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the unpacked pages corpus")
    parser.add_argument("history", type=Path, help="the unpacked history corpus")
    parser.add_argument("--part", choices=["tuning", "all"], default="tuning")
    arguments = parser.parse_args()
    pages = [
        *map(labelled_page, sorted(arguments.pages.glob("*.json"))),
        *map(history_page, sorted(arguments.history.glob("*/series.json"))),
    ]
    with Pool() as pool:
        found = pool.map(examples_of, [page for page in pages if in_part(page.url, arguments.part)], 8)
    measures, is_chrome, weights = (numpy.array(each, float) for each in zip(*chain(*found), strict=True))
    model = lightgbm.train(SETTINGS, lightgbm.Dataset(measures, is_chrome, weight=weights), TREES)
    trees = (json.dumps(as_lists(tree["tree_structure"]), separators=",:") for tree in model.dump_model()["tree_info"])
    WEIGHTS.write_text(f'{{"measures": {json.dumps(Measures._fields)},\n"trees": [\n' + ",\n".join(trees) + "\n]}\n")
    print(f"{len(weights):,} boxes of {len(found):,} pages. The measures that tell most:")
    gains = model.feature_importance("gain")
    for gain, name in sorted(zip(gains / gains.sum(), Measures._fields, strict=True), reverse=True)[:10]:
        print(f"{gain:6.1%} {name}")


if __name__ == "__main__":
    main()
