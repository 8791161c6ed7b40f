"""changedetection.io's filters and browser steps, as watcher's."""

import re
from typing import Any

from watcher.config.importers import loose
from watcher.config.importers.drafts import Draft
from watcher.config.importers.expressions import Selector, jq_paths, literal, whole_line, within_lines
from watcher.config.keys import Invalid

_TRIGGERS = ("trigger_text", "text_should_not_be_present")
_KEEPING = ("extract_lines_containing", "extract_text")
RULE_KEYS = ("include_filters", "css_filter", "subtractive_selectors", "ignore_text", *_KEEPING, *_TRIGGERS)
_SLASHED = re.compile(r"/(.*)/([a-z]*)", re.IGNORECASE)


def translate_rules(holders: list[dict[str, Any]], draft: Draft) -> None:
    """The rules of a watch, its tags and the settings add up."""

    def rules(*keys: str) -> list[str]:
        return [rule.strip() for holder in holders for key in keys for rule in loose.texts(holder.get(key))]

    with draft.translating("include_filters"):
        draft.add("select", *(each for rule in rules("include_filters", "css_filter") for each in _selectors(rule)))
    with draft.translating("subtractive_selectors"):
        draft.add("remove", *(each for rule in rules("subtractive_selectors") for each in _selectors(rule)))
    with draft.translating("ignore_text"):
        for rule in rules("ignore_text"):
            with draft.translating("ignore_text"):
                draft.add("ignore", whole_line(_pattern(rule)))
    with draft.translating("extract_text"):
        if lines := rules("extract_lines_containing"):
            draft.add("keep_lines", *(f"(?i){literal(rule)}" for rule in lines))
        elif matches := rules("extract_text"):
            draft.add("keep_lines", *map(_pattern, matches))
        if rules("extract_text"):
            raise Invalid("whole lines are kept, not the matches alone.")
    for key in _TRIGGERS:
        with draft.translating(key):
            if triggers := rules(key):
                draft.add("alert_on", *map(_pattern, triggers))
                draft.omit(key, "as `alert_on`, it announces only the changes in which that text comes or goes.")
    if (draft.keys.get("keep_lines") or draft.keys.get("alert_on")) and not draft.keys.get("select"):
        # The old rule saw menus and footers too.
        draft.keys.setdefault("content", "page")
    draft.keys["sort"] = bool(holders[0].get("sort_text_alphabetically"))


def _selectors(rule: str) -> list[str]:
    prefix, _, rest = rule.partition(":")
    if prefix in ("jq", "jqraw"):
        return jq_paths(rest)
    if prefix == "json":
        rest = rest.strip()
        return [rest if rest.startswith("$") else f"${rest}" if rest.startswith(("[", ".")) else f"$.{rest}"]
    return [Selector.xpath(rest).expression if prefix in ("xpath", "xpath1") else rule]


def _pattern(rule: str) -> str:
    """From words in any case, or from /regex/flags."""
    if not (slashed := _SLASHED.fullmatch(rule)):
        return f"(?i){literal(rule)}"
    pattern = f"(?{slashed[2] or 'i'}){slashed[1]}"
    return within_lines(pattern) if "s" in slashed[2] else pattern


def translate_steps(raw: object, draft: Draft) -> None:
    steps: list[dict[str, str]] = []
    for step in map(loose.table, loose.items(raw)):
        operation, selector, value = (loose.text(step.get(key)) for key in ("operation", "selector", "optional_value"))
        # The first step opens the page, which watcher does by itself.
        if operation in ("", "Choose one") or (operation == "Goto site" and not steps):
            continue
        translations = {
            "Goto site": {"goto": draft.keys["url"]},
            "Goto URL": {"goto": value},
            "Click element": {"click": selector},
            "Check checkbox": {"click": selector},
            "Uncheck checkbox": {"click": selector},
            "Click element containing text": {"click": f"text={value}"},
            "Enter text in field": {"fill": selector, "value": value},
            "Select by label": {"select": selector, "value": value},
            "<select> by option text": {"select": selector, "value": value},
            "Press Enter": {"press": "Enter"},
            "Scroll down": {"scroll": "bottom"},
            "Wait for text": {"wait_for": f"text={value}"},
            "Wait for text in element": {"wait_for": f"{selector} >> text={value}"},
        }
        if operation in translations:
            steps.append(translations[operation])
            if operation.endswith("checkbox"):
                draft.omit(f"browser step {operation!r}", "it is now a click, whatever state the box is in.")
        elif operation == "Remove elements":
            draft.add("remove", selector)
        elif operation == "Wait for seconds":
            draft.omit(f"browser step {operation!r}", "watcher waits until the page has settled.")
        else:
            draft.hold(f"browser step {operation!r}", "watcher has no such step.")
    draft.keys["steps"] = steps
