"""watcher and its peers, each set up to watch the same URLs and timed as a whole process."""

import json
import os
import re
import subprocess
import sys
import time
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    # Of the largest process.
    megabytes: float
    output: str


def timed(command, **environment):
    # A child of this large process would be charged for its memory, so a small one starts and measures the command.
    measure = (
        "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print('', used.ru_utime + used.ru_stime, used.ru_maxrss); sys.exit(status)"
    )
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WATCHER_")}
    start = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-S", "-c", measure, *map(str, command)],
        env=inherited | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = time.monotonic() - start
    if done.returncode:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    output, cpu, kilobytes = (
        done.stdout.rsplit(maxsplit=2) if len(done.stdout.split()) > 2 else ("", *done.stdout.split())
    )
    return Timing(seconds, float(cpu), int(kilobytes) / 1000, output)


class Watcher:
    def __init__(self, folder, urls, smtp_url):
        self.folder, self.smtp_url = folder, smtp_url
        self.urls = {f"{url.split('/')[2].partition(':')[0]}/{url.rpartition('/')[2]}": url for url in urls}
        folder.mkdir(parents=True, exist_ok=True)
        tables = (f'[[watch]]\nurl = "{url}"\nid = "{name}"\n' for name, url in self.urls.items())
        (folder / "watches.toml").write_text('[defaults]\nnotify = "reader@example.org"\n' + "".join(tables))

    def command(self, *arguments):
        return timed([sys.executable, "-m", "watcher", "-C", self.folder, *arguments], WATCHER_SMTP_URL=self.smtp_url)

    def run(self, *options):
        return self.command("run", "--json", *options)

    def with_outcome(self, timing, outcome):
        return {self.urls[each["id"]] for each in json.loads(timing.output)["watches"] if each["outcome"] == outcome}

    def reported(self, timing):
        return self.with_outcome(timing, "changed")


class Urlwatch:
    def __init__(self, folder, urls, peers, text_filter):
        self.folder, self.program = folder, peers / "urlwatch/bin/urlwatch"
        folder.mkdir(parents=True)
        (folder / "urls.yaml").write_text("---\n".join(f"url: {url}\nfilter: [{text_filter}]\n" for url in urls))

    def run(self):
        files = {"--urls": "urls.yaml", "--config": "config.yaml", "--cache": "cache.db", "--hooks": "hooks.py"}
        return timed(
            [self.program, *(f"{option}={self.folder / name}" for option, name in files.items())], HOME=str(self.folder)
        )

    def reported(self, timing):
        return set(re.findall(r"CHANGED: .*(http://[\d.:/]+)", timing.output))


class Webchanges(Urlwatch):
    def __init__(self, folder, urls, peers):
        self.folder, self.program = folder, peers / "webchanges/bin/webchanges"
        folder.mkdir(parents=True)
        (folder / "jobs.yaml").write_text("---\n".join(f"url: {url}\nfilters: [html2text]\n" for url in urls))

    def run(self):
        files = {"--jobs": "jobs.yaml", "--config": "config.yaml", "--database": "snapshots.db"}
        options = (f"{option}={self.folder / name}" for option, name in files.items())
        return timed([self.program, *options, "--max-workers=64"], HOME=str(self.folder))


class Changedetection:
    def __init__(self, folder, urls, peers):
        self.folder, self.program = folder, peers / "changedetection.io/bin/changedetection.io"
        self._work = [argument for url in urls for argument in ("-u", url)]
        self._versions = {}
        folder.mkdir(parents=True)

    def run(self):
        self._versions = self._count_versions()
        work, self._work = self._work, ["-r", "all"]
        settings = {"FETCH_WORKERS": "32", "ALLOW_IANA_RESTRICTED_ADDRESSES": "true", "DISABLE_VERSION_CHECK": "true"}
        return timed([self.program, "-d", self.folder, "-h", "127.0.0.1", "-l", "ERROR", "-b", *work], **settings)

    def reported(self, timing):
        return {url for url, count in self._count_versions().items() if count > self._versions.get(url, count)}

    def _count_versions(self):
        histories = self.folder.glob("*/history.txt")
        return {
            json.loads(path.with_name("watch.json").read_text())["url"]: path.read_text().count("\n")
            for path in histories
        }
