"""How a steady run grows with the number of watches and with the length of the history, and what history weighs."""

import argparse
import random
import shutil
import statistics
import subprocess
import time
from datetime import timedelta
from pathlib import Path

from msgspec.structs import replace

from benchmarks.farm import Farm
from benchmarks.monitors import Watcher
from benchmarks.speed import describe, workbench
from watcher.archive.commits import Step, record
from watcher.archive.layout import ABOUT, CONTENT, decode_about, encode_about
from watcher.archive.repository import Repository
from watcher.clock import now


def git(folder, *arguments):
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def steady(farm, run, label, rounds=3):
    timings = []
    for _ in range(rounds):
        farm.next_round()
        timings.append(run())
    median = sorted(timings)[len(timings) // 2]
    print(f"{label:44}{describe(median)}", flush=True)
    return statistics.median(timing.seconds for timing in timings)


def on_a_runner(monitor, remote):
    """A scheduled job: a shallow checkout, the site restored from a cache, and a push."""
    start, cache = time.monotonic(), remote.with_name("cache")
    git(remote.parent, "clone", "--depth=1", remote.as_uri(), monitor.folder)
    cache.rename(monitor.folder / "site")
    timing = monitor.run("--push")._replace(seconds=time.monotonic() - start)
    (monitor.folder / "site").rename(cache)
    shutil.rmtree(monitor.folder)
    return timing


def both_ways(farm, monitor, label):
    """The time of a steady run in a lasting clone, and on a runner."""
    in_place = steady(farm, monitor.run, f"{label}, in place")
    home, scratch = monitor.folder, monitor.folder.with_name("runner")
    scratch.mkdir()
    git(scratch, "clone", "--bare", home, "remote.git")
    git(scratch / "remote.git", "repack", "-adb")
    shutil.copytree(home / "site", scratch / "cache", copy_function=shutil.copy2)
    monitor.folder = scratch / "checkout"
    runner = steady(farm, lambda: on_a_runner(monitor, scratch / "remote.git"), f"{label}, on a runner")
    monitor.folder = home
    shutil.rmtree(scratch)
    monitor.run()
    return in_place, runner


def add_history(monitor, count):
    """Made-up one-sentence changes, 50 to a run. Each watch's last one restores its text."""
    repository, chance = Repository(monitor.folder), random.Random(1)
    files = {name: found for name, found in repository.watch_files(repository.tip(), monitor.urls).items() if found}
    blobs, steps, start = repository.blobs, [], now()
    for number, name in enumerate(chance.choices(list(files), k=count - len(files))):
        text = blobs.read(files[name][CONTENT]) + b"\nNotice number %d applies from today.\n" % number
        about = replace(decode_about(blobs.read(files[name][ABOUT])), fetched=start - timedelta(seconds=number))
        steps.append(
            Step(
                name,
                "changed",
                f"notice {number}",
                {CONTENT: blobs.write(text), ABOUT: blobs.write(encode_about(about))},
            )
        )
    steps += [Step(name, "changed", "notice withdrawn", found) for name, found in files.items()]
    for first in range(0, count, 2500):
        record(repository, repository.tip(), steps[first : first + 2500], start - timedelta(days=(count - first) / 150))
    git(monitor.folder, "gc", "--quiet", "--prune=now")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the unpacked pages corpus")
    parser.add_argument("--changes", type=int, default=50_000, help="0 leaves the history part out")
    parser.add_argument("--watches", type=int, default=10_000, help="0 leaves the large archive out")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and keep it")
    arguments = parser.parse_args()
    with workbench(arguments.keep) as (folder, smtp_url):
        farm = Farm(arguments.corpus, 1000)
        monitor = Watcher(folder / "small", farm.urls, smtp_url)
        first = monitor.run()
        print(f"{'1,000 watches, first run':44}{describe(first)}", flush=True)
        git(monitor.folder, "add", "watches.toml")
        git(monitor.folder, "commit", "--message=Watch")
        young = both_ways(farm, monitor, "1,000 watches")
        if arguments.changes:
            add_history(monitor, arguments.changes)
            print(f"{'building that history':44}{describe(monitor.run())}")
            print(f"site: {megabytes(monitor.folder / 'site'):.0f} MB", flush=True)
            old = both_ways(farm, monitor, f"with {arguments.changes:,} changes")
            print(f"history costs {old[0] / young[0]:.2f}x in place, {old[1] / young[1]:.2f}x on a runner")
        if arguments.watches:
            farm = Farm(arguments.corpus, arguments.watches)
            monitor = Watcher(folder / "large", farm.urls, smtp_url)
            large_first = monitor.run()
            print(f"{f'{arguments.watches:,} watches, first run':44}{describe(large_first)}", flush=True)
            large = steady(farm, monitor.run, f"{arguments.watches:,} watches, in place")
            print(f"they take {large_first.seconds / first.seconds:.1f}x first, {large / young[0]:.1f}x steady")


if __name__ == "__main__":
    main()
