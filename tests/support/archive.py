"""A folder with a `watches.toml`, as a test sees it."""

import email
import email.policy
import json
import subprocess
import textwrap

from tests.support.command import Command, clean_environment
from watcher.config.edit import toml_value


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.org", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.rstrip("\n")


def parse_mail(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def text_part(message):
    return message.get_body(("plain",)).get_content().replace("\r\n", "\n")


def html_part(message):
    return message.get_body(("html",)).get_content()


class Archive:
    def __init__(self, root):
        root.mkdir(exist_ok=True)
        self.root = root
        self.env = {}
        self.hosts = {}

    def configure(self, *watches, top=""):
        """Write `watches.toml`. Each watch is a dict of keys; there is no politeness delay unless it sets one."""
        tables = ({"delay": "0s"} | watch for watch in watches)
        texts = ("[[watch]]\n" + "".join(f"{k} = {toml_value(v)}\n" for k, v in table.items()) for table in tables)
        self.write("\n".join([textwrap.dedent(top), *texts]))

    def write(self, text):
        (self.root / "watches.toml").write_text(textwrap.dedent(text))

    def start(self, *arguments, env=None, patch=None):
        return Command(arguments, self.root, self.env | (env or {}), self.hosts, patch)

    def watcher(self, *arguments, status=0, **options):
        done = self.start(*arguments, **options).wait()
        assert status is None or done.status == status, f"exit {done.status}\n{done.out}\n{done.err}"
        return done

    def run(self, *arguments, at=None, **options):
        """`watcher run`, at a set time if `at` is given. Returns the outcomes by id."""
        options["env"] = options.get("env", {}) | ({"WATCHER_NOW": at} if at else {})
        self.last = self.watcher("run", "--json", *arguments, **options)
        return self.last.outcomes

    def cause(self, watch_id):
        """Why a watch failed in the last `run`."""
        return next(watch["cause"] for watch in self.last.json["watches"] if watch["id"] == watch_id)

    def git(self, *arguments):
        return git(self.root, *arguments)

    def subjects(self, revision="HEAD"):
        return self.git("log", "--format=%s", revision).splitlines()

    def content(self, watch_id):
        return (self.root / "snapshots" / watch_id / "content.md").read_text()

    def about(self, watch_id):
        return json.loads((self.root / "snapshots" / watch_id / "about.json").read_text())

    def take_outbox(self):
        """The messages in the local outbox, which is then emptied."""
        paths = sorted(self.root.glob("outbox/*.eml"))
        messages = [parse_mail(path.read_bytes()) for path in paths]
        for path in paths:
            path.unlink()
        return messages

    def published(self):
        """Everything on the site, as one text."""
        paths = (path for path in (self.root / "site").rglob("*") if path.is_file())
        return "\n".join(f"{path.relative_to(self.root)}\n{path.read_text(errors='replace')}" for path in paths)

    def publish_to(self, bare):
        """Commit the config, and push it to a new bare repository that becomes `origin`."""
        git(bare.parent, "init", "--quiet", "--bare", "--initial-branch=main", bare)
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("add", "watches.toml")
        self.git("commit", "--quiet", "--message=Watch some pages")
        self.git("remote", "add", "origin", bare.as_uri())
        self.git("push", "--quiet", "--set-upstream", "origin", "main")

    def clone(self, root, *options):
        """Another clone of `origin`, with the same environment."""
        self.git("clone", "--quiet", *options, self.git("remote", "get-url", "origin"), root)
        clone = Archive(root)
        clone.env, clone.hosts = dict(self.env), dict(self.hosts)
        return clone
