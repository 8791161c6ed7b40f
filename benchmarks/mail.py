"""What delivery costs: `python -m benchmarks.mail [SUBSCRIBERS]`. It needs Dovecot, as the tests do."""

import random
import resource
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support import daemons
from tests.support.archive import Archive
from tests.support.command import clean_environment
from tests.support.smtp import MailServer
from tests.support.web import Web, page

WATCHES, GROUPS = 30, 20


def text(watch: int, version: int) -> str:
    """Of 200 sentences, every twentieth differs between versions."""
    lines = (
        f"Clause {line} of page {watch} allows {version if line % 20 == 0 else 1} requests a day."
        for line in range(200)
    )
    return page(*lines, title=f"Terms {watch}")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Web()) as web, daemons.dovecot() as dovecot:
        smtp, archive, chance = MailServer(), Archive(Path(folder)), random.Random(1)
        environment = clean_environment() | {"WATCHER_SMTP_URL": smtp.url, "WATCHER_KEY": "a key for the benchmark"}

        def watcher(*arguments: str, label: str = "") -> None:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [sys.executable, "-m", "watcher", "-C", folder, "-q", *arguments]
            subprocess.run(command, env=environment, check=True)
            seconds, mails = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, len(smtp.take())
            if label:
                print(f"{label:<42}{seconds:6.2f} CPU s{mails:8,} mails")

        watches = [web.watch(f"w{number}", text(number, 2)) for number in range(WATCHES)]
        archive.configure(*watches, top='sender = "watcher@example.org"')
        watcher("run")
        watcher("notify", label="notify, no mailbox, nothing owed")
        environment |= {
            "WATCHER_IMAP_URL": f"imap://watcher@127.0.0.1:{dovecot.port}",
            "WATCHER_IMAP_PASSWORD": daemons.PASSWORD,
            "SSL_CERT_FILE": str(dovecot.authority),
        }
        for group in range(GROUPS):
            addresses = (f"p{number}@example.net" for number in range(group, count, GROUPS))
            watcher("subscribers", "add", *addresses, *(each["id"] for each in chance.sample(watches, 4)))
        watcher("notify")
        watcher("notify", label=f"notify, {count:,} subscribers, nothing owed")
        for number in range(WATCHES):
            web[f"/w{number}"] = text(number, 3)
        watcher("run", "--no-notify")
        watcher("notify", label=f"notify, {count:,} subscribers, 4 diffs each")
        smtp.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
