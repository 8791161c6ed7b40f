"""Trains the weights that tell a site's furniture from a statement by its words."""

import json
import lzma
import random
import re
from collections import defaultdict
from multiprocessing import Pool
from pathlib import Path
from urllib.parse import urlsplit

import numpy
import turbohtml
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from benchmarks.corpus import letters
from watcher.compare.words import plain_text
from watcher.extract.html import to_blocks
from watcher.extract.links import Links
from watcher.extract.phrasing import FIGURE, MARK, SLOTS, STEP, WEIGHTS, slots_of

# Model-written and model-labelled: a language, a kind and a line, in which braces mark the figure that changes.
LINES = Path(__file__).with_name("lines.tsv.xz")
FURNITURE = ("furniture", "counter", "aside-heading")
DECLARED_CHROME = "nav, header:not(:is(main, article) *), footer, dialog, button, [role=navigation], [role=dialog]"
LONGEST = 160
# Real lines are many, nearly all English, and labelled only by where they stand.
REAL_STATEMENT, REAL_CHROME, CHROME_OF_MANY_SITES = 0.04, 0.05, 0.6


def train(corpora):
    texts, labels, weights = zip(*written_examples(), *real_examples(corpora.pages), strict=True)
    model = LogisticRegression(C=20, fit_intercept=False, solver="newton-cg", tol=1e-7)
    model.fit(matrix(texts), labels, weights)
    WEIGHTS.write_bytes(numpy.clip(numpy.round(model.coef_[0] / STEP), -127, 127).astype("i1").tobytes())
    print(f"{len(texts):,} examples")


def written_examples():
    for row in lzma.decompress(LINES.read_bytes()).decode().splitlines():
        _, kind, line = row.split("\t")
        yield re.sub("[{}]", "", line), kind in FURNITURE, 1
        if "{" in line:
            yield (
                re.sub("[{}]", "", re.sub(r"\{\D*", lambda start: start[0] + MARK, line, count=1)),
                kind in FURNITURE,
                1,
            )


def real_examples(paths):
    statements, chrome, others = set(), set(), defaultdict(set)
    with Pool() as pool:
        for host, lines in pool.map(_lines_of, paths, 8):
            for text, is_main, is_declared in lines:
                if is_main:
                    statements.update([] if is_declared else [text])
                else:
                    others[text].add(host)
                    chrome.update([text] if is_declared else [])
    chance = random.Random(1)
    for text in sorted(statements):
        yield text, False, REAL_STATEMENT
        if figures := list(FIGURE.finditer(text)):
            at = chance.choice(figures).start()
            yield text[:at] + MARK + text[at:], False, REAL_STATEMENT
    for text, hosts in sorted(others.items()):
        # The figures in a footer are an address or a telephone number as often as not.
        if not (text in statements or FIGURE.search(text)) and (len(hosts) > 2 or text in chrome):
            yield text, True, CHROME_OF_MANY_SITES if len(hosts) > 2 else REAL_CHROME


def matrix(texts):
    rows = [sorted(slots_of(text)) for text in texts]
    sizes = numpy.array(list(map(len, rows)))
    values, starts = numpy.repeat(sizes**-0.5, sizes), numpy.cumsum([0, *sizes])
    return csr_matrix((values, numpy.concatenate(rows), starts), shape=(len(rows), SLOTS))


def _lines_of(path):
    """The host, and each line with whether it is in the main content, and whether its markup calls it chrome."""
    labels = json.loads(path.read_text())
    tree = turbohtml.parse(path.with_suffix(".html").read_bytes(), detect_encoding=True).remove("pre, table:has(th)")
    main, links = letters(labels["main_content"] or ""), Links(labels["url"])
    everything, declared = (
        {plain_text(line) for block in to_blocks(tree.select(part), links) for line in block.split("\n")}
        for part in ("body", DECLARED_CHROME)
    )
    lines = (text for text in everything | declared if letters(text) and len(text) < LONGEST)
    return urlsplit(labels["url"]).hostname, [(text, letters(text) in main, text in declared) for text in lines]
