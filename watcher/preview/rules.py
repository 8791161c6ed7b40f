"""Finds the rules that hide what keeps differing between readings, and little that does not."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec.structs import replace

from watcher.compare.diff import Diff
from watcher.compare.verdict import TARGET, lines_of_one_only
from watcher.compare.words import plain_text
from watcher.config.edit import toml_value
from watcher.config.model import Watch
from watcher.extract.selectors import language_of
from watcher.preview import patterns
from watcher.preview.boxes import Boxes
from watcher.preview.steps import Step, Version

_MEMBER = re.compile(r' +"([\w-]+)": [^{\[]')
_HASH = re.compile(r"[\da-f]{16}")
_MOST_RULES, _MOST_LINES, _LONGEST_LINE = 4, 100, 1000
# A rule may hide this share of the text, or this many characters if that is more.
_SMALL_SHARE, _SMALL_TEXT = 0.2, 400


class Rule(NamedTuple):
    key: Literal["remove", "ignore"]
    value: str

    @property
    def names_a_box(self) -> bool:
        return self.key == "remove" and language_of(self.value) != "JSONPath"


class _Edit(NamedTuple):
    old: str
    new: str
    # Both as a reader sees them.
    shown: tuple[str, str]


class _Side:
    """One version of a step, with the lines that only it has."""

    def __init__(self, version: Version, differing: list[str]) -> None:
        self.version, self.differing = version, set(filter(None, differing))

    @cached_property
    def boxes(self) -> Boxes:
        # The source of a page that holds a secret is empty.
        return Boxes(self.version.reading.source if self.version.reader.kind == "html" else b"")

    @cached_property
    def shown(self) -> dict[str, str]:
        """Each line as a reader sees it."""
        return {line: plain_text(line) for line in self.version.text.split("\n")}

    def hidden_by(self, rule: Rule, lines: Iterable[str]) -> set[str]:
        if rule.key == "ignore":
            search = re.compile(rule.value).search
            return {line for line in lines if search(line) or search(self.shown[line])}
        if rule.names_a_box:
            return {line for line in lines if self.boxes.holds(rule.value, line)}
        return {line for line in lines if rule in _for_a_member(line, anywhere=".." in rule.value)}


def rules_for(steps: Sequence[Step], *, times: int, differing: Callable[[Step], Sequence[list[str]]]) -> list[Rule]:
    """Each hides lines that differ in so many steps, and that the ones before it do not. The most frequent is first."""
    pairs = [tuple(map(_Side, step, lines)) for step in steps if sum(map(len, lines := differing(step))) <= _MOST_LINES]
    candidates = dict.fromkeys(rule for old, new in reversed(pairs) for rule in _candidates(old, new))
    hidden = {rule: _differences_hidden(rule, pairs) for rule in candidates}
    steady = {
        rule: count
        for rule, lines in hidden.items()
        if _steps_of(lines) >= times and (count := _steady_lines_hidden(rule, pairs[max(lines)[0]][1])) is not None
    }

    def worth(rule: Rule) -> float:
        """How many lines that differ it hides, times their share of all that it hides."""
        count = len(hidden[rule])
        return count * count / (count + 2 * steady[rule] * _steps_of(hidden[rule]))

    chosen: list[Rule] = []
    while len(chosen) < _MOST_RULES and (left := [rule for rule in steady if _steps_of(hidden[rule]) >= times]):
        chosen.append(best := max(left, key=worth))
        hidden = {rule: lines - hidden[best] for rule, lines in hidden.items()}
    return chosen


def every_line(step: Step) -> Sequence[list[str]]:
    return lines_of_one_only(step.old.text, step.new.text)


def with_rules(watch: Watch, rules: Sequence[Rule]) -> Watch:
    remove, ignore = (tuple(rule.value for rule in rules if rule.key == key) for key in ("remove", "ignore"))
    return replace(watch, remove=watch.remove + remove, ignore=watch.ignore + ignore)


def as_toml(watch: Watch, rules: Sequence[Rule]) -> str:
    """Lines that take the place of the watch's own."""
    edited = with_rules(watch, rules)
    return "\n".join(f"{key} = {toml_value(getattr(edited, key))}" for key in dict.fromkeys(key for key, _ in rules))


def _candidates(old: _Side, new: _Side) -> Iterator[Rule]:
    """Of two that hide the same, the earlier is less likely to hide news some day."""
    if new.version.reader.kind in ("file", "pdf") and any(map(_HASH.search, new.differing)):
        return  # The hash is all that tells of a change.
    edits = [edit for edit in _edits(old.version.text, new.version.text) if edit.new in new.differing]
    if new.version.reader.kind == "json" and new.version.reader.watch.content != "source":
        lines = sorted(new.differing)
        # What `select` picks may lie at any depth.
        depths = [True] if new.version.reader.watch.select else [False, True]
        yield from (rule for anywhere in depths for line in lines for rule in _for_a_member(line, anywhere))
    figures = [Rule("ignore", pattern) for edit in edits for pattern in patterns.for_figures(*edit.shown)]
    yield from (rule for rule in figures if not rule.value.startswith("^"))
    for edit in edits:
        for was, now in zip(TARGET.findall(edit.old), TARGET.findall(edit.new), strict=False):
            yield from (Rule("ignore", pattern) for pattern in patterns.for_a_target(was[2:-1], now[2:-1]))
    for side in (new, old):
        yield from (Rule("remove", selector) for line in sorted(side.differing) for selector in side.boxes.around(line))
    yield from figures
    yield from (Rule("ignore", pattern) for edit in edits for pattern in patterns.for_words(*edit.shown))


def _edits(old: str, new: str) -> Iterator[_Edit]:
    """A line that takes another's place may share no more than its label with it."""
    rows = Diff(old, new).rows
    for before, row in zip([None, *rows], rows, strict=False):
        was = before.old if before and (before.op, row.op) == ("removed", "added") else row.old
        if was and row.new and was != row.new and len(was + row.new) < _LONGEST_LINE:
            shown = (was, row.new) if row.kind == "code" else (plain_text(was), plain_text(row.new))
            yield _Edit(was, row.new, shown)


def _for_a_member(line: str, anywhere: bool) -> list[Rule]:
    member = _MEMBER.match(line)
    if not member or not (anywhere or line.startswith('  "')):
        return []
    name = f".{member[1]}" if member[1].isidentifier() else f"{'.' * anywhere}['{member[1]}']"
    return [Rule("remove", f"${'.' * anywhere}{name}")]


def _differences_hidden(rule: Rule, pairs: Sequence[tuple[_Side, ...]]) -> set[tuple[int, str]]:
    """Each with the number of its step."""
    return {
        (at, line)
        for at, (old, new) in enumerate(pairs)
        if not rule.names_a_box or old.boxes.selected(rule.value) != new.boxes.selected(rule.value)
        for side in (old, new)
        for line in side.hidden_by(rule, side.differing)
    }


def _steps_of(lines: set[tuple[int, str]]) -> int:
    return len({at for at, _ in lines})


def _steady_lines_hidden(rule: Rule, side: _Side) -> int | None:
    """`None` if it hides so much that it is the content."""
    hidden = side.hidden_by(rule, side.shown)
    size, whole = sum(len(side.shown[line]) for line in hidden), sum(map(len, side.shown.values()))
    leaves_a_text = any(shown and line[0] not in "#`" for line, shown in side.shown.items() if line not in hidden)
    return len(hidden - side.differing) if leaves_a_text and size <= max(whole * _SMALL_SHARE, _SMALL_TEXT) else None
