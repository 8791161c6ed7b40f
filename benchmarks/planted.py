"""Makes labelled histories in which a bar appears above a real page, with either a notice or a promotion."""

import argparse
import json
import random
from pathlib import Path

import turbohtml

from benchmarks.corpus import in_part
from benchmarks.edited import Page

# Model-written and model-labelled.
LINES = Path(__file__).with_name("planted.tsv")
BARS = [
    "<div><p>{}</p></div>",
    "<div><p>{} <a href=/news/7>Read more</a></p></div>",
    "<div><a href=/news/7>{}</a></div>",
    "<div class=announcement-bar><span>{}</span><button>Close</button></div>",
    "<div class=top-bar><div>{} <a href=/news/7>Details</a></div></div>",
    "<div class=site-banner role=region><span>{}</span><a href=/news/7>Find out more</a></div>",
    "<div class='alert alert-info' role=alert>{}</div>",
    "<aside><p>{}</p><a class=btn href=/news/7>More information</a></aside>",
]


def with_bar(html, words, chance):
    """At the top of the page or of its main part, or in or after its header."""
    page = Page(html)
    tree, before = page.tree, page.html()
    bar = turbohtml.parse_fragment(chance.choice(BARS).format(words)).select_one("div, aside")
    places = [lambda bar, box=box: box.insert(0, bar) for box in tree.select("body, main")[:2]]
    if header := tree.select_one("header:has(nav):not(main *, article *)"):
        places += [header.append, header.insert_after]
    chance.choice(places)(bar)
    return before, page.html()


def write_histories(pages, folder):
    lines = [row.split("\t") for row in LINES.read_text().splitlines()]
    for path in sorted(pages.glob("*.json")):
        url, chance = json.loads(path.read_text())["url"], random.Random(path.name)
        for label in ("changed", "noise") if in_part(url, "held-out") else ():
            words = chance.choice([words for kind, words in lines if kind == label])
            (history := folder / f"{path.stem}-{label}").mkdir(parents=True, exist_ok=True)
            for number, html in enumerate(with_bar(path.with_suffix(".html").read_bytes(), words, chance)):
                (history / f"{number}.html").write_bytes(html)
            captures = [{"file": "0.html"}, {"file": "1.html", "label": label, "why": words, "evidence": words}]
            (history / "series.json").write_text(json.dumps({"url": url, "captures": captures}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the unpacked pages corpus")
    parser.add_argument("folder", type=Path, help="where to write the histories")
    write_histories(*vars(parser.parse_args()).values())
