"""Trains the weights that tell a notice from all else that stands around a page's content."""

import json
from itertools import chain
from multiprocessing import Pool

import turbohtml

from benchmarks.corpus import letters
from training import words
from watcher.extract.chrome.lines import lines_of
from watcher.extract.chrome.outline import Outline
from watcher.extract.phrasing import NOTICE_WEIGHTS

# Whether each kind of written line is a notice, and its weight. Only some statements are notices.
KINDS = {
    "notice": (True, 1),
    "statement": (True, 0.3),
    "standing": (False, 1),
    "furniture": (False, 0.5),
    "counter": (False, 0.3),
}
# Real lines are not labelled, but hardly any is a notice.
REAL_CONTENT, REAL_CHROME = 0.02, 0.3
LONGEST = 400


def train(corpora):
    written = [(words.without_braces(line), *KINDS[kind]) for kind, line in words.written_lines(*KINDS)]
    with Pool() as pool:
        real = dict(chain(*pool.map(_unlinked_lines, corpora.pages, 8)))
    examples = written + [(text, False, weight) for text, weight in real.items()]
    words.train(examples, NOTICE_WEIGHTS, slots=1 << 21)


def _unlinked_lines(path):
    """With their weights. Linked ones are left out, since a headline reads like a notice."""
    main = letters(json.loads(path.read_text())["main_content"] or "")
    tree = turbohtml.parse(path.with_suffix(".html").read_bytes(), detect_encoding=True).remove("script, style")
    lines, _ = lines_of(Outline(tree.select_one("body, frameset")))
    texts = (line.text for line in lines if line.linked < line.size / 2 and line.size < LONGEST)
    return [(text, REAL_CONTENT if letters(text) in main else REAL_CHROME) for text in texts if letters(text)]
