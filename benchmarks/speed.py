"""Times a first run and steady runs of watcher and its peers, side by side."""

import argparse
import resource
import socket
import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from benchmarks.farm import Farm
from benchmarks.monitors import Changedetection, Urlwatch, Watcher, Webchanges

# No target is set against these, and they take minutes.
_ONE_ROUND = ("webchanges", "changedetection.io")


@contextmanager
def workbench(keep=None):
    """A scratch folder, and the URL of a mail server."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    Controller(Sink(), hostname="127.0.0.1", port=port).start()
    with tempfile.TemporaryDirectory(prefix="watcher-benchmark-") as folder:
        yield keep or Path(folder), f"smtp://127.0.0.1:{port}"


def describe(timing):
    return f"{timing.seconds:6.1f} s, {timing.cpu_seconds:6.1f} s of CPU, {timing.megabytes:5.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the unpacked pages corpus")
    parser.add_argument("--peers", type=Path, help="a folder with one virtual environment per peer")
    parser.add_argument("--watches", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3, help="steady runs, of which the median counts")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and keep it")
    arguments = parser.parse_args()
    with workbench(arguments.keep) as (folder, smtp_url):
        farm, peers = Farm(arguments.corpus, arguments.watches), arguments.peers
        print(f"{len(farm.urls)} watches, {farm.megabytes:.0f} MB")
        monitors = {"watcher": Watcher(folder / "watcher", farm.urls, smtp_url)}
        if peers:
            monitors |= {
                "urlwatch, readable text": Urlwatch(
                    folder / "readable", farm.urls, peers, "{html2text: {method: pyhtml2text}}"
                ),
                "urlwatch, tags stripped": Urlwatch(folder / "stripped", farm.urls, peers, "html2text"),
                "webchanges": Webchanges(folder / "webchanges", farm.urls, peers),
                "changedetection.io": Changedetection(folder / "changedetection", farm.urls, peers),
            }
        first, steady = {}, {name: [] for name in monitors}
        for name, monitor in monitors.items():
            first[name] = monitor.run()
            print(f"first   {name:24}{describe(first[name])}", flush=True)
        print(f"watcher could not read {len(monitors['watcher'].with_outcome(first['watcher'], 'failed'))} pages")
        for _ in range(arguments.rounds):
            edited = farm.next_round()
            for name, monitor in monitors.items():
                if steady[name] and name in _ONE_ROUND:
                    continue
                timing = monitor.run()
                steady[name].append(timing.seconds)
                reported = monitor.reported(timing)
                errors = f"missed {len(edited - reported)} of {len(edited)}, {len(reported - edited)} extra"
                print(f"steady  {name:24}{describe(timing)}, {errors}", flush=True)
        for name in list(monitors)[1:]:
            ratios = (
                first[name].seconds / first["watcher"].seconds,
                statistics.median(steady[name]) / statistics.median(steady["watcher"]),
            )
            print(f"against {name}: {ratios[0]:.1f}x first, {ratios[1]:.1f}x steady")
        for command in ("--help", "list"):
            print(f"watcher {command}: {monitors['watcher'].command(command).seconds:.2f} s")


if __name__ == "__main__":
    main()
