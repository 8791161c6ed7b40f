"""Makes labelled histories in which a bar or a pop-up appears on a real page, with either a notice or a promotion."""

import json
import random
from pathlib import Path

import turbohtml

from benchmarks.corpus import in_part, parse_making_arguments, rows_for, write_history
from benchmarks.edited import Page

# Model-written and model-labelled. Each part of the pages has its own rows: a label and words, or a place and a bar.
ROWS = Path(__file__).with_name("planted.tsv.xz")
LABELS = ("changed", "noise")
_HEADER = "header:has(nav):not(main *, article *)"
# A page that lacks the element gets its bar at the top.
PLACES = {
    "top": ("body", lambda box, bar: box.insert(0, bar)),
    "header": (_HEADER, lambda box, bar: box.insert(0, bar)),
    "below": (_HEADER, lambda box, bar: box.insert_after(bar)),
    "main": ("main", lambda box, bar: box.insert(0, bar)),
    "end": ("body", lambda box, bar: box.append(bar)),
}


def with_bar(html, place, markup):
    page = Page(html)
    before = page.html()
    selector, put = PLACES[place if page.tree.select_one(PLACES[place][0]) else "top"]
    put(page.tree.select_one(selector), turbohtml.parse(markup).select_one("body > *"))
    return before, page.html()


def write_histories(pages, folder, part):
    rows = rows_for(ROWS, part)
    for path in sorted(pages.glob("*.json")):
        url, chance = json.loads(path.read_text())["url"], random.Random(path.name)
        for label in LABELS if in_part(url, part) else ():
            words = chance.choice([words for kind, words in rows if kind == label])
            place, bar = chance.choice([row for row in rows if row[0] in PLACES])
            before, after = with_bar(path.with_suffix(".html").read_bytes(), place, markup := bar.format(words))
            step = {"label": label, "why": f"{place}: {markup}", "evidence": words}
            write_history(folder / f"{path.stem}-{label}", url, [(before, {}), (after, step)])


if __name__ == "__main__":
    write_histories(*parse_making_arguments(__doc__))
