"""Values that describe a reply, an export or its audience, and not what was asked for."""

import re
from collections.abc import Iterator

from watcher.compare.counters import is_round
from watcher.compare.data.members import Format, Members, Span, members_of
from watcher.extract.wordlists import MONTH, any_of

MOMENT = any_of(
    rf"""
    (?<!\d)(?:20\d\d[-/]?[01]\d[-/]?[0-3]\d | \d\d?[./]\d\d?[./]20\d\d | \d\d? {MONTH} 20\d\d | \d\d?:\d\d
    | 1\d{{9}}(?:\d{{3}})?(?!\d))
    """
)
_TO_THE_SECOND = re.compile(r"(?!00:00:00)\d\d:\d\d:\d\d|^1\d{6}(?!000$|000000$)\d{3}(?:\d{3})?$")
_TIME = re.compile(r"\d:\d\d|^1\d{9}")
_FRACTION = re.compile(r"(?<=:\d\d)\.\d+")
_WHEN = r"(?:at|on|date|time|datetime|timestamp|ts|utc)"
# When the reply or the export was made.
_MADE = any_of(
    rf"""
    (?:date|time|(?:tag)?last)?(?:generated|retrieved|fetched|extracted|exported|downloaded|scraped|pulled)
    {_WHEN}?(?:utc)? | (?:server|current|generation|retrieval|etl(?:load)?)(?:date|time)\w*
    """
)
_MADE_IF_OUTERMOST = any_of(r"timestamp|now|re(?:sponse|quest)(?:date|time)")
_EACH_ITS_OWN = any_of(r"generated|fetched|scraped|pulled")
# These date a record, unless a build has set them all to one moment.
_TOUCHED = any_of(rf"(?:date|last)*(?:updated?|modified|created|load(?:ed)?){_WHEN}?")
_OF_THE_REPLY = any_of(
    r"""
    (?:request|trace|correlation)id | nonce | csrf\w* | (?:sync|(?:next)?(?:continuation|page))token | lastserial
    | servedby | cached | cachehit | (?:elapsed|took|generationtime|querytime)(?:ms)?
    """
)
_A_DURATION = re.compile(r"[\d.]+ ?m?s?")
# No reader of a calendar sees these.
_OF_A_CALENDAR = frozenset("dtstamp prodid uid created lastmodified sequence".split())
_OF_REACTIONS = "1 laugh hooray confused heart rocket eyes totalcount".split()
_AUDIENCE = any_of(
    r"""
    (?:total|recent|page)?(?:download|view|like|favou?rite|reblog|retweet|repost|star|stargazer|watcher|fork|follower)s?
    (count)? | (?:pull|subscriber|network|(?:user)?rating)s?(count)
    """
)
_ENDS_A_VALUE = re.compile(r'[\w"],?\n(?= |[]}])')
_A_BUILD = 3
# Where they are more than this share of the values, counts are what the document is about.
_MOST_COUNTS = 0.25
# Under a bare name such as "downloads", a smaller number may be an allowance.
_LEAST_DIGITS = 4
_MAY_PASS = any_of(
    "|".join(
        [*_OF_A_CALENDAR, *_OF_REACTIONS, "lastmod"]
        + [each.pattern for each in (_MADE, _MADE_IF_OUTERMOST, _TOUCHED, _OF_THE_REPLY, _AUDIENCE)]
    )
)


def may_pass(name: str) -> bool:
    """By its name alone."""
    return _MAY_PASS.fullmatch(name) is not None


def without_stamps(text: str, form: Format) -> str:
    groups = members_of(text, form, may_pass)
    spans = [span for group in groups if _is_a_stamp(group, form) for span in group.spans]
    if form == "json":
        total = len(_ENDS_A_VALUE.findall(text))
        # A reply that tells only the time is asked for it.
        spans = [*spans, *_counters(groups, total)] if len(spans) < total else []
    edges = [0, *(edge for span in sorted(spans) for edge in span), len(text)]
    return "".join(text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))


def _is_a_stamp(group: Members, form: Format) -> bool:
    name, values = group.name, group.values
    if form == "calendar":
        return name in _OF_A_CALENDAR
    if form in ("json", "xml") and _OF_THE_REPLY.fullmatch(name):
        return True
    if form == "json" and name.startswith("responsetime") and all(map(_A_DURATION.fullmatch, values)):
        return True
    if group.is_outermost and _MADE_IF_OUTERMOST.fullmatch(name):
        return all(map(_TIME.search, values))
    if _MADE.fullmatch(name):
        # A column of several days tells when each thing was exported.
        return all(map(MOMENT.search, values)) and (len(set(values)) == 1 or bool(_EACH_ITS_OWN.search(name)))
    is_a_moment = name == "lastmod" or bool(_TOUCHED.fullmatch(name) and _TO_THE_SECOND.search(values[0]))
    return is_a_moment and is_set_by_a_build(values)


def is_set_by_a_build(moments: list[str]) -> bool:
    return len(moments) >= _A_BUILD and len({_FRACTION.sub("", each) for each in moments}) == 1


def _counters(groups: list[Members], total: int) -> Iterator[Span]:
    named = [(group, name) for group in groups if (name := _AUDIENCE.fullmatch(group.name))]
    if sum(len(group.values) for group, _ in named) > total * _MOST_COUNTS:
        return
    for group, name in named:
        digits = 1 if name.lastindex else _LEAST_DIGITS
        for value, span in zip(group.values, group.spans, strict=True):
            if value.isdecimal() and len(value) >= digits and not is_round(value):
                yield span
