"""Text that changes by itself as time passes or visitors come, found so that it can be left out of a comparison."""

import re
from functools import partial

from watcher.compare.ages import without_ages
from watcher.compare.clauses import goes_on
from watcher.compare.clocks import without_bare_clock, without_named_moments
from watcher.compare.counters import with_counts_in_figures, without_counters
from watcher.compare.dates import with_dates_alike
from watcher.extract.chrome import phrases
from watcher.extract.wordlists import any_of

_YEARS = r"(?:19|20)\d\d(?: ?[-–—,] ?(?:(?:19|20)?\d\d|present))*\b"
_NOT_A_TERM = r"(?<! in )(?<!until )(?<!expires )(?<! ends )(?<! act )"
_STAMP = any_of(
    rf"""
    (?:©|\(c\)(?= ?\d)|hak cipta|版权所有|\bcopyright\b(?! (?:act|law|directive)))[^\d]{{0,40}}?{_NOT_A_TERM}({_YEARS})
    | ({_YEARS}) ?©
    | \b(?:generated|rendered|(?:^|(?:page|quer(?:y|ies)|search|request|script)\b[^\d]{{0,12}})(?:loaded|served|executed
    |took)|load time|generiert|générée?|genera[dt][ao]|wygenerowano|сгенерирован\w*)\b[^\d]{{0,12}}
    (\d+[.,]\d+ ?(?:s|sec\w*)\b|\d[\d.]* ?(?:ms|milli\w+)\b)
    | \b(?:(?:request|ray|trace|session|correlation|visitor)[ _-]?id|(?:csrf[ _-]?)?token|nonce|session
    |site (?:build|built from))\W{{1,4}}(?![\d./-]{{7,10}}\b(?<![\d]{{7}}))(?![a-z]+-20\d\d\b)
    ((?=[\w-]*\d)[\w+/=-]{{7,}})
    | [ ]at (0x[\da-f]{{8,16}})(?=>)
    """
)

_CLAIMS_RIGHTS = any_of("©|right")
_DIGIT = re.compile(r"\d")
# Shops and job boards try out other words for the same button.
_SAME_OFFER = any_of(
    r"(?<=\badd to )(?:cart|bag|basket)$ | (?<=^apply) (?:now|here|today|for this (?:job|role|position))$"
)
_GREETING = any_of(
    r"""
    ^(?:good (?:morning|afternoon|evening)|guten (?:morgen|tag|abend)|bon(?:jour|soir)|buen[oa]s (?:días|tardes|noches)
    |bom dia|boa (?:tarde|noite)|buon(?:giorno|asera)|goede(?:morgen|middag|navond)|selamat (?:pagi|siang|sore|malam))
    (?=[,.!]|$)
    """
)
_LONGEST, _LONGEST_BUTTON = 1000, 30


def without_passing(line: str, *, in_table: bool = False) -> str:
    """A line of plain text without its clocks, greetings, ages, counters, copyright years and tokens."""
    if len(line) > _LONGEST:
        return line
    is_sentence = phrases.is_sentence(line)
    line = without_ages(line, is_sentence=is_sentence)
    line = _GREETING.sub("~", line)
    line = _SAME_OFFER.sub("", line) if len(line) < _LONGEST_BUTTON else line
    line = line if is_sentence or in_table else with_counts_in_figures(line)
    if not _DIGIT.search(line):
        return line
    line = _STAMP.sub(partial(_without_stamp, is_sentence=is_sentence), line)
    line = without_named_moments(without_counters(line, is_statement=is_sentence or in_table))
    return with_dates_alike(line if in_table else without_bare_clock(line))


def _without_stamp(stamp: re.Match[str], *, is_sentence: bool) -> str:
    """A (c) may also letter a clause."""
    if is_sentence and goes_on(stamp.string, stamp.end()) and not _CLAIMS_RIGHTS.search(stamp.string):
        return stamp[0]
    return stamp[0].replace(stamp[stamp.lastindex or 0], "")
