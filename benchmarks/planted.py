"""Makes labelled histories in which a bar or a pop-up appears on a real page, with either a notice or a promotion."""

import argparse
import json
import lzma
import random
from functools import cache
from pathlib import Path

import turbohtml

from benchmarks.corpus import in_part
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


@cache
def rows_for(part):
    rows = (row.split("\t") for row in lzma.decompress(ROWS.read_bytes()).decode().splitlines())
    return [(kind, text) for own_part, kind, text in rows if own_part == part]


def with_bar(html, place, markup):
    page = Page(html)
    before = page.html()
    selector, put = PLACES[place if page.tree.select_one(PLACES[place][0]) else "top"]
    put(page.tree.select_one(selector), turbohtml.parse(markup).select_one("body > *"))
    return before, page.html()


def write_histories(pages, folder, part):
    rows = rows_for(part)
    for path in sorted(pages.glob("*.json")):
        url, chance = json.loads(path.read_text())["url"], random.Random(path.name)
        for label in LABELS if in_part(url, part) else ():
            words = chance.choice([words for kind, words in rows if kind == label])
            place, bar = chance.choice([row for row in rows if row[0] in PLACES])
            (history := folder / f"{path.stem}-{label}").mkdir(parents=True, exist_ok=True)
            for number, html in enumerate(with_bar(path.with_suffix(".html").read_bytes(), place, bar.format(words))):
                (history / f"{number}.html").write_bytes(html)
            step = {"file": "1.html", "label": label, "why": f"{place}: {bar.format(words)}", "evidence": words}
            (history / "series.json").write_text(json.dumps({"url": url, "captures": [{"file": "0.html"}, step]}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the unpacked pages corpus")
    parser.add_argument("folder", type=Path, help="where to write the histories")
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    write_histories(*vars(parser.parse_args()).values())
