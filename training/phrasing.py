"""Trains the weights that tell a site's furniture from a statement by its words."""

import json
import random
import re
from collections import defaultdict
from multiprocessing import Pool
from urllib.parse import urlsplit

import turbohtml

from benchmarks.corpus import letters
from training import words
from watcher.compare.words import plain_text
from watcher.extract.html import to_blocks
from watcher.extract.links import Links
from watcher.extract.phrasing import FIGURE, MARK, WEIGHTS

FURNITURE = ("furniture", "counter", "aside-heading")
# Small print is neither: it is furniture in a footer, and a statement in a policy.
STATEMENTS = ("statement", "notice", "figure", "own-heading")
DECLARED_CHROME = "nav, header:not(:is(main, article) *), footer, dialog, button, [role=navigation], [role=dialog]"
LONGEST = 160
# Real lines are many, nearly all English, and labelled only by where they stand.
REAL_STATEMENT, REAL_CHROME, CHROME_OF_MANY_SITES = 0.04, 0.05, 0.6


def train(corpora):
    words.train([*written_examples(), *real_examples(corpora.pages)], WEIGHTS, slots=1 << 22)


def written_examples():
    for kind, line in words.written_lines(*FURNITURE, *STATEMENTS):
        marked = re.sub(r"\{\D*", lambda start: start[0] + MARK, line, count=1)
        for text in dict.fromkeys([line, marked]):
            yield words.without_braces(text), kind in FURNITURE, 1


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
