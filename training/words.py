"""Trains a weight for each word, pair of words and run of letters, and writes them as the package reads them."""

import lzma
from pathlib import Path

import numpy
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from watcher.extract.phrasing import STEP, features_of

# Model-written and model-labelled: a language, a kind and a line, in which braces mark the figure that changes.
LINES = Path(__file__).with_name("lines.tsv.xz")


def written_lines(*kinds):
    rows = (row.split("\t") for row in lzma.decompress(LINES.read_bytes()).decode().splitlines())
    return [(kind, line) for _, kind, line in rows if kind in kinds]


def without_braces(line):
    return line.replace("{", "").replace("}", "")


def train(examples, path, slack, slots):
    """Each example is its text, its label and its weight. `slots` weights are made, larger with more `slack`."""
    texts, labels, weights = zip(*examples, strict=True)
    model = LogisticRegression(C=slack, fit_intercept=False, solver="newton-cg", tol=1e-7)
    model.fit(_matrix(texts, slots), labels, weights)
    path.write_bytes(numpy.clip(numpy.round(model.coef_[0] / STEP), -127, 127).astype("i1").tobytes())
    print(f"{len(texts):,} examples")


def _matrix(texts, slots):
    rows = [sorted(feature % slots for feature in features_of(text)) for text in texts]
    sizes = numpy.array(list(map(len, rows)))
    values, starts = numpy.repeat(sizes**-0.5, sizes), numpy.cumsum([0, *sizes])
    return csr_matrix((values, numpy.concatenate(rows), starts), shape=(len(rows), slots))
