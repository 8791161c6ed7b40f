"""Replays labelled page histories through `watcher run`, and counts missed changes and false alarms."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

from benchmarks.corpus import Host, content, in_part, letters, parse_arguments, run_watcher, share, write_watches


def is_missed(capture, outcome, before, after):
    if outcome != "changed" or capture.get("evidence_spans_blocks"):
        return outcome != "changed"
    return (
        letters(capture.get("evidence", "")) not in after or letters(capture.get("evidence_removed", "")) not in before
    )


def main():
    arguments = parse_arguments(__doc__)
    archive = arguments.archive
    series = {path.parent.name: json.loads(path.read_text()) for path in sorted(arguments.corpus.glob("*/series.json"))}
    series = {name: each for name, each in series.items() if in_part(each["url"], arguments.part)}
    hosts = {name: Host(number, each["url"]) for number, (name, each) in enumerate(series.items())}
    write_watches(archive, {name: host.url for name, host in hosts.items()})
    steps = max(len(each["captures"]) for each in series.values())
    total, wrong = Counter(), Counter()
    for step in range(steps):
        captures = {name: each["captures"][step] for name, each in series.items() if step < len(each["captures"])}
        for name, capture in captures.items():
            hosts[name].file = arguments.corpus / name / capture["file"]
        before = {name: content(archive, name) for name in captures}
        now = datetime.now(UTC) - timedelta(days=4 * (steps - 1 - step))
        outcomes = run_watcher(archive, *captures, now=now.isoformat())
        for name, capture in captures.items():
            label, outcome = capture.get("label"), outcomes[name]
            if label == "changed":
                error = is_missed(capture, outcome, before[name], content(archive, name))
            else:
                error = label in ("noise", "blocked") and outcome == "changed"
            total[label] += 1
            wrong[label] += error
            if error and arguments.errors:
                print(f"{name}/{capture['file']}: {label}, but {outcome}: {capture['why']}")
    print(f"{len(series)} series ({arguments.part}), archive in {archive}")
    print("missed changes:          ", share(wrong["changed"], total["changed"]))
    print("false alarms on noise:   ", share(wrong["noise"], total["noise"]))
    print("false alarms on blocked: ", share(wrong["blocked"], total["blocked"]))


if __name__ == "__main__":
    main()
