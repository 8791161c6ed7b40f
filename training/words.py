"""Trains a weight for each word, pair of words and run of letters, and writes them as the package reads them."""

import lzma
from pathlib import Path

import numpy
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from watcher.extract.phrasing import STEP, features_of

# Model-written and model-labelled: a language, a kind and a line, in which braces mark the figure that changes.
LINES = Path(__file__).with_name("lines.tsv.xz")
SLACK, COMMON = 500, 2


def written_lines(*kinds):
    rows = (row.split("\t") for row in lzma.decompress(LINES.read_bytes()).decode().splitlines())
    return [(kind, line) for _, kind, line in rows if kind in kinds]


def without_braces(line):
    return line.replace("{", "").replace("}", "")


def train(examples, path, slots):
    """Each example is its text, its label and its weight. `slots` weights are made."""
    texts, labels, weights = zip(*examples, strict=True)
    matrix = _matrix(texts, slots)
    counts = matrix.sign().T @ numpy.array(weights, float)
    # Common words and endings tell who wrote a line more than what it says, so a large weight costs them more.
    rarity = (1 - numpy.log1p(counts) / numpy.log1p(sum(weights))).clip(0) ** 3
    model = LogisticRegression(C=SLACK, fit_intercept=False, solver="newton-cg", tol=1e-7)
    found = model.fit(matrix.multiply(rarity).tocsr(), labels, weights).coef_[0] * rarity / STEP
    # A weight of 0 stands for an unknown word, so only common ones keep the least weight, and they always do.
    steps = numpy.sign(found) * numpy.round(abs(found)).clip(1, 127) * ((counts >= COMMON) | (abs(found) > 1.5))
    path.write_bytes(steps.astype("i1").tobytes())
    print(f"{len(texts):,} examples")


def _matrix(texts, slots):
    rows = [sorted(feature % slots for feature in features_of(text)) for text in texts]
    sizes = numpy.array(list(map(len, rows)))
    values, starts = numpy.repeat(sizes**-0.5, sizes), numpy.cumsum([0, *sizes])
    return csr_matrix((values, numpy.concatenate(rows), starts), shape=(len(rows), slots))
