"""How a line that differs reads, for telling whether it is a site's furniture."""

import re
from collections import Counter
from statistics import fmean
from typing import NamedTuple

from watcher.compare.clocks import APPOINTED
from watcher.compare.counters import is_round
from watcher.compare.pictures import PICTURE
from watcher.compare.words import plain_text
from watcher.extract.chrome import phrases
from watcher.extract.phrasing import FIGURE, MARK, furniture_odds, notice_odds

_LONGEST = 250
_YEAR_OR_WAIT = re.compile(r"(?:19|20)\d\d(?![\d.,:/-]?\d)|\d+ ?(?:min|h|hours?)$")
_TIME = re.compile(r"\d\d?:(\d\d(?::\d\d)?)")
_QUARTERS = ("00", "15", "30", "45")
_WORDS_OF_A_MOMENT = 4
_MOMENT = re.compile(r"\d[:h]\d\d|\d月 ?\d|(?<!\d)\d\d?\.? [^\W\d]{3,9}\W*$")
_CREDIT = re.compile(r"\b(?:powered|generated|created) (?:by|using) ", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"(?:edit|update|correction)(?: \d)?: \D", re.IGNORECASE)
_RANGE = re.compile(r"\d[–—]\d|:\d\d ?[-–—] ?\d\d?:")
# Unlike 0.084 s, 1.2K, 4.5 stars or 1.204.331.
_RELEASE = re.compile(r"(?<![\d.$€£])[1-9]?\d\.\d\d?(?:\.\d\d?)?(?![\d.]?\d| ?(?:[kKMs]\b|%|out of|/ ?5\b|stars))")


class Edit(NamedTuple):
    """Odds are those of reading like furniture."""

    line_odds: float
    # The odds of being no notice: of the line, and of the likeliest notice among all that differ near it.
    no_notice_odds: float
    change_no_notice_odds: float
    # Of the figures that differ if nothing else does, and otherwise of the words that differ.
    edit_odds: float
    # Of all the lines that differ near it.
    change_odds: float
    only_figures: bool
    only_a_moment: bool
    only_a_target: bool
    # Round numbers or times, years or waits, which are no counter's.
    is_round: bool
    is_promotion: bool
    has_words: bool
    is_sentence: bool
    line_size: int
    share_changed: float
    lines_changed: int
    replaces_nothing: bool
    change_has_links: bool


def edit_of(line: str, lines: list[str], others: list[str]) -> Edit | None:
    """For one of the `lines` that stand instead of `others`. `None` if its words show that it is no furniture."""
    text, other_texts = text_of(line), list(filter(None, map(text_of, others)))
    versions = set(_RELEASE.findall(text)) - set(_RELEASE.findall(" ".join(other_texts)))
    is_release = versions and not _CREDIT.search(text)
    is_pointed = phrases.WARNING.search(text) or APPOINTED.search(text) or _POSTSCRIPT.match(text)
    if len(text) > _LONGEST or "~~" in line or is_release or is_pointed or phrases.AWAITED.fullmatch(text):
        return None
    figures, own_words = _edited_figures(text, other_texts), _own_words(text, other_texts)
    marked = [text[: figure.start()] + MARK + text[figure.start() :] for figure in figures]
    near = [each[:_LONGEST] for each in [*map(text_of, lines), *other_texts] if each]
    return Edit(
        line_odds=furniture_odds(text),
        no_notice_odds=-notice_odds(text),
        change_no_notice_odds=-max(map(notice_odds, near)),
        edit_odds=min(map(furniture_odds, marked or [own_words or text])),
        change_odds=fmean(map(furniture_odds, near)),
        only_figures=bool(figures),
        only_a_moment=bool(others) and _is_a_moment(text, own_words or text),
        only_a_target=text in other_texts,
        is_round=bool(figures) and all(_is_set(text[figure.start() :], near) for figure in figures),
        is_promotion=all(phrases.PROMOTION.search(" ".join(side)) for side in (lines, others) if side),
        has_words=any(map(str.isalpha, text)),
        is_sentence=text.endswith((".", "。")),
        line_size=len(text),
        share_changed=len(own_words) / len(text),
        lines_changed=max(len(lines), len(others)),
        replaces_nothing=not others,
        change_has_links=any("](" in each for each in lines + others),
    )


def text_of(line: str) -> str:
    """Without pictures, which are not among the lines of a page."""
    return " ".join(plain_text(PICTURE.sub(" ", line)).replace("|", " ").split())


def _is_set(text: str, near: list[str]) -> bool:
    """For the figure that a text begins with. A clock shows a round time now and then, but hardly twice in a row."""
    if _TIME.match(text):
        return all(minutes in _QUARTERS for minutes in _TIME.findall(" ".join(near)))
    return is_round(text) or _YEAR_OR_WAIT.match(text) is not None


def _edited_figures(text: str, others: list[str]) -> list[re.Match[str]]:
    """None unless one of the others is this text with other figures."""
    form = FIGURE.sub("0", text)
    twin = next((other for other in others if FIGURE.sub("0", other) == form), text)
    return [
        figure for figure, other in zip(FIGURE.finditer(text), FIGURE.findall(twin), strict=True) if figure[0] != other
    ]


def _is_a_moment(text: str, own_words: str) -> bool:
    """Whether no more differs than a time, or a date with the names of its day and month."""
    is_dated = bool(_MOMENT.search(text) or phrases.DAY.search(text)) and not _RANGE.search(text)
    return is_dated and bool(FIGURE.search(own_words)) and len(own_words.split()) <= _WORDS_OF_A_MOMENT


def _own_words(text: str, others: list[str]) -> str:
    """Those that it has more often than the others. Empty if an edit only drops or moves words."""
    return " ".join((Counter(text.split()) - Counter(" ".join(others).split())).elements())
