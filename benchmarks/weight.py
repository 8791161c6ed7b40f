"""What first snapshots and real changes weigh in git and on the site, from an archive that `alerts` has kept."""

import argparse
import subprocess
from pathlib import Path

from benchmarks.growth import megabytes
from watcher.archive.history import History
from watcher.archive.repository import Repository


def packed_megabytes(archive, commit):
    command = ["git", "pack-objects", "--revs", "--stdout", "--quiet", "--no-reuse-delta", "--delta-base-offset"]
    return (
        len(subprocess.run(command, cwd=archive, input=commit.encode(), capture_output=True, check=True).stdout) / 1e6
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive
    changes = History(Repository(archive)).after(None)
    first = sum(change.commit == changes[0].commit for change in changes)
    later = len(changes) - first
    at_first, in_all = (packed_megabytes(archive, change.commit) for change in (changes[0], changes[-1]))
    diffs = sum(map(megabytes, archive.glob("site/watches/*/changes")))
    print(f"{first} first snapshots and {later} changes")
    print(f"git, per 1,000 first snapshots: {at_first / first * 1000:.0f} MB")
    print(f"git, per 1,000 changes:         {(in_all - at_first) / later * 1000:.1f} MB")
    print(f"site, per 1,000 watches:        {(megabytes(archive / 'site/watches') - diffs) / first * 1000:.0f} MB")
    print(f"site, per 1,000 changes:        {diffs / later * 1000:.0f} MB")


if __name__ == "__main__":
    main()
