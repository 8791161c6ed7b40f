"""Crawls a generated site, and reports the time and peak memory of a first run and of one with a few edits."""

import argparse
import random
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.crawl_bench import configure, isolate, nginx, run_watcher, workbench
from benchmarks.speed import describe

SECTIONS, CHILDREN, CROSS_LINKS = 40, 12, 15


def path_of(number):
    return f"section-{number % SECTIONS}/page-{number}.html" if number else "index.html"


def write_site(root, count):
    """Each page has a menu, a broken link in its footer, its own text, and links to its children and at random."""
    chance = random.Random(8)
    words = ["".join(chance.choices("abcdefghijklmnoprstuw", k=chance.randint(2, 9))) for _ in range(5000)]

    def link(number, fragment=""):
        return f'<a href="/{path_of(number)}{fragment}">{words[number % len(words)]} {number}</a>'

    menu = "".join(f"<li>{link(number)}" for number in range(min(SECTIONS, count)))
    for number in range(count):
        parts = (
            f'<h2 id="part-{part}">{chance.choice(words)}</h2><p>{" ".join(chance.choices(words, k=25))}. '
            f"{link(chance.randrange(count), f'#part-{chance.randrange(CROSS_LINKS)}')}.</p>"
            for part in range(CROSS_LINKS)
        )
        children = range(number * CHILDREN + 1, min(count, (number + 1) * CHILDREN + 1))
        file = root / path_of(number)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            f"<!doctype html><html lang=en><title>Page {number}</title><nav><ul>{menu}</ul></nav><main>"
            f"<h1>Page {number}</h1>{''.join(parts)}<ul>{''.join(f'<li>{link(child)}' for child in children)}</ul>"
            '</main><footer><a href="/contact.html">Contact</a></footer>'
        )


@contextmanager
def peak_of_descendants():
    """The most memory that this process's descendants held together, with shared pages counted once."""
    peak, done = [0.0], threading.Event()

    def descendants(process):
        with suppress(OSError):
            for listing in list(process.glob("task/*/children")):
                for child in listing.read_text().split():
                    yield Path("/proc", child)
                    yield from descendants(Path("/proc", child))

    def megabytes(process):
        with suppress(OSError, IndexError):
            return int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1000
        return 0

    def sample():
        while not done.is_set():
            peak[0] = max(peak[0], sum(map(megabytes, descendants(Path("/proc/self")))))
            time.sleep(0.25)

    threading.Thread(target=sample, daemon=True).start()
    yield peak
    done.set()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=50_000)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and keep it")
    arguments = parser.parse_args()
    isolate()
    with workbench(arguments.keep) as folder, nginx(folder, site := folder / "site"):
        write_site(site, arguments.pages)
        configure(archive := folder / "archive")
        for name in ("first", "edited"):
            with peak_of_descendants() as peak:
                timing, result = run_watcher(archive)
            print(f"{name:7}{describe(timing)}; {peak[0]:.0f} MB in all processes; {result['summary']}", flush=True)
            for number in range(1, arguments.pages, 1000):
                page = site / path_of(number)
                page.write_text(
                    page.read_text().replace("</h1>", f"</h1><p>Revised after the {name} run, {number}.</p>")
                )
        sizes = subprocess.check_output(["git", "-C", archive, "ls-tree", "-rl", "watcher-state"], text=True)
        print(f"run state: {sum(int(line.split()[3]) for line in sizes.splitlines()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
