"""Times runs over many linked files, browser watches and commands, all on loopback."""

import argparse
import ctypes
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.support.web import Reply, Web, page
from watcher.config.edit import with_watches

LATENCY = 0.1
PR_SET_CHILD_SUBREAPER = 36


def late(reply):
    def answer(request):
        time.sleep(LATENCY)
        return reply

    return answer


def linked_files(count, size, **keys):
    web, chance = Web(), random.Random(1)
    web["/"] = late(page(*(f"<p><a href={number}.zip>Part {number}</a></p>" for number in range(count))))
    for number in range(count):
        body = b"PK\3\4\0" + b"".join(chance.randbytes(size // 10) for _ in range(10))
        web[f"/{number}.zip"] = late(Reply(body, content_type="application/zip", etag='"1"'))
    return [{"url": web.url("/"), "download": "*.zip"} | keys]


def rendered_pages(count):
    """Each on a host of its own: a shell, a script, and a request for 200 rows of data."""
    script = "fetch('/rows').then(r => r.json()).then(rows => root.innerHTML = rows.map(row => `<p>${row}`).join(''))"
    rows = json.dumps([f"Item {number} costs {number % 17} euros." for number in range(200)])
    servers = [Web(f"127.3.0.{number + 1}") for number in range(count)]
    for web in servers:
        web["/"] = late("<!doctype html><div id=root></div><script src=/app.js></script>")
        web["/app.js"] = late(Reply(script, content_type="text/javascript"))
        web["/rows"] = late(Reply(rows, content_type="application/json"))
    return [{"url": web.url("/"), "browser": True} for web in servers]


CASES = {
    "files": lambda: linked_files(200, 500_000),
    "files-no-delay": lambda: linked_files(200, 500_000, delay="0s"),
    "large-file": lambda: linked_files(1, 500_000_000),
    "one-browser": lambda: rendered_pages(1),
    "browser": lambda: rendered_pages(50),
    "commands": lambda: [{"id": f"c{number}", "command": f"seq {number + 10}"} for number in range(200)],
}


def reap_orphans():
    """So that the time of Chromium's helpers, which outlive their parent by a moment, is counted."""
    with suppress(ChildProcessError):
        while True:
            os.wait()


def timed_run(folder):
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    command = [sys.executable, "-m", "watcher", "-C", folder, "run", "--json"]
    watches = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["watches"]
    seconds = time.monotonic() - start
    reap_orphans()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    outcomes = Counter(watch.get("cause") or watch.get("warnings", [watch["outcome"]])[0] for watch in watches)
    return f"{seconds:6.1f} s, {cpu:6.1f} s of CPU, {dict(outcomes)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; by default all")
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for name in parser.parse_args().cases or CASES:
        with tempfile.TemporaryDirectory(prefix="watcher-benchmark-") as folder:
            Path(folder, "watches.toml").write_text(with_watches("", CASES[name]()))
            for run in ("first", "steady"):
                print(f"{name:16}{run:8}{timed_run(folder)}", flush=True)


if __name__ == "__main__":
    main()
