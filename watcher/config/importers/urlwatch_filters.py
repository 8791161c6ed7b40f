"""Turns the ordered filter chain of urlwatch and webchanges into watcher's reading rules."""

import json
import re
from typing import Any

from watcher.config.importers import loose
from watcher.config.importers.drafts import Draft
from watcher.config.importers.expressions import (
    Selector,
    all_of,
    jq_paths,
    literal,
    only_match,
    whole_line,
    within_lines,
)
from watcher.config.keys import Invalid

# Watcher does the work of these by itself.
_TO_TEXT = "html2text pdf2text pypdf format-json format-xml pretty-xml".split()
_TIDYING = "strip striplines beautify absolute_links".split()
# These leave the wording of lines alone, so the filters after them still make sense without them.
_KEEP_WORDING = "grepi delete_lines_containing reverse remove-duplicate-lines remove_repeated between".split()
_MAIN_OPTION = {
    "css": "selector",
    "xpath": "path",
    "grep": "re",
    "grepi": "re",
    "keep_lines_containing": "text",
    "delete_lines_containing": "text",
    "re.sub": "pattern",
    "re.findall": "pattern",
    "jq": "query",
    "sort": "separator",
    "html2text": "method",
}
_OPTIONS_WITHOUT_EFFECT = "method namespaces indentation sort_keys side splitlines reverse".split()
_BY_ATTRIBUTE = ("element-by-id", "element-by-class", "element-by-style")


def translate_filters(chain: object, draft: Draft, is_webchanges: bool) -> None:
    steps = [_step(each) for each in (chain.split(",") if isinstance(chain, str) else loose.items(chain))]
    rules, broken_by = _Rules(draft, usual_converter="html2text" if is_webchanges else "re"), ""
    for index, (name, options) in enumerate(steps):
        if broken_by and name not in (*_TO_TEXT, *_TIDYING):
            draft.omit(f"filter {name}", f"it works on what {broken_by} gave.")
            continue
        try:
            rules.apply(name, options, becomes_text=any(later in _TO_TEXT for later, _ in steps[index + 1 :]))
        except Invalid as error:
            draft.omit(f"filter {name}", error.message)
            broken_by = "" if name in _KEEP_WORDING else name
            continue
        for option, value in options.items():
            if option not in _OPTIONS_WITHOUT_EFFECT and value is not None:
                draft.omit(f"filter {name}: {option}")
    rules.finish()


def _step(step: object) -> tuple[str, dict[str, Any]]:
    if isinstance(step, dict):
        if len(step) != 1:
            raise Invalid("each filter needs a line of its own that starts with a dash, with its options indented.")
        [(name, value)] = step.items()
    else:
        name, _, value = loose.text(step).partition(":")
    name = name.strip()
    return name, dict(value) if isinstance(value, dict) else {_MAIN_OPTION.get(name, "value"): value or None}


class _Rules:
    """The rules so far. Each method takes the options that it has translated out of `options`."""

    def __init__(self, draft: Draft, usual_converter: str) -> None:
        self.draft, self.usual_converter = draft, usual_converter
        self.selector: Selector | None = None
        self.kept: list[str] = []
        self.is_markup = self.has_links = True

    def apply(self, name: str, options: dict[str, Any], becomes_text: bool) -> None:
        if name in _TO_TEXT or name in _TIDYING:
            self.is_markup &= name in _TIDYING
            options.pop("value", None)
            if name == "html2text":
                self.has_links = (options.get("method") or self.usual_converter) in ("html2text", "pyhtml2text")
        elif name in ("css", "xpath", "element-by-tag", *_BY_ATTRIBUTE):
            self._select(name, options)
        elif name == "jq":
            if self.selector or "select" in self.draft.keys:
                raise Invalid("it cannot be combined with the selector before it.")
            self.draft.add("select", *jq_paths(_required(options, "query")))
            self.is_markup = False
        elif name == "sort":
            self.draft.keys["sort"] = True
        elif name in ("grep", "keep_lines_containing", "re.findall"):
            self._keep(name, options)
        elif name in ("grepi", "delete_lines_containing", "re.sub"):
            self._hide(name, options, becomes_text)
        else:
            raise Invalid("watcher has no such filter.")

    def finish(self) -> None:
        if self.selector:
            self.draft.add("select", self.selector.expression)
        if self.kept:
            self.draft.add("keep_lines", all_of(self.kept))
            if "select" not in self.draft.keys:
                # The old filter saw menus and footers too.
                self.draft.keys.setdefault("content", "page")

    def _select(self, name: str, options: dict[str, Any]) -> None:
        if self.kept or not self.is_markup:
            raise Invalid("watcher selects before it filters text, and here the order is the other way round.")
        value = _required(options, _MAIN_OPTION.get(name, "value"))
        if name in _BY_ATTRIBUTE:
            value = f"[{name.removeprefix('element-by-')}={json.dumps(value, ensure_ascii=False)}]"
        make = Selector.xpath if name == "xpath" else _css
        selector = self.selector.then(make(value)) if self.selector else make(value)
        skip, count = (int(loose.number(options.pop(option, 0))) for option in ("skip", "maxitems"))
        self.selector = selector.sliced(skip, count)
        self.is_markup = not selector.gives_text
        self.draft.add("remove", *(make(each).expression for each in loose.texts(options.pop("exclude", None))))
        if loose.is_on(options.pop("sort", False)):
            self.draft.keys["sort"] = True

    def _keep(self, name: str, options: dict[str, Any]) -> None:
        if name == "re.findall":
            self.kept.append(within_lines(_required(options, "pattern")))
            self.draft.omit(f"filter {name}", "the whole lines that match are kept, not the matches alone.")
        else:
            self.kept.append(_line_pattern(options))
        if self.is_markup:
            self.draft.keys["content"] = "source"

    def _hide(self, name: str, options: dict[str, Any], becomes_text: bool) -> None:
        if name != "re.sub":
            pattern = whole_line(_line_pattern(options), in_links=self.has_links)
        elif re.search(r"\\[\dg]", loose.text(options.pop("repl", ""))):
            raise Invalid("watcher can ignore text, but not rearrange it.")
        elif self.is_markup and becomes_text:
            raise Invalid("it edits markup. Use `remove` for that.")
        else:
            pattern = only_match(within_lines(_required(options, "pattern")))
        self.draft.add("ignore", pattern)
        if self.is_markup and not becomes_text:
            self.draft.keys["content"] = "source"


def _css(selector: str) -> Selector:
    # Documents are read without their namespaces.
    return Selector(re.sub(r"(^|[\s,>+~])[\w*-]+\|(?=[\w*])", r"\1", selector.strip()))


def _line_pattern(options: dict[str, Any]) -> str:
    return _required(options, "re") if "re" in options else literal(_required(options, "text"))


def _required(options: dict[str, Any], name: str) -> str:
    if value := loose.text(options.pop(name, None)):
        return value
    raise Invalid("it has no value. In YAML, a value that starts with # needs quotes.")
