"""Times a first and an unchanged crawl of Python's documentation, beside LinkChecker. Neither checks other hosts."""

import argparse
import re
import statistics
from pathlib import Path

from benchmarks.crawl_bench import configure, copy_of_docs, isolate, nginx, run_linkchecker, run_watcher, workbench
from benchmarks.speed import describe


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linkchecker", type=Path, help="its program")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and keep it")
    arguments = parser.parse_args()
    isolate()
    with workbench(arguments.keep) as folder, nginx(folder, site := copy_of_docs(folder)):
        hosts = {host for page in site.rglob("*.html") for host in re.findall(r'="http://([^/"#]+)', page.read_text())}
        archive = folder / "archive"
        configure(archive, exclude=["https://*", *(f"http://{host}/" for host in sorted(hosts))])
        first, result = run_watcher(archive, WATCHER_DNS_SERVERS="none")
        print(f"watcher, first     {describe(first)}  {result['summary']}", flush=True)
        runs = [run_watcher(archive, WATCHER_DNS_SERVERS="none") for _ in range(3)]
        unchanged = statistics.median_low(timing for timing, _ in runs)
        print(f"watcher, unchanged {describe(unchanged)}  {', '.join(each['outcome'] for _, each in runs)}", flush=True)
        if arguments.linkchecker:
            # It keeps nothing between runs, so its second run is its first.
            peer = run_linkchecker(arguments.linkchecker, folder)
            print(f"LinkChecker        {describe(peer)}")
            for name, ours in (("first", first), ("unchanged", unchanged)):
                wall, cpu = peer.seconds / ours.seconds, peer.cpu_seconds / ours.cpu_seconds
                print(f"{name}: {wall:.1f}x as fast, {cpu:.1f}x in CPU time")


if __name__ == "__main__":
    main()
