"""Builds watcher's selectors and patterns from those of other tools."""

import re
from dataclasses import dataclass

from watcher.config.keys import Invalid

_FLAGS = re.compile(r"\(\?([aimsux]+)\)")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_JQ_STEP = re.compile(r'\.([A-Za-z_]\w*)\??|\.?\[(-?\d+|-?\d*:-?\d*|"[^"\\]*")?\]\??|\.("[^"\\]*")\??')


@dataclass(frozen=True)
class Selector:
    expression: str
    is_xpath: bool = False

    @classmethod
    def xpath(cls, path: str) -> "Selector":
        """A bare relative path would be taken for CSS. It starts at the root element."""
        path = path.strip()
        return cls(path if re.match(r"[/(]|\./|[a-z][a-z-]*\(|descendant[a-z-]*::", path) else f"/*/{path}", True)

    @property
    def gives_text(self) -> bool:
        return self.is_xpath and bool(re.search(r"(/text\(\)|/@[\w:-]+)(\)?\[[^\]]*\])?$|^[a-z-]+\(", self.expression))

    def as_xpath(self) -> str:
        from turbohtml.convert import css_to_xpath

        try:
            return self.expression if self.is_xpath else css_to_xpath(self.expression, prefix="//")
        except (ValueError, RuntimeError, SyntaxError):
            raise Invalid("this CSS cannot be combined with what it is used with.") from None

    def then(self, inner: "Selector") -> "Selector":
        """What `inner` finds in what this one found, which includes the found elements themselves."""
        if not self.is_xpath and not inner.is_xpath:
            outer = f":is({self.expression})" if "," in self.expression else self.expression
            return Selector(f":is({outer}, {outer} *):is({inner.expression})")
        path = inner.as_xpath().removeprefix(".")
        if not path.startswith("//") or "|" in _QUOTED.sub("", path):
            raise Invalid("it cannot be combined with the selector before it. Write one `select` for both.")
        # A position counts among siblings, which the other axis would change.
        needs_parent = re.match(r"//(@|[\w:-]+::|[^/]*(\[\s*\d|last\(|position\())", path)
        return Selector(f"({self.as_xpath()}){'//' if needs_parent else '/descendant-or-self::'}{path[2:]}", True)

    def sliced(self, skip: int, count: int) -> "Selector":
        limits = [f"position() > {skip}"] * bool(skip) + [f"position() <= {skip + count}"] * bool(count)
        return Selector(f"({self.as_xpath()})[{' and '.join(limits)}]", True) if limits else self


def jq_paths(query: str) -> list[str]:
    """JSONPaths for a jq query that only picks values: `.a[0].b`, `.a[] | .b, .c` or `.a | {b, c}`."""
    paths = ["$"]
    for stage in (each.strip() for each in query.split("|")):
        if picked := re.fullmatch(r"\{([\w\s,]+)\}", stage):
            stage = ",".join(f".{name.strip()}" for name in picked[1].split(","))
        paths = [path + _jq_steps(part.strip()) for path in paths for part in stage.split(",")][:101]
    if len(paths) > 100:
        raise Invalid("it picks too many values. Write it as JSONPath in `select`.")
    return paths


def _jq_steps(part: str) -> str:
    if not part.startswith(".") or (part != "." and _JQ_STEP.sub("", part)):
        raise Invalid("only plain jq paths can be translated. Write it as JSONPath in `select`.")
    steps = _JQ_STEP.findall(part)
    return "".join(f".{name}" if name else f"[{index or quoted or '*'}]" for name, index, quoted in steps)


def literal(words: str) -> str:
    return re.sub(r"([\\.^$*+?{}\[\]|()])", r"\\\1", words)


def whole_line(pattern: str, *, in_links: bool = False) -> str:
    """For `ignore`: hides every line that the pattern is found in, counting its links' addresses only if asked.

    Each line is tried both as it is shown and as Markdown, and only the second has `](` before an address.
    """
    guard = "" if in_links else r"(?!.*\]\()"
    return f"^{guard}.*{_grouped(pattern)}.*$"


def only_match(pattern: str) -> str:
    """For `ignore`: hides what the pattern matches and no more, although plain words there hide their line."""
    from watcher.extract.patterns import is_plain_words

    return f"{_grouped(pattern)}{{1}}" if is_plain_words(pattern) else pattern


def all_of(patterns: list[str]) -> str:
    """Matches the lines that every pattern is found in."""
    return patterns[0] if len(patterns) == 1 else "^" + "".join(f"(?=.*{_grouped(each)})" for each in patterns)


def within_lines(pattern: str) -> str:
    """For a pattern that ran on the whole text, as watcher's run on each line."""
    flags = match[1] if (match := _FLAGS.match(pattern)) else ""
    bare = re.sub(r"\\[^nAZ]|\[(\\.|[^\]])+\]", "", pattern)
    if "s" in flags or re.search(r"\n|\\[nAZ]", bare) or ("m" not in flags and re.search(r"[$^]", bare)):
        raise Invalid("its pattern looks beyond one line, and watcher's work line by line.")
    return pattern


def _grouped(pattern: str) -> str:
    flags = _FLAGS.match(pattern)
    return f"(?{flags[1]}:{pattern[flags.end() :]})" if flags else f"(?:{pattern})"
