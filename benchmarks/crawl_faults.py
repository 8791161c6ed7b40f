"""Plants faults in a copy of Python's documentation, and shows which of them watcher, LinkChecker and lychee find."""

import argparse
import csv
import io
import json
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from benchmarks.crawl_bench import (
    ELSEWHERE,
    SITE,
    configure,
    copy_of_docs,
    isolate,
    nginx,
    run_linkchecker,
    run_watcher,
    workbench,
)
from tests.support.dns import SERVFAIL, NameServer
from watcher.crawl.findings import FAULTS, parse_audit

DEAD = "http://127.0.0.1:8082/"
LOGO = 'img[alt$="logo" i]'
# Public hosts cannot be reached from here, so their names fail without saying that they do not exist.
ZONES = {
    "*": SERVFAIL,
    "mail.test": {"MX": "10 in.mail.test."},
    "address-only.test": {"A": "192.0.2.1"},
    "null.test": {"MX": "0 ."},
    "bare.test": {},
    "unknown.test": None,
}
LOCATIONS = """
location = /forbidden { return 403; }
location = /busy { add_header Retry-After 0 always; return 429; }
location = /gone { return 410; }
location = /moved { return 301 /page.html; }
location = /for-now { return 302 /page.html; }
location = /loop { return 301 /loop; }
location = /listed.html { return 200 fine; }
location = /no-head { if ($request_method = HEAD) { return 405; } return 200 fine; }
"""


class Plant(NamedTuple):
    subject: str
    # What the audit should call it. `None` is a decoy, which is sound.
    kind: str | None
    markup: str = '<a href="{}">planted</a>'


PLANTS = [
    Plant(f"{SITE}library/no-such-page.html", "broken"),
    Plant(f"{SITE}Library/os.html", "broken", '<a href="../Library/os.html">planted</a>'),
    Plant(f"{SITE}_images/no-such.png", "broken", '<img src="{}" alt="planted">'),
    Plant(f"{SITE}_images/no-such-2x.png", "broken", '<img src="/_static/py.svg" srcset="{} 2x" alt="planted">'),
    Plant(f"{SITE}_static/no-such.js", "broken", '<script src="{}"></script>'),
    Plant(f"{SITE}library/os.html#no-such-anchor", "broken"),
    Plant(f"{SITE}library/os.html#os.%67etcwd", None),
    Plant(f"{SITE}library/sys.html", None, '<a href="..\\library\\sys.html">planted</a>'),
    Plant(f"{SITE}tutorial", "moved for good"),
    Plant(f"{ELSEWHERE}no-such-page", "broken"),
    Plant(f"{ELSEWHERE}gone", "broken"),
    Plant(f"{ELSEWHERE}loop", "broken"),
    Plant(f"{ELSEWHERE}no-such.png", "broken", '<img src="{}" alt="planted">'),
    Plant(f"{ELSEWHERE}page.html#no-such-anchor", "broken"),
    Plant(f"{ELSEWHERE}page.html#here", None),
    Plant(f"{ELSEWHERE}forbidden", "could not tell"),
    Plant(f"{ELSEWHERE}busy", "could not tell"),
    Plant(f"{ELSEWHERE}moved", "moved for good"),
    Plant(f"{ELSEWHERE}for-now", None),
    Plant(f"{ELSEWHERE}no-head", None),
    Plant(f"{ELSEWHERE}listed.html", "listed"),
    Plant(f"{DEAD}silent", "could not tell"),
    Plant("http://unknown.test/", "broken"),
    Plant("mailto:ana@unknown.test", "broken"),
    Plant("mailto:ana@null.test", "broken"),
    Plant("mailto:ana@bare.test", "broken"),
    Plant("mailto:ana@failing.test", "could not tell"),
    Plant("mailto:ana@mail.test", None),
    Plant("mailto:ana@address-only.test", None),
    Plant("duplicate attribute", "invalid", '<p class="a" class="b">planted</p>'),
    Plant("<b> is not closed", "invalid", "<b>planted"),
    Plant("</font> closes nothing", "invalid", "planted</font>"),
    Plant("id planted is used more than once", "invalid", '<i id="planted">a</i><i id="planted">b</i>'),
    Plant(LOGO, "missing", ""),
]


def plant(site):
    """Each goes on a page of its own. Returns them by that page's URL."""
    pages = sorted(site.glob("library/*.html"))[::9]
    for page, each in zip(pages, PLANTS, strict=False):
        text = page.read_text().replace('role="main">', f'role="main">{each.markup.format(each.subject)}', 1)
        page.write_text(text.replace('ogo"', '"') if each.kind == "missing" else text)
    return {f"{SITE}library/{page.name}": each for page, each in zip(pages[: len(PLANTS)], PLANTS, strict=True)}


def by_watcher(folder):
    configure(archive := folder / "archive", require=[LOGO], list_links_to=[f"{ELSEWHERE}listed.html"])
    run_watcher(archive)
    findings = parse_audit((archive / "snapshots/site/audit.md").read_text()).findings
    return {(each.page, each.subject): each.kind for each in findings}


def by_linkchecker(program, folder):
    # It would pause before each of the thousands of links to public hosts, none of which can be reached.
    public = r"--ignore-url=^(https?|ftp)://(?!127\.|\w+\.test/)"
    output = run_linkchecker(program, folder, "--check-extern", public).output
    rows = csv.DictReader((line for line in io.StringIO(output) if line[0] != "#"), delimiter=";")
    return {
        (row["parentname"].partition("#")[0], urljoin(row["parentname"], row["urlname"])): (
            "error" if row["valid"] == "False" else "warning"
        )
        for row in rows
    }


def by_lychee(program, folder, site):
    """It does not crawl, so it is given every page."""
    (folder / "pages.txt").write_text("".join(f"{SITE}{page.relative_to(site)}\n" for page in site.rglob("*.html")))
    options = ["--include-fragments", "--max-retries=0", "--timeout=5", "--host-request-interval=0s", "--format=json"]
    command = [program, "--no-progress", "--verbose", *options, "--files-from", folder / "pages.txt"]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return {
        (page, each["url"]): name
        for name in ("redirect", "error")
        for page, entries in report[f"{name}_map"].items()
        for each in entries
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linkchecker", type=Path, help="its program")
    parser.add_argument("--lychee", type=Path, help="its program")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and keep it")
    arguments = parser.parse_args()
    isolate()
    with workbench(arguments.keep) as folder, socket.create_server(("127.0.0.1", 8082)):
        NameServer(ZONES, port=53)
        (folder / "resolv.conf").write_text("nameserver 127.0.0.1\n")
        subprocess.run(["mount", "--bind", folder / "resolv.conf", "/etc/resolv.conf"], check=True)
        (folder / "elsewhere").mkdir()
        (folder / "elsewhere/page.html").write_text("<!doctype html><title>Elsewhere</title><p id=here>Here.")
        planted = plant(site := copy_of_docs(folder))
        with nginx(folder, site, LOCATIONS):
            reports = {"watcher": by_watcher(folder)}
            if arguments.linkchecker:
                reports["LinkChecker"] = by_linkchecker(arguments.linkchecker, folder)
            if arguments.lychee:
                reports["lychee"] = by_lychee(arguments.lychee, folder, site)
    print("".join(f"{name:16}" for name in ("expected", *reports)))
    wrong = 0
    for page, each in planted.items():
        said = [verdict_on(report, page, each) for report in reports.values()]
        wrong += said[0] != each.kind
        print("".join(f"{word or '-':16}" for word in (each.kind, *said)), each.subject)
    print(f"watcher is right about {len(planted) - wrong} of {len(planted)}\n\nNot planted, by target:")
    describe_the_rest(reports, planted)
    sys.exit(bool(wrong))


def verdict_on(report, page, plant):
    spellings = (plant.subject, unquote(plant.subject), urljoin(page, "..\\library\\sys.html") * ("\\" in plant.markup))
    return next((report[page, each] for each in spellings if (page, each) in report), None)


def describe_the_rest(reports, planted):
    pages = {}
    # watcher names a missing page once, whatever fragments the links to it have.
    without_fragment = {subject: subject for (_, subject), kind in reports["watcher"].items() if kind == "broken"}
    for name, report in reports.items():
        for (page, subject), word in report.items():
            if not (page in planted and verdict_on({(page, subject): word}, page, planted[page])):
                subject = "(file: URLs)" if subject.startswith("file:") else subject
                is_public = subject.startswith(("http", "ftp:", "mailto:")) and "//127." not in subject
                subject = "(public hosts and domains)" if is_public and word not in FAULTS else subject
                pages.setdefault(without_fragment.get(subject.partition("#")[0], subject), Counter())[name, word] += 1
    for subject, counts in sorted(pages.items()):
        print(f"{subject}: {', '.join(f'{name} {count} {word}' for (name, word), count in counts.items())}")


if __name__ == "__main__":
    main()
