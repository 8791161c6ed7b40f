"""Repeats each false alarm of labelled histories, and tries the rule that `watcher preview` then offers."""

import json
from itertools import pairwise

from benchmarks.corpus import Host, in_part, parse_arguments, run_watcher, share, watches_from, write_watches


def steps_of(path):
    """Each is its label and its two files."""
    captures = [each for each in json.loads(path.read_text())["captures"] if each.get("label") != "blocked"]
    return [(new["label"], path.parent / old["file"], path.parent / new["file"]) for old, new in pairwise(captures)]


def alerting(archive, hosts, pairs, rules=None, turns=2):
    """Serves each watch's two files in turn, and gives the names of those whose last run alerts."""
    archive.mkdir()
    write_watches(archive, {name: hosts[name].url for name in pairs}, rules)
    for turn in range(turns):
        for name, files in pairs.items():
            hosts[name].file = files[turn % 2]
        outcomes = run_watcher(archive)
    return {name for name, outcome in outcomes.items() if outcome == "changed"}


def main():
    arguments = parse_arguments(__doc__)
    urls = {path: json.loads(path.read_text())["url"] for path in sorted(arguments.corpus.glob("*/series.json"))}
    steps = {path: steps_of(path) for path, url in urls.items() if in_part(url, arguments.part)}
    series = {f"{path.parent.name}-{at}": path for path in steps for at in range(len(steps[path]))}
    labelled = {f"{path.parent.name}-{at}": step for path in steps for at, step in enumerate(steps[path])}
    noise = {name: files for name, (label, *files) in labelled.items() if label == "noise"}
    hosts = {name: Host(number, urls[series[name]]) for number, name in enumerate(noise)}
    repeated = alerting(arguments.archive / "noise", hosts, noise, turns=3)
    previews = watches_from(arguments.archive / "noise", "preview", *repeated)
    rules = {each["watch_id"]: each["suggestion"]["rule"] for each in previews if each["suggestion"]}

    # Each rule meets each real change of its own page.
    trials = {f"{name}-{at}": (name, step) for name in rules for at, step in enumerate(steps[series[name]])}
    changes = {trial: files for trial, (_, (label, *files)) in trials.items() if label == "changed"}
    hosts = {trial: Host(len(noise) + at, urls[series[trials[trial][0]]]) for at, trial in enumerate(changes)}
    seen = alerting(arguments.archive / "changes", hosts, changes)
    still = alerting(arguments.archive / "rules", hosts, changes, {each: rules[trials[each][0]] for each in changes})
    print("false alarms that get a rule:      ", share(len(rules), len(repeated)))
    print("real changes that those rules hide:", share(len(seen - still), len(seen)))


if __name__ == "__main__":
    main()
