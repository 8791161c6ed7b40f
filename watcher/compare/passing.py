"""Text that changes by itself as time passes or visitors come, found so that it can be left out of a comparison."""

import re

from watcher.extract.wordlists import any_of

_AMOUNT = r"(?:(?:about|over|almost|less than) )?(?:\d+|an?|one|a few|eine[mr]?|une?|una|uma?|een)"
_BRIEF_UNIT = r"(?:s|m|h|se[ckg]\w*|min\w*|hours?|hrs?|stunden?|std|heures?|horas?|or[ae]|uur|сек\w*|мин\w*|час\w*)"
_LONG_UNIT = r"""
    (?:d|w|mo|y|days?|weeks?|months?|years?|yrs?|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?|jours?|semaines?|mois|ans?
    |d[ií]as?|semanas?|m[eê]s(?:es|[ei])?|a[ñn]os?|giorn[oi]|settiman[ae]|ann[oi]|dag(?:en)?|weken|maand(?:en)?|jaar
    |д[еня]\w*|недел\w*|месяц\w*|года?|лет)
"""


def _ago(unit: str, unspaced_unit: str, others: str) -> re.Pattern[str]:
    span = rf"{_AMOUNT} ?{unit}\b\.?(?:,? (?:and )?\d+ ?(?:{_BRIEF_UNIT}|{_LONG_UNIT})\b)*"
    after, before = "ago|fa|geleden|atrás|назад", "vor|il y a|hace|há"
    return any_of(rf"\b{span} (?:{after})\b|\b(?:{before}) {span}|(?<!\d)\d+ ?(?:{unspaced_unit}) ?[前전]|{others}")


_SPEAKS_OF_AGE = any_of(r"ago|now|day|last |vor |eben|il y a|instant|hace|há| fa|gele|atrás|назад|что|[前전今刚]")
_MINUTES_AGO = _ago(
    _BRIEF_UNIT,
    "秒|分|分钟|分鐘|時間|小时|小時|초|분|시간",
    r"\b(?:just now|(?:moments|seconds) ago|gerade eben|à l['’]instant|только что)|たった今|刚刚|방금 전",
)
_DAYS_AGO = _ago(
    _LONG_UNIT,
    "日|天|週間|周|[かヶカ个個]月|年|일|주|개월|년",
    r"(?:^|(?<=ed )|(?<=ed: )|(?<=[·•] ))(?:yesterday|(?<!closed )(?<=\W)today|last (?:week|month|year))\W*$",
)
_BYLINE = any_of(r"(?:\w+ ){0,4}(?:updated|posted|published|edited|modified|asked|answered|submitted)\b")

_COUNT = r"\d[\d,.]*(?: \d{3})* ?[km万千]?\+?"
_COUNTED = r"""
    (?:(?:page ?)?views?|likes?|shares|reads|hits|visits|visitors|followers|upvotes?|reactions?|claps|comments?|aufrufe
    |besucher|vues|visites|visiteurs|visitas|vistas|visualizaciones|visualizações|visualizzazioni|просмотр\w*|조회수?)
"""
_COUNTER = any_of(
    rf"""
    (?<![\w.,]){_COUNT} ?{_COUNTED}\b(?! (?:of|per|a|to|in|from|at|for|max\w*)\b)
    | \b{_COUNTED}(?: count(?:er)?| today| online)? ?[:(] ?{_COUNT} | ^{_COUNTED} {_COUNT}$
    | (?<![\w.,]){_COUNT} ?(?:回視聴|次浏览|次阅读|閲覧) | (?:浏览|阅读|閲覧|访问)(?:量|数|次数)?[:：] ?{_COUNT}
    """
)
_COUNTER_SENTENCE = any_of(
    rf"""
    \b(?:viewed|visited|accessed) {_COUNT} times | \bvisitor (?:number|no\.?|#) ?{_COUNT}
    | (?<![\w.,]){_COUNT} (?:users?|people|members?|guests?|others) (?:are )?(?:online|viewing|looking at|found this)
    """
)

_YEARS = r"(?:19|20)\d\d(?: ?[-–—,] ?(?:(?:19|20)?\d\d|present))*\b"
_STAMP = any_of(
    rf"""
    (?:©|\(c\)(?= ?\d)|\bcopyright\b(?! (?:act|law|directive)))[^\d]{{0,40}}?({_YEARS}) | ({_YEARS}) ?©
    | \b(?:generated|rendered|loaded|served|executed|took|load time)\b[^\d]{{0,12}}
    (\d+[.,]\d+ ?(?:s|sec\w*)\b|\d[\d.]* ?(?:ms|milli\w+)\b)
    | \b(?:(?:request|ray|trace|session|correlation|visitor)[ _-]?id|(?:csrf[ _-]?)?token|nonce|session)\W{{1,4}}
    ((?=[\w-]*\d)[\w+/=-]{{8,}})
    """
)

_WITH_SECONDS = re.compile(r"(?<![\d:])\d{1,2}:\d\d:\d\d(?![\d:])")
_SAYS_NOW = any_of(
    r"""
    \b(?:(?:current|server|local|system) (?:date|time)(?: and time)?(?=:| is|\W*$|\W+\d)|today is|today['’]s date
    |it is (?:now|currently)|time now|the time is|page (?:was )?(?:generated|rendered|loaded|served)
    |(?:generated|rendered) (?:at|on)|heute ist|aktuelle (?:uhr)?zeit|nous sommes le|hoy es|hora actual)
    | 現在時刻 | 当前时间
    """
)
_MOMENT = any_of(
    r"""
    (?:[-\d:/.,+ 年月日]|(?<![^\W\d])(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?
    |feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?
    |dec(?:ember)?|[ap]\.?m|utc|(?-i:[A-Z]{1,3}T)|[tz]|st|nd|rd|th|at|uhr)(?![^\W\d]))+
    """
)
_ONLY_A_LABEL = any_of(
    r"\W*(?:(?:last |page )?(?:updated?|refreshed|checked|generated|time|now|date|as of|timestamp)(?: at| on)?)?\W*"
)
_REPLY_STAMP = any_of(
    r"""
    (?m)^(?: +"(?:generated(?:_?at|_?time)?|(?:server|current|response)_?time\w*|(?:request|trace|correlation)[_-]?id
    |nonce|csrf\w*|elapsed(?:_?ms)?)| {2}"(?:timestamp|now|took))": [^{\[\n]+$
    """
)
_DIGIT = re.compile(r"\d")
_LONGEST = 1000


def without_passing(line: str, *, in_table: bool = False) -> str:
    """A line of plain text without its clocks, ages, counters, copyright years and tokens."""
    if len(line) > _LONGEST:
        return line
    # In a sentence, "5 years ago" and "300 visitors" are statements.
    is_sentence = line.endswith("。") or (line.endswith((".", "!")) and line.count(" ") >= 4)
    if _SPEAKS_OF_AGE.search(line):
        line = _MINUTES_AGO.sub("~", line)
        if not is_sentence or _BYLINE.match(line):
            line = _DAYS_AGO.sub("~", line)
    if not _DIGIT.search(line):
        return line
    line = _STAMP.sub(lambda match: match[0].replace(match[match.lastindex or 0], ""), line)
    if in_table:
        return line
    line = _COUNTER_SENTENCE.sub("#", line)
    return _without_clock(line if is_sentence else _COUNTER.sub("#", line))


def without_reply_stamps(json: str) -> str:
    """Indented JSON without the members that describe the reply, rather than what was asked for."""
    rest = _REPLY_STAMP.sub("", json)
    return rest if '"' in rest else json


def _without_clock(line: str) -> str:
    """A moment is a clock if the line calls it the present, or gives it to the second and says nothing else."""
    if label := _SAYS_NOW.search(line):
        moment = next((each for each in _MOMENT.finditer(line, label.end()) if _DIGIT.search(each[0])), None)
        if moment and moment.start() - label.end() < 20:
            return line[: moment.start()] + line[moment.end() :]
    if _WITH_SECONDS.search(line):
        rest = _MOMENT.sub(lambda each: "" if _WITH_SECONDS.search(each[0]) else each[0], line)
        if _ONLY_A_LABEL.fullmatch(rest):
            return rest + "~"
    return line
