"""Counts of a page's own views, visitors and likes."""

import re

from watcher.extract.audience import REACTIONS, VIEWS
from watcher.extract.wordlists import MONTH, any_of

_MOMENT = rf"""
    (?:\d\d?[:h]\d\d|\d\d?[./]\d\d?[./]\d\d|\d{{4}}-\d\d|\d\d?/\d|\d\d?\.? (?:de )?[^\W\d]{{3,10}}\.?,? (?:de )?20\d\d\b
    |\d\d? (?:{MONTH}|[ap]m\b))
"""
_COUNT = r"\d[\d,.]*(?: \d{3})* ?(?:[km](?![^\W\d])|[万千])?\+?"
_COUNTED = f"(?:{VIEWS}|{REACTIONS})"
_TIMES = r"(?:times|mal|fois|veces|vezes|volte|keer|kali|razy|krát|раза?|kez|lần|ครั้ง|次|x)"
_VOTES = r"(?:vot\w+|stimmen?|głos\w*|голос\w*|صوت|أصوات)"
_NUMBER = any_of(_COUNT)
_AFTER_ITS_LABEL = any_of(
    rf"""
    (?<![^\W\d]){_COUNTED}(?:(?: (?:count(?:er)?|today|online|total\w*|no\.?|sayısı|hari ini))? ?[:：(] ?(?!{_MOMENT})
    {_COUNT}|\s?{_COUNT} ?{_TIMES}) | \b(?:star|fork) {_COUNT}$ | ^(?:total )?{_COUNTED}(?:วันนี้|ทั้งหมด)? ?{_COUNT}$
    | \b(?:rating|average|promedio|m[eé]dia|moyenne|durchschnitt|ocena|рейтинг|تقييم)\b[^(]{{0,20}}
    \({_COUNT} ?{_VOTES}\) | (?:^(?:đang |now |users? )?|(?<=[|·•] ))online ?: ?{_COUNT}
    """
)
_BEFORE_ITS_LABEL = any_of(
    rf"""
    (?<![\d.,$€£])(?<![$€£] )(?<!\b(?-i:[A-Z])){_COUNT} ?(?:(?:(?:{_TIMES}|verified|customer|total) )?
    (?!view [^\W\d]){_COUNTED}(?!\w)(?! (?:of|per|a|to|in|from|at|for|max\w*|included)\b|\s?/|\s?[:：]? ?#)
    |回視聴|次浏览|次阅读)
    """
)
_SENTENCE = any_of(
    rf"""
    \b(?:viewed|visited|accessed|read|downloaded) {_COUNT} times
    | \b(?:visitor (?:number|no\.?|#)|you are visitor) ?{_COUNT}
    | (?<![\w.,]){_COUNT} (?:(?:users?|people|members?|guests?|others) (?:are )?|out of {_COUNT} )(?:online|viewing
    |looking at|found this|liked? this) | \bwe have {_COUNT} guests? and \w+ members? online
    | \b(?:besucher|visiteur|visitante|visitatore|bezoeker) (?:nr|n[°ºo]|n[uú]m[eé]ro|nummer)\.? ?{_COUNT}
    | (?<![\w.,]){_COUNT} \w+ online now | (?<=out of 5 stars) ?\(?{_COUNT}\)?$ | ^[❤👍👏🔥😂]\W{{0,2}}{_COUNT}$
    | (?<![\d.,]){_COUNT} ?(?:人目の訪問者|位访[客问]) | 已下载{_COUNT}次 | お気に入り(?:登録)?数\W{_COUNT}
    | (?<![\d,.]){_COUNT} commits?(?= to \S+ since this release$) | ^{_COUNT} (?:watching|forks?|dependents?)$
    | ^used by {_COUNT}$ | ^{_COUNT} (?:accesses|requests|hits) since | ^online now: {_COUNT} (?:guests?|users?)
    | {_COUNT} (?:out )?of {_COUNT} (?:\w+ )?said yes | ^{_COUNT} \w+ are (?:viewing|looking at) this
    | ^downloads (?:last|this) (?:day|week|month): {_COUNT} | ^{_COUNT} members?, {_COUNT} guests?$
    | ^(?:like|thanks) x {_COUNT}$ | (?<=\d from ){_COUNT} votes?$ | ^{_COUNT}% of \w+ found this
    | (?<=comments \(){_COUNT}(?= posted\))
    | ^\d+ posts? - \d+ participants?$ | ^{_COUNT} reviews?(?= for [^\W\d])
    | (?<![\w.,]){_COUNT} (?:stars today|watchers)$ | ^{_COUNT} points?(?= by \S+ ~)
    | ^{_COUNT} (?:have added this to their|of {_COUNT} reviewers recommend) | (?<=out of 5 stars\.){_COUNT} total votes
    """
)
_NONE_OR_ONE = any_of(
    r"\b(?:no (?=\w+s\b)|leave a |(?<![.,])1 )(comment|review|rating|follower|like)s?(?: yet)?(?=\W*$|\W{2})"
)
_ENDING = re.compile(r"(?<=[^\W\d]{4})[^\W\d]+")
_ROUND = re.compile(r"(?:[1-9][,. ]?5?0(?:[,. ]?0)+|[1-9]5?0+[kK]|\d{1,3}(?:[,. ]?000)+)(?![,. :]?\d|[kKM])")
_PERMITS = any_of(r"\b(?:(?:may|can|must)(?: only| not)? be \w+|at (?:least|most)|up to|allows?|maximum of) \d")
_STATES_AN_AMOUNT = any_of(
    rf"""
    \b(?:up to|at (?:least|most)|(?:min|max)(?:imum)?|limit\w*|requir\w+|includ\w+|than|sold|bought|purchased|acquired
    |issued|holds)\W+\d | {_COUNTED} (?:each|left|remaining)\b | {_COUNTED}: ?\d[\d,.]*+(?:-\d| ?[$€£](?! ?\d)
    |%|[ ](?:per|each|at a time|euros?|dollars?|(?:minute|hour|day|week|month|year)s(?! ago)|adults|devices|to \d+
    |[kmg]b(?:it|ps))\b) | \b(?:version|phase|eur|usd|gbp|chf) \d[\d.,]* {_COUNTED}
    | {_COUNTED} ?[:(] ?\d+\.\d\d?(?!\d| ?(?:[kmb]\b|mil|[万千тм]|rb|jt|tys))
    """
)


def without_counters(line: str, *, is_statement: bool) -> str:
    """In a sentence or a table, "300 visitors" is a statement."""
    line = line if _PERMITS.search(line) else _SENTENCE.sub("#", line)
    if is_statement or _STATES_AN_AMOUNT.search(line):
        return line
    return _BEFORE_ITS_LABEL.sub(_masked, _AFTER_ITS_LABEL.sub(_masked, line))


def with_counts_in_figures(line: str) -> str:
    """So that "No comments" is a counter too."""
    return _NONE_OR_ONE.sub(r"0 \1s", line)


def is_round(text: str) -> bool:
    """Whether it begins with such a number as plans and rules name, and a counter seldom stops at."""
    return _ROUND.match(text) is not None


def _masked(counter: re.Match[str]) -> str:
    """Its label's ending changes with the number."""
    return _NUMBER.sub(lambda number: number[0] if is_round(number[0]) else "#", _ENDING.sub("", counter[0].lower()))
