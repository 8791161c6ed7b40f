"""Previews labelled pages, and counts the content and the leaked chrome in lines that are taken for furniture."""

from collections import Counter

from benchmarks.corpus import letters, parse_arguments, share, watches_from
from benchmarks.pages import errors_of, labelled_pages, served_in_batches


def main():
    arguments = parse_arguments(__doc__)
    pages = labelled_pages(arguments)
    kept, silent = Counter(), Counter()
    for hosts in served_in_batches(arguments, pages):
        for preview in watches_from(arguments.archive, "preview"):
            name, furniture = preview["watch_id"], letters(" ".join(preview["furniture"]))
            snippets = errors_of(pages[name], hosts[name].file.read_bytes(), letters(preview["text"]))
            for measure, snippet, is_wrong in snippets:
                # Content that is kept, or chrome that leaks.
                if is_wrong == (measure == "leak"):
                    kept[measure] += 1
                    silent[measure] += (is_silent := letters(snippet) in furniture)
                    if is_silent and measure == "blind" and arguments.errors:
                        print(f"{name}: {snippet[:100]!r}")
    print("content taken for furniture:      ", share(silent["blind"], kept["blind"]))
    print("leaked chrome taken for furniture:", share(silent["leak"], kept["leak"]))


if __name__ == "__main__":
    main()
