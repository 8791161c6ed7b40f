"""Makes labelled histories of real pages, by applying model-written edits to them one step after another."""

import argparse
import json
import lzma
from copy import deepcopy
from itertools import groupby
from pathlib import Path

import turbohtml
from turbohtml import Element, Text

from benchmarks.corpus import write_history

# A line for each step: its page, label, why, and edits. Texts of the page are named by their numbers.
STEPS = Path(__file__).with_name("edited.jsonl.xz")
_UNSHOWN = "head, script, style, svg, noscript, template, iframe"
_EVIDENCE = 60


def texts_in(root):
    return [
        node
        for node in root.descendants
        if isinstance(node, Text)
        and node.data.strip()
        and not (isinstance(node.parent, Element) and node.parent.closest(_UNSHOWN))
    ]


class Page:
    """Each edit returns evidence that it was made, if it changes any words."""

    def __init__(self, html):
        self.tree = turbohtml.parse(html, detect_encoding=True, scripting=True)
        self.texts = texts_in(self.tree)

    def html(self):
        return self.tree.encode(options=turbohtml.Html(meta_charset=True))

    def set(self, number, start, stop, words):
        text = self.texts[number]
        old = " ".join(text.data.split())
        new = old[:start] + words + old[stop:]
        text.data = " " * text.data[0].isspace() + new + " " * text.data[-1].isspace()
        return {"evidence": words[:_EVIDENCE]}

    def drop(self, first, last):
        self._item(first, last).extract()
        return {"evidence_removed": self.texts[first].data.strip()[:_EVIDENCE]}

    def add(self, first, last, words):
        """Another item like this one."""
        item = self._item(first, last)
        item.insert_after(copy := deepcopy(item))
        if isinstance(copy, Text):
            copy.data = f" {words[0]}"
        else:
            _rewrite(copy, words)
        return {"evidence": max(words, key=len)[:_EVIDENCE]}

    def new(self, first, last, words):
        """Another item in place of this one."""
        evidence = self.add(first, last, words)
        self.drop(first, last)
        return evidence

    def swap(self, first, last, other_first, other_last):
        one, other = self._item(first, last), self._item(other_first, other_last)
        one.insert_before(place := Text(""))
        other.insert_before(one)
        place.replace_with(other)
        return {}

    def link(self, number, target):
        self.texts[number].parent.closest("a").attrs["href"] = target
        return {}

    def _item(self, first, last):
        """The largest node that holds just these texts."""
        wanted, node = self.texts[first : last + 1], self.texts[first]
        while set(texts_in(node.parent)) <= set(wanted) and node.parent.tag != "body":
            node = node.parent
        if ([node] if isinstance(node, Text) else texts_in(node)) != wanted:
            raise ValueError(f"no element holds just the texts {first} to {last}")
        return node


def _rewrite(item, words):
    """An "=" keeps a text. Links and pictures get other addresses."""
    for text, new in zip(texts_in(item), words, strict=True):
        text.data = text.data if new == "=" else f" {new} "
    for name in ("href", "src", "data-src"):
        for holder in filter(lambda each: "/" in (each.attr(name) or ""), [item, *item.select(f"[{name}]")]):
            folder, _, rest = holder.attr(name).rstrip("/").rpartition("/")
            holder.attrs[name] = f"{folder}{'//' if folder.endswith(':/') else '/'}other-{rest}"


def captures_of(path, steps):
    page = Page(path.read_bytes())
    yield page.html(), {}
    for step in steps:
        evidence = [getattr(page, name)(*arguments) for name, *arguments in step["edits"]]
        labels = {"label": step["label"], "why": step["why"]}
        yield page.html(), labels | (evidence[0] if step["label"] == "changed" else {})


def write_histories(pages, folder):
    steps = map(json.loads, lzma.decompress(STEPS.read_bytes()).splitlines())
    for name, group in groupby(steps, lambda step: step["page"]):
        url = json.loads((pages / f"{name}.json").read_text())["url"]
        write_history(folder / name, url, list(captures_of(pages / f"{name}.html", group)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the unpacked pages corpus")
    parser.add_argument("folder", type=Path, help="where to write the histories")
    write_histories(*vars(parser.parse_args()).values())
