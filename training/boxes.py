"""Labelled boxes for the layout model.

The rules know most chrome by its names and wording, which leaves few examples of the chrome that they miss. So each
page is also shown in disguise, as if its markup named nothing or its language were unknown, and what the rules found
in the real page labels the disguised one.
"""

import codecs
import json
import random
from collections import defaultdict
from typing import NamedTuple

import turbohtml
from turbohtml import Text

from benchmarks.corpus import letters
from watcher.extract.chrome import apply_rules
from watcher.extract.chrome.hidden import remove_unseen
from watcher.extract.chrome.measures import Candidates

DISGUISES = 4
# Boxes that the rules keep and the corpus leaves unmarked are often chrome, but may be comments, bylines or link lists.
DOUBTFUL = 0.2
# Histories are few, but they are the kinds of page that people watch.
HISTORY_WEIGHT = 3
BOXES_OF_FULL_WEIGHT = 25


class Page(NamedTuple):
    url: str
    html: bytes
    # As `letters`. None if all that the rules keep counts as content.
    main_content: str | None = None
    content: tuple[str, ...] = ()
    chrome: tuple[str, ...] = ()
    weight: float = 1


def labelled_page(path):
    labels = json.loads(path.read_text())
    content, chrome = (tuple(filter(None, map(letters, labels[key]))) for key in ("with", "without"))
    html = path.with_suffix(".html").read_bytes()
    return Page(labels["url"], html, letters(labels["main_content"] or ""), content, chrome)


def history_page(path):
    series = json.loads(path.read_text())
    last = [capture for capture in series["captures"] if capture.get("label") != "blocked"][-1]
    return Page(series["url"], (path.parent / last["file"]).read_bytes(), weight=HISTORY_WEIGHT)


def examples_of(page):
    """Each is a box's measures, whether it is chrome, and its weight."""
    kept = defaultdict(str)
    for line in apply_rules(_body(page), page.url).lines:
        kept[line.block.attr("data-number")] += "" if line.gone else letters(line.text)
    examples = []
    for turn in range(DISGUISES + 1):
        body, chance = _body(page), random.Random(f"{page.url} {turn}")
        is_foreign = turn and _disguise(body, chance)
        layout, found = apply_rules(body, page.url), []
        for box, measures in Candidates(layout):
            sizes = defaultdict(int)
            for line in layout.lines_in(box):
                text = letters(_rotated(line.text) if is_foreign else line.text)
                if text and not (line.gone or layout.is_safe(line)):
                    sizes[_label(text, kept[line.block.attr("data-number")], page)] += len(text)
            if total := sum(sizes.values()):
                is_chrome = not sizes["marked content"] and sizes["content"] < total / 5
                is_sure = not is_chrome or sizes["marked chrome"] or sizes["chrome"] > total / 2
                found.append((measures, is_chrome, (1 if is_sure else DOUBTFUL) * min(3, 1 + total / 300)))
        scale = page.weight * (1 if turn else 2) * min(1, BOXES_OF_FULL_WEIGHT / max(len(found), 1)) ** 0.7
        examples += [(measures, is_chrome, weight * scale) for measures, is_chrome, weight in found]
    return examples


def _label(text, kept_of_block, page):
    if any(snippet in text or (len(text) > 20 and text in snippet) for snippet in page.content):
        return "marked content"
    if text[:20] not in kept_of_block and text[-20:] not in kept_of_block and len(kept_of_block) < len(text) / 2 + 1:
        return "chrome"
    if page.main_content is None or text[:50] in page.main_content or text[-50:] in page.main_content:
        return "content"
    return "marked chrome" if any(each in text and len(each) > len(text) / 3 for each in page.chrome) else "other"


def _body(page):
    body = turbohtml.parse(page.html, detect_encoding=True).remove("script, style").select_one("body, frameset")
    remove_unseen(body)
    for number, element in enumerate(body.select("*")):
        element.attrs["data-number"] = str(number)
    return body


def _disguise(body, chance):
    """Whether the text was disguised too."""
    if chance.random() < 0.5:
        _shorten(body, chance)
    share, is_foreign = chance.choice([0.4, 1, 1]), chance.random() < 0.7
    unname(body, lambda: chance.random() < share)
    if chance.random() < 0.25:
        for title in body.select("h1"):
            title.tag = chance.choice(["h2", "div"])
    for node in body.descendants if is_foreign else ():
        if isinstance(node, Text):
            node.data = _rotated(node.data)
    return is_foreign


def unname(root, is_chosen):
    for element in root.select("nav, header, footer, aside, main, article, [role], [class], [id]"):
        if is_chosen():
            if element.tag in ("nav", "header", "footer", "aside", "main", "article"):
                element.tag = "div"
            for name in ("role", "class", "id"):
                if value := element.attr(name):
                    element.attrs[name] = _rotated(value)


def _shorten(body, chance):
    """The corpus has mostly long articles under large menus, and many watched pages are brief."""
    keep = chance.choice([2, 4])
    for parent in body.select("*"):
        children = parent.select(":scope > :is(p, li, h2, h3, tr, figure, pre)")
        for child in children[keep + 2 :]:
            child.extract()


def _rotated(text):
    return codecs.encode(text, "rot13")
