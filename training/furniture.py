"""Trains the trees that judge a line that has changed, from labelled histories and from the lines of real pages."""

import json
import random
from itertools import chain, pairwise
from multiprocessing import Pool

import turbohtml

from benchmarks.corpus import letters
from training import trees
from training.boxes import unname
from watcher.compare.edits import text_of
from watcher.compare.furniture import MEASURES, WEIGHTS, flat, lines_in, measures_of
from watcher.compare.hunks import relinked, reworded
from watcher.compare.verdict import same_content
from watcher.config.model import Watch
from watcher.extract.phrasing import FIGURE
from watcher.extract.read import Reader
from watcher.extract.values import Reading, Source

# Beside a step of a history as it was captured.
UNNAMED_WEIGHT, PLANTED_WEIGHT, PAGE_LINE_WEIGHT = 0.3, 0.3, 0.1
LINES_AT_EACH_END = 8


def train(corpora):
    paths = corpora.histories + corpora.written + corpora.edited
    histories = [(path, *form) for path in paths for form in ((1, False), (UNNAMED_WEIGHT, True))]
    histories += [(path, PLANTED_WEIGHT, False) for path in corpora.planted]
    with Pool() as pool:
        examples = chain(
            *pool.starmap(examples_of_history, histories, 4), *pool.map(examples_of_page, corpora.pages, 8)
        )
    # Reading more like furniture, or standing nearer to chrome, never makes a line count more.
    directions = [("odds" in name) - ("to_chrome" in name) for name in MEASURES]
    settings = {
        "num_leaves": 31,
        "feature_fraction": 0.2,
        "learning_rate": 0.05,
        "min_data_in_leaf": 30,
        "lambda_l2": 3,
    }
    trees.train(examples, MEASURES, WEIGHTS, 600, monotone_constraints=directions, **settings)


def examples_of_history(path, weight, unnamed):
    """With `unnamed`, the pages lose their telling tags and names, so that more of their chrome is left to judge."""
    series, readings, examples = json.loads(path.read_text()), [], []
    for capture in series["captures"]:
        html = (path.parent / capture["file"]).read_bytes()
        if capture.get("label") != "blocked" and (read := _read(_unnamed(html) if unnamed else html, series["url"])):
            readings.append((*read, capture.get("label")))
    for (old, old_text, _), (new, new_text, label) in pairwise(readings):
        if label not in ("noise", "changed") or same_content(old_text, new_text):
            continue
        hunks = reworded(old_text, new_text)
        hunks = relinked(old_text, new_text) if hunks == [] else hunks or []
        found = [measures_of(*each) for each in lines_in(hunks, old.places, new.places)]
        # One line that always counts explains a real change, and the others may be noise.
        if label == "noise" or all(found):
            count = sum(map(len, found))
            examples += [(flat(*each), label == "noise", weight / count) for each in chain(*found)]
    return examples


def examples_of_page(path):
    """As if each marked line, and a sample of the main content, had been added or had got another word or figure."""
    labels, chance, examples = json.loads(path.read_text()), random.Random(path.name), []
    if read := _read(path.with_suffix(".html").read_bytes(), labels["url"]):
        for line, is_chrome in labelled_lines(read[1], labels, chance):
            found = measures_of(line, [line], _earlier(text_of(line), chance), read[0].places)
            examples += [(flat(*each), is_chrome, PAGE_LINE_WEIGHT / len(found)) for each in found]
    return examples


def _earlier(text, chance):
    if figure := chance.choice([None, *FIGURE.finditer(text)]):
        return [f"{text[: figure.start()]}7{text[figure.start() :]}"]
    words = text.split()
    return chance.choice([[], [" ".join(chance.sample(words, max(len(words) - 1, 0)))]])


def labelled_lines(text, labels, chance):
    main = letters(labels["main_content"] or "")
    content, chrome = (list(filter(None, map(letters, labels[key]))) for key in ("with", "without"))
    lines = {line: words for line in text.split("\n") if (words := letters(line))}
    for at, (line, words) in enumerate(lines.items()):
        if words in main:
            share = 0.5 if min(at, len(lines) - 1 - at) < LINES_AT_EACH_END else 8 / len(lines)
            if any(each in words for each in content) or chance.random() < share:
                yield line, False
        elif any(_is_about(each, words) for each in chrome):
            yield line, True


def _is_about(snippet, words):
    return (snippet in words and len(snippet) > len(words) / 3) or (len(words) > 20 and words in snippet)


def _read(html, url):
    reader = Reader(Source(html, url, "text/html"), Watch(id="page", url=url))
    reading = reader.read()
    return (reader, reading.text) if isinstance(reading, Reading) else None


def _unnamed(html):
    tree = turbohtml.parse(html, detect_encoding=True)
    unname(tree, lambda: True)
    return tree.encode(options=turbohtml.Html(meta_charset=True))
