"""Makes labelled histories in which a short page takes a real page's place, and is still there at the next check."""

import json
from html import escape
from pathlib import Path

import turbohtml

from benchmarks.corpus import in_part, parse_making_arguments, rows_for, write_history

# Model-written and model-labelled: a part, a label, what the page is, and its markup.
ROWS = Path(__file__).with_name("replaced.tsv.xz")
# So long a text is always held once when it is lost, so the second check decides.
LONG = 4000


def write_histories(pages, folder, part):
    """Each short page comes twice: as from elsewhere, and with the real page's title after its own."""
    labelled = ((path, json.loads(path.read_text())) for path in sorted(pages.glob("*.json")))
    long = [(path, each["url"]) for path, each in labelled if len(each["main_content"] or "") > LONG]
    long = [(path, url) for path, url in long if in_part(url, part)]
    for (path, url), (label, why, short) in zip(long, rows_for(ROWS, part), strict=False):
        real = path.with_suffix(".html").read_bytes()
        title = turbohtml.parse(real, detect_encoding=True).select_one("title")
        titled = short.replace("</title>", f" | {escape(title.text) if title else ''}</title>", 1)
        for name, html in (("foreign", short), ("titled", titled)):
            stored = html.encode("utf-8-sig")
            step = {"label": label, "why": why, "evidence_spans_blocks": True}
            write_history(folder / f"{path.stem}-{name}", url, [(real, {}), (stored, {}), (stored, step)])


if __name__ == "__main__":
    write_histories(*parse_making_arguments(__doc__))
