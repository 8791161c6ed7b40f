"""Serves real pages that differ on every request, and counts false alarms and the missed edits beside what varies."""

import random
from collections import Counter

import turbohtml

from benchmarks.corpus import Host, content, letters, parse_arguments, run_watcher, share, write_watches
from benchmarks.pages import labelled_pages

QUIET_RUNS = 4
# The words before the token, and the sentence after the block.
FIRST = "Always", "The office is closed on Mondays in winter."
EDITS = {
    "a word beside a token": ("Never", FIRST[1]),
    "a word beside a block": ("Never", "The office is closed on Fridays in winter."),
    "a line deleted beside a block": ("Never", ""),
}


class VaryingPage:
    """A token ends one paragraph and half of the links. A block of one or two paragraphs follows another."""

    def __init__(self, path, main):
        self.chance, self.words, self.edit = random.Random(path.name), main.replace("<", "").split(), FIRST
        tree = turbohtml.parse(path.with_suffix(".html").read_bytes(), detect_encoding=True)
        paragraphs = [each for each in tree.select("p") if len(each.text) > 100 and each.text.strip()[:60] in main]
        self.is_usable = len(paragraphs) >= 4
        if self.is_usable:
            first, second = self.chance.sample(paragraphs, 2)
            first.insert(0, turbohtml.Text("@WORD@ "))
            first.append(turbohtml.Text(" @TOKEN@"))
            second.insert_adjacent_html("afterend", "<div>@BLOCK@</div><p>@SENTENCE@</p>")
        for link in tree.select("a[href]:not([href*='?'], [href*='#'])")[::2]:
            link.attrs["href"] += "?zq=@TOKEN@"
        self.markup = tree.encode(options=turbohtml.Html(meta_charset=True))

    def read_bytes(self):
        chance, markup = self.chance, self.markup
        lines = (" ".join(chance.choices(self.words, k=chance.randint(5, 12))) for _ in range(chance.randint(1, 2)))
        values = "".join(chance.choices("abcdefg", k=5)), "".join(f"<p>{line}</p>" for line in lines), *self.edit
        for mark, value in zip((b"@TOKEN@", b"@BLOCK@", b"@WORD@", b"@SENTENCE@"), values, strict=True):
            markup = markup.replace(mark, value.encode())
        return markup


def main():
    arguments, hosts = parse_arguments(__doc__), {}
    for name, labels in labelled_pages(arguments).items():
        page = VaryingPage(arguments.corpus / f"{name}.json", labels["main_content"] or "")
        if page.is_usable:
            hosts[name] = Host(len(hosts), labels["url"])
            hosts[name].file = page
    write_watches(arguments.archive, {name: host.url for name, host in hosts.items()})
    run_watcher(arguments.archive)
    # What is left out as chrome is the other benchmarks' concern.
    names = [name for name in hosts if all(letters(each) in content(arguments.archive, name) for each in FIRST)]
    for run in range(1, QUIET_RUNS + 1):
        alerts = Counter(run_watcher(arguments.archive, *names).values())["changed"]
        print(f"false alarms in quiet run {run}:", share(alerts, len(names)))
    for label, edit in EDITS.items():
        for name in names:
            hosts[name].file.edit = edit
        alerts = Counter(run_watcher(arguments.archive, *names).values())["changed"]
        print(f"missed, {label}:", share(len(names) - alerts, len(names)))


if __name__ == "__main__":
    main()
