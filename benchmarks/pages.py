"""Takes a first snapshot of labelled pages through `watcher run`, and counts content lost and chrome kept."""

import json
import resource
from collections import Counter

import turbohtml

from benchmarks.corpus import Host, content, in_part, letters, parse_arguments, run_watcher, share, write_watches

# Each page of a batch has a server of its own, and a batch stays under the limit on open files.
BATCH = min(250, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 4)


def errors_of(labels, html, snapshot):
    """Each snippet that counts, as its measure, its text and whether the snapshot gets it wrong."""
    page = letters(turbohtml.parse(html, detect_encoding=True).remove("script, style").text)
    main_content = letters(labels["main_content"] or "")
    for snippet in labels["with"]:
        if (text := letters(snippet)) and text in page:
            yield "blind", snippet, text not in snapshot
    for snippet in labels["without"]:
        if (text := letters(snippet)) and text in page and text not in main_content:
            yield "leak", snippet, text in snapshot


def labelled_pages(arguments):
    pages = {path.stem: json.loads(path.read_text()) for path in sorted(arguments.corpus.glob("*.json"))}
    return {name: labels for name, labels in pages.items() if in_part(labels["url"], arguments.part)}


def served_in_batches(arguments, pages):
    """The hosts of each batch by name, while the archive watches just those."""
    names = list(pages)
    servers = [Host(number, "") for number in range(min(BATCH, len(names)))]
    for start in range(0, len(names), BATCH):
        hosts = dict(zip(names[start : start + BATCH], servers, strict=False))
        for name, host in hosts.items():
            host.file = arguments.corpus / f"{name}.html"
        write_watches(arguments.archive, {name: host.local(pages[name]["url"]) for name, host in hosts.items()})
        yield hosts


def main():
    arguments = parse_arguments(__doc__)
    pages = labelled_pages(arguments)
    total, wrong, failed = Counter(), Counter(), 0
    for hosts in served_in_batches(arguments, pages):
        failed += list(run_watcher(arguments.archive).values()).count("failed")
        for name, host in hosts.items():
            snapshot = content(arguments.archive, name)
            for measure, snippet, is_wrong in errors_of(pages[name], host.file.read_bytes(), snapshot):
                total[measure] += 1
                wrong[measure] += is_wrong
                if is_wrong and arguments.errors:
                    print(f"{name}: {measure}: {snippet[:100]!r}")
    print(f"{len(pages)} pages ({arguments.part}), {failed} not read, archive in {arguments.archive}")
    print("blind:", share(wrong["blind"], total["blind"]))
    print("leak: ", share(wrong["leak"], total["leak"]))


if __name__ == "__main__":
    main()
