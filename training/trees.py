"""Trains gradient-boosted trees, and writes them in the form that the package reads."""

import json

import lightgbm
import numpy

SETTINGS = {
    "objective": "binary",
    "feature_fraction": 0.4,
    "deterministic": True,
    "force_row_wise": True,
    "verbose": -1,
}


def train(examples, names, path, count, **settings):
    """Each example is its measures, its label and its weight."""
    measures, labels, weights = (numpy.array(each, float) for each in zip(*examples, strict=True))
    model = lightgbm.train(SETTINGS | settings, lightgbm.Dataset(measures, labels, weight=weights), count)
    trees = (json.dumps(_as_lists(tree["tree_structure"]), separators=",:") for tree in model.dump_model()["tree_info"])
    path.write_text(f'{{"measures": {json.dumps(names)},\n"trees": [\n' + ",\n".join(trees) + "\n]}\n")
    print(f"{len(weights):,} examples. The measures that tell most:")
    gains = model.feature_importance("gain")
    for gain, name in sorted(zip(gains / gains.sum(), names, strict=True), reverse=True)[:10]:
        print(f"{gain:6.1%} {name}")


def _as_lists(node):
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    limit = float(f"{node['threshold']:.4g}")
    return [node["split_feature"], limit, _as_lists(node["left_child"]), _as_lists(node["right_child"])]
