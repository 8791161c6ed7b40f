"""Trains the weights that tell a page that stands in for a document from one that succeeds it."""

import json
import random

from training import words
from watcher.check.stand_ins import WEIGHTS

# Whether each kind of written line stands in, and its weight. A page may become any short text at all.
KINDS = {"stand-in": (True, 1), "successor": (False, 1), "statement": (False, 0.01)}
REAL_CONTENT = 0.02
PASSAGES_OF_A_PAGE, MOST_WORDS = 30, 80


def train(corpora):
    written = [(line, *KINDS[kind]) for kind, line in words.written_lines(*KINDS)]
    real = [(text, False, REAL_CONTENT) for path in corpora.pages for text in _passages(path)]
    words.train(written + real, WEIGHTS, slots=1 << 20)


def _passages(path):
    text, chance = (json.loads(path.read_text())["main_content"] or "").split(), random.Random(path.name)
    for _ in range(PASSAGES_OF_A_PAGE if text else 0):
        start = chance.randrange(len(text))
        yield " ".join(text[start : start + chance.randint(5, MOST_WORDS)])
