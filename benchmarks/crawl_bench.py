"""What the crawl benchmarks share: a network of their own, nginx, and the tools."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.monitors import timed

DOCS = Path("/usr/share/doc/python3.11/html")
SITE, ELSEWHERE = "http://127.0.0.1:8080/", "http://127.0.0.1:8081/"
_ISOLATED = "WATCHER_BENCHMARK_ISOLATED"
_NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log {folder}/nginx.log;
events {{}}
http {{
    access_log {folder}/access.log;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    include /etc/nginx/mime.types;
    # Without this header LinkChecker waits at least 0.1 s between requests, whatever it is told.
    add_header LinkChecker on always;
    server {{ listen 127.0.0.1:8080; root {root}; }}
    server {{ listen 127.0.0.1:8081; root {folder}/elsewhere; {locations} }}
}}
"""


def isolate():
    """Start again in a network that has only loopback, since the pages link to thousands of public hosts."""
    if os.environ.get(_ISOLATED):
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        return
    as_user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment |= {_ISOLATED: "1", "PATH": f"{os.environ['PATH']}:/usr/sbin"}
    os.execvpe("unshare", ["unshare", "--net", "--mount", *as_user, sys.executable, *sys.orig_argv[1:]], environment)


@contextmanager
def workbench(keep):
    with tempfile.TemporaryDirectory(prefix="watcher-benchmark-") as scratch:
        folder = (keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)  # Run by root, LinkChecker becomes nobody.
        yield folder


def copy_of_docs(folder):
    if not DOCS.is_dir():
        sys.exit(f"{DOCS} is missing. Install Debian's python3.11-doc.")
    return Path(shutil.copytree(DOCS, folder / "site"))


@contextmanager
def nginx(folder, root, locations=""):
    (folder / "nginx.conf").write_text(_NGINX.format(folder=folder, root=root, locations=locations))
    with subprocess.Popen(["nginx", "-e", folder / "nginx.log", "-c", folder / "nginx.conf"]) as server:
        try:
            while server.poll() is None and not _is_listening():
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


def _is_listening():
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", 8080)) == 0


def configure(archive, **crawl):
    archive.mkdir(exist_ok=True)
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in crawl.items())
    watch = f'[[watch]]\nid = "site"\nurl = "{SITE}"\ndelay = "0s"\ntimeout = "5s"\nnotify = "reader@example.org"\n'
    (archive / "watches.toml").write_text(f'{watch}[watch.crawl]\nbudget = "2h"\n{table}')


def run_watcher(archive, **environment):
    """One whole run: crawl, commit, site and mail."""
    timing = timed([sys.executable, "-m", "watcher", "-C", archive, "run", "--json"], **environment)
    return timing, json.loads(timing.output)["watches"][0]


def run_linkchecker(program, folder, *options):
    """With two connections, as watcher has, and no pause between requests. Its output is CSV."""
    (folder / "linkcheckerrc").write_text("[checking]\nmaxrequestspersecond=1000000\n")
    command = [program, "-f", folder / "linkcheckerrc", "--threads=2", "--no-status", "--timeout=5", "-o", "csv"]
    # Status 1 says that it found broken links.
    return timed(["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", *command, *options, SITE], HOME=str(folder))
