"""From what was found to the new text of `watches.toml`, and an account of it. Nothing is written here."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from watcher.config.edit import toml_value, with_watches
from watcher.config.importers.credentials import without_credentials
from watcher.config.importers.drafts import Draft, Found, Omission
from watcher.config.importers.matching import already_watched, outline, without_repeats
from watcher.config.importers.names import Names, Variable
from watcher.config.importers.tidy import in_order, tidy
from watcher.config.load import MAX_BYTES, ConfigError, parse
from watcher.config.model import FILE_NAME, Config, Watch
from watcher.errors import UsageError


@dataclass
class Plan:
    text: str
    added: dict[str, Draft] = field(default_factory=dict)
    present: list[str] = field(default_factory=list)
    skipped: list[Draft] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # The ids of the watches that each applies to; none for a setting of the whole tool.
    omissions: dict[Omission, list[str]] = field(default_factory=dict)


def plan_import(text: str, found: Found, tags: Sequence[str], notify: Sequence[str]) -> Plan:
    config = parse(text)
    for draft in found.drafts:
        if not draft.problem:
            tidy(draft)
    drafts = without_repeats([draft for draft in found.drafts if not draft.problem])
    outlines = [outline(draft) for draft in drafts]
    present = already_watched(outlines, config.watches)
    new = [pair for index, pair in enumerate(zip(drafts, outlines, strict=True)) if index not in present]
    for draft, _ in new:
        draft.add("tags", *tags)
        draft.add("notify", *notify)
    while not _loads(plan := _write(text, config, new)):
        new = [(draft, each) for draft, each in new if not draft.problem]
    plan.present = [present[index] for index in sorted(present)]
    plan.skipped = [draft for draft in found.drafts if draft.problem]
    plan.omissions = {omission: [] for omission in found.omissions if plan.added}
    for watch_id, draft in plan.added.items():
        for omission in dict.fromkeys(draft.omissions):
            plan.omissions.setdefault(omission, []).append(watch_id)
    return plan


def _write(text: str, config: Config, new: list[tuple[Draft, Watch]]) -> Plan:
    if not new:
        return Plan(text)
    names = Names(config, text)
    tables = [_table(draft, each, names) for draft, each in new]
    newline = "\r\n" if "\r\n" in text else "\n"
    for name, reference in names.new_people.items():
        gap = newline * 2 if text.strip() else ""
        text = f"{text.rstrip()}{gap}[people.{name}]{newline}channels = {toml_value([reference])}"
    added = {table["id"]: draft for table, (draft, _) in zip(tables, new, strict=True)}
    return Plan(with_watches(text, tables), added, variables=names.variables)


def _table(draft: Draft, outline: Watch, names: Names) -> dict[str, Any]:
    def replace(label: str, value: str, key: str) -> str:
        what = "the cookies (a=1; b=2)" if label.lower() == "cookie" else label
        return names.reference(outline, label, value, f"{what} in the {key} of {draft.place}")

    keys = without_credentials(draft.keys, replace)
    keys["notify"] = list(dict.fromkeys([*keys["notify"], *map(names.person_for, draft.channels)]))
    return in_order(keys | {"id": names.id_for(outline), "paused": bool(draft.review or keys.get("paused"))})


def _loads(plan: Plan) -> bool:
    """The loader has the last word, on keys that clash with each other too. The drafts that it refuses are marked."""
    if not plan.added:
        return True
    if len(plan.text.encode()) > MAX_BYTES:
        raise UsageError(f"{FILE_NAME} would be larger than {MAX_BYTES // 1_000_000} MB. Split it between archives.")
    try:
        parse(plan.text)
    except ConfigError as error:
        drafts = list(plan.added.values())
        lines = enumerate(plan.text.split("\n"), 1)
        starts = [number for number, line in lines if line.rstrip() == "[[watch]]"][-len(drafts) :]
        for problem in error.problems:
            if problem.line < starts[0]:
                raise UsageError(f"{FILE_NAME} must give each person a [people.NAME] heading first.") from None
            drafts[bisect_right(starts, problem.line) - 1].problem = problem.message
        return False
    return True
