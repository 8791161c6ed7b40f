"""`audit.md` to values and back, with no I/O."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast, get_args

from watcher.text import one_line

AUDIT = "audit.md"

Kind = Literal["broken", "missing", "invalid", "could not tell", "moved for good", "listed"]
# A `file` is a script, a style sheet or the like.
What = Literal["link", "image", "file", "fragment", "mail", "element", "HTML", "page"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# What is surely wrong. Owners hear when one of these comes or goes.
FAULTS: tuple[Kind, ...] = ("broken", "missing", "invalid")

_UNFINISHED = "The first crawl is still under way."
_NOTE = "Note: "
_LONGEST_TEXT = 120
# Whatever a page wrote stands in an autolink or a code span, where Markdown gives it no meaning.
_AUTOLINK = re.compile(r"(?:https?://|mailto:)[^\s<>`]+")
_FIELD = r"(?:<([^<>]+)>|`([^`]+)`)"
_LINE = re.compile(
    rf"- {_FIELD} ({'|'.join(KINDS)}): ({'|'.join(get_args(What))}) {_FIELD}(?: {_FIELD})?(?:, text {_FIELD})?"
)


class Finding(NamedTuple):
    # The URL of the page that has it, as in that page's `about.json`.
    page: str
    kind: Kind
    what: What
    # The link's target, the HTML error or the required selector.
    subject: str
    # The cause, where the link has moved to, or the lines of an HTML error.
    detail: str = ""
    # The link's text, or the image's `alt`.
    text: str = ""

    @property
    def key(self) -> tuple[str, What, str]:
        """What stays the same while a problem lasts."""
        return self.page, self.what, self.subject


class Audit(NamedTuple):
    findings: tuple[Finding, ...] = ()
    # False until the first crawl has ended, and so for a watch without an audit.
    complete: bool = False
    # Sentences about limits that were reached.
    notes: tuple[str, ...] = ()


class News(NamedTuple):
    broken: tuple[Finding, ...] = ()
    fixed: tuple[Finding, ...] = ()
    # The first crawl has just ended. Its findings are not news one by one.
    first: bool = False


def news(old: Audit, new: Audit) -> News:
    """The faults that came and went. One that can no longer be told is not fixed.

    Editing the rules changes the audit in a `rebaselined` commit, which holds no news.
    """
    if not old.complete:
        return News(first=new.complete)
    before = {each.key: each for each in old.findings if each.kind in FAULTS}
    open_now = {each.key for each in new.findings if each.kind in (*FAULTS, "could not tell")}
    return News(
        broken=tuple(each for each in new.findings if each.kind in FAULTS and each.key not in before),
        fixed=tuple(each for key, each in before.items() if key not in open_now),
    )


def tidy(text: str) -> str:
    """A subject or detail as `audit.md` can hold it."""
    return one_line(text.replace("`", "'"), 2000).strip()


def tidy_text(text: str) -> str:
    return one_line(tidy(text), _LONGEST_TEXT)


def alike(findings: Iterable[Finding]) -> list[list[Finding]]:
    """One fault in a shared menu is on every page, and is told once."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.kind, finding.what, finding.subject), []).append(finding)
    return list(groups.values())


def render_audit(audit: Audit) -> str:
    status = [] if audit.complete else [_UNFINISHED]
    lines = "\n".join(map(_line, sorted(audit.findings)))
    return "\n\n".join(["# Audit", *status, *(_NOTE + note for note in audit.notes), lines or "No findings."]) + "\n"


def parse_audit(text: str) -> Audit:
    """Lines that watcher did not write are passed over."""
    lines = text.splitlines()
    return Audit(
        findings=tuple(_findings(lines)),
        complete=bool(lines) and _UNFINISHED not in lines,
        notes=tuple(line.removeprefix(_NOTE) for line in lines if line.startswith(_NOTE)),
    )


def _findings(lines: list[str]) -> Iterable[Finding]:
    # One fault in a shared menu is a line for every page, so equal strings are kept once.
    shared: dict[str, str] = {}
    for match in filter(None, map(_LINE.fullmatch, lines)):
        parts = (match[1] or match[2], match[3], match[4], *(match[at] or match[at + 1] or "" for at in (5, 7, 9)))
        page, kind, what, *rest = (shared.setdefault(part, part) for part in parts)
        yield Finding(page, cast(Kind, kind), cast(What, what), *rest)


def _line(finding: Finding) -> str:
    line = f"- {_field(finding.page)} {finding.kind}: {finding.what} {_field(finding.subject)}"
    line += f" {_field(finding.detail)}" if finding.detail else ""
    return line + (f", text `{finding.text}`" if finding.text else "")


def _field(text: str) -> str:
    return f"<{text}>" if _AUTOLINK.fullmatch(text) else f"`{text}`"
