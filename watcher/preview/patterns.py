"""Patterns for `ignore` that match two states of a line, and little else."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, takewhile

from watcher.compare.clocks import MOMENT
from watcher.extract.chrome.phrases import DAY, WEEKDAY
from watcher.extract.wordlists import MONTH, any_of

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_FIGURE_OR_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d{_UNSPACED}]+|.")
_WORD = re.compile(rf"[^\W{_UNSPACED}]+(?:[.,]\d+)*|.")
_PART_OF_A_TARGET = re.compile(r"[^/?&=]+|.")
_DAY = any_of(rf"{DAY.pattern}|\d\d? de \w+ de \d{{4}}")
_TIME_OR_DAY = any_of(rf"\d:\d\d|\d/\d\d?/\d|\d月|\b{MONTH}|{_DAY.pattern}")
_FIGURE = r"[\d,.]+"
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")
_WORDS_AROUND, _LONGEST_CONTEXT = 3, 30
# In bytes, so that a few Chinese characters count as a few words.
_TELLING = 8


def for_figures(old: str, new: str) -> Iterator[str]:
    """If nothing differs but figures, or a date and time."""
    was, now = _FIGURE_OR_WORD.findall(old), _FIGURE_OR_WORD.findall(new)
    if len(was) != len(now):
        return
    varying = {at for at, (first, second) in enumerate(zip(was, now, strict=True)) if first != second}
    # The rest of a moment will move too, in time.
    moments = _tokens_of_moments(now, varying)
    forms = [
        _form_in_a_moment(token) if at in moments else _FIGURE if at in varying else _literal(token)
        for at, token in enumerate(now)
    ]
    if not (varying and all(re.fullmatch(forms[at], tokens[at]) for tokens in (was, now) for at in varying)):
        return
    varying |= moments
    start, stop = min(varying), max(varying) + 1
    before, middle, after = "".join(now[:start]), "".join(forms[start:stop]), "".join(now[stop:])
    if any(token.isalpha() for at, token in enumerate(now) if at not in varying):
        yield (_literal(_ending(before)) + middle + _literal(_beginning(after))).strip()
    elif moments and middle.count(r"\d+") > 1:
        yield f"^{''.join(forms)}$"


def for_words(old: str, new: str) -> Iterator[str]:
    """If a label or the frame of a sentence stays."""
    first, middles, last = _split(_WORD.findall(old), _WORD.findall(new))
    before, after = "".join(first), "".join(last)
    start = "^" * (_ending(before) == before) + _literal(_ending(before))
    end = _literal(_beginning(after)) + "$" * (_beginning(after) == after)
    steady = "".join(filter(str.isalpha, before + after))
    if all(middles) and (len(steady.encode()) >= _TELLING or (steady and before.rstrip().endswith((":", "：")))):
        if " " not in middles[0] + middles[1]:
            yield rf"{start}\S+{end}"
        yield f"{start}.+{end}"


def for_a_target(old: str, new: str) -> Iterator[str]:
    """If one folder or parameter differs. With another last name, it is another page or file."""
    before, middles, after = _split(_PART_OF_A_TARGET.findall(old), _PART_OF_A_TARGET.findall(new))
    if all(map(_PART_OF_A_TARGET.fullmatch, middles)):
        if before[-1:] == ["="]:
            yield f"[?&]{_literal(before[-2])}=[^&)]+"
        elif after[:1] == ["/"] and after[1:] and before.count("/") > 2:
            yield f"(?<={_literal(''.join(before[-2:]))})[^/)]+/(?={_literal(after[1])})"


def _beginning(text: str) -> str:
    return " ".join(text.split(" ")[: _WORDS_AROUND + 1])[:_LONGEST_CONTEXT]


def _ending(text: str) -> str:
    return _beginning(text[::-1])[::-1]


def _split(was: list[str], now: list[str]) -> tuple[list[str], tuple[str, str], list[str]]:
    """The tokens that both begin with, what each has then, and the tokens that both end with."""
    before = _common_start(was, now)
    was, now = was[len(before) :], now[len(before) :]
    after = _common_start(was[::-1], now[::-1])[::-1]
    return before, ("".join(was[: len(was) - len(after)]), "".join(now[: len(now) - len(after)])), after


def _common_start(was: list[str], now: list[str]) -> list[str]:
    return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(was, now, strict=False))]


def _tokens_of_moments(tokens: list[str], varying: set[int]) -> set[int]:
    """Of the moments in which a token varies."""
    starts = list(accumulate(map(len, tokens), initial=0))
    line = "".join(tokens)
    marked = {at for form in (MOMENT, _DAY, WEEKDAY) for part in form.finditer(line) for at in range(*part.span())}
    runs = (list(run) for is_marked, run in groupby(range(len(tokens)), lambda at: starts[at] in marked) if is_marked)
    moments = (run for run in runs if _TIME_OR_DAY.search(line, starts[run[0]], starts[run[-1] + 1]))
    return {at for moment in moments if not varying.isdisjoint(moment) for at in moment}


def _form_in_a_moment(token: str) -> str:
    is_a_name = token.isalpha() and len(token) > 1 and token not in ("at", "on", "de", "um", "UTC", "GMT")
    return r"\w+" if is_a_name else re.sub(r"\d+", r"\\d+", _literal(token))


def _literal(text: str) -> str:
    """Unlike `re.escape`, it leaves spaces and hyphens readable."""
    return _SPECIAL.sub(r"\\\g<0>", text)
