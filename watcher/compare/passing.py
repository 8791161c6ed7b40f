"""Text that changes by itself as time passes or visitors come, found so that it can be left out of a comparison."""

import re


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(words, re.VERBOSE | re.IGNORECASE)


_AMOUNT = r"(?:(?:about|over|almost|less\ than)\ )?(?:\d+|an?|one|a\ few|eine[mr]?|une?|una|uma?|een)"
_BRIEF_UNIT = r"(?:s|m|h|se[ckg]\w*|min\w*|hours?|hrs?|stunden?|std|heures?|horas?|or[ae]|uur|сек\w*|мин\w*|час\w*)"
_LONG_UNIT = r"""(?:d|w|mo|y|days?|weeks?|months?|years?|yrs?|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?|jours?
    |semaines?|mois|ans?|d[ií]as?|semanas?|m[eê]s(?:es|[ei])?|a[ñn]os?|giorn[oi]|settiman[ae]|ann[oi]|dag(?:en)?|weken
    |maand(?:en)?|jaar|д[еня]\w*|недел\w*|месяц\w*|года?|лет)"""


def _ago(unit: str, unspaced_unit: str, *others: str) -> re.Pattern[str]:
    span = rf"{_AMOUNT}\ ?{unit}\b\.?(?:,?\ (?:and\ )?\d+\ ?(?:{_BRIEF_UNIT}|{_LONG_UNIT})\b)*"
    forms = [
        rf"\b{span}\ (?:ago|fa|geleden|atrás|назад)\b",
        rf"\b(?:vor|il\ y\ a|hace|há)\ {span}",
        rf"\d+\ ?(?:{unspaced_unit})\ ?(?:前|전)",
    ]
    return _pattern("|".join([*forms, *others]))


_JUST_NOW = r"\b(?:just\ now|(?:moments|seconds)\ ago|gerade\ eben|à\ l['’]instant|только\ что)|たった今|刚刚|방금"
_MINUTES_AGO = _ago(_BRIEF_UNIT, "秒|分|分钟|分鐘|時間|小时|小時|초|분|시간", _JUST_NOW)
_DAYS_AGO = _ago(
    _LONG_UNIT,
    "日|天|週間|周|[かヶカ个個]月|年|일|주|개월|년",
    r"(?:\b(?:updated|posted|published|edited|active|seen):?\ )(?:yesterday|today|last\ (?:week|month|year))\b",
    r"^(?:yesterday|last\ (?:week|month|year))$",
)
_COUNT = r"\d[\d,.]*(?:\ \d{3})*\ ?[km万千]?\+?"
_COUNTED = r"""(?:(?:page\ ?)?views?|likes?|shares|reads|hits|visits|visitors|followers|(?:up)?votes\ up|upvotes?|reactions?
    |claps|(?:users?|people|members?|guests?)\ (?:are\ )?(?:online|viewing|watching|found\ this)|aufrufe|besucher|vues
    |visites|visiteurs|visitas|vistas|visualizaciones|visualizações|visualizzazioni|просмотр\w*|조회수?)"""
_COUNTER = _pattern(
    rf"""
    (?<![\w.,]){_COUNT}\ ?{_COUNTED}\b(?!\ (?:of|per|a|to|in|from|at|for)\b) | \b{_COUNTED}(?:\ count(?:er)?)?\ ?[:(]\ ?{_COUNT}
    | ^{_COUNTED}\ {_COUNT}$ | \b(?:viewed|read|visited|accessed)\ {_COUNT}\ times | \bvisitor\ (?:number|no\.?|\#)\ ?{_COUNT}
    | (?<![\w.,]){_COUNT}(?:回視聴|次浏览|次阅读|閲覧) | (?:浏览|阅读|閲覧|访问)(?:量|数|次数)?[:：]\ ?{_COUNT}
    """
)
_YEARS = r"(?:19|20)\d\d(?:\ ?[-–—,]\ ?(?:(?:19|20)?\d\d|present))*"
_ALWAYS = _pattern(
    rf"""
    (?:©|\(c\)|\bcopyright\b)[^\d]{{0,40}}?(?P<years>{_YEARS}) | (?P<years_first>{_YEARS})\ ?©
    | \b(?:generated|rendered|loaded|served|processed|created|executed|took)\b[^\d]{{0,12}}
      (?P<took>\d+[.,]\d+\ ?(?:s|sec\w*)\b|\d[\d.]*\ ?(?:ms|milli\w+)\b)
    | \b(?:(?:request|ray|trace|session|correlation|visitor)[ _-]?id|(?:csrf[ _-]?)?token|nonce|session)\W{{1,4}}
      (?P<token>(?=[\w-]*\d)[\w+/=-]{{8,}})
    """
)
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\ ?[ap]\.?m\b\.?)?"
_WITH_SECONDS = re.compile(r"(?<![\d:])\d{1,2}:\d\d:\d\d(?![\d:])")
_SAYS_NOW = _pattern(
    r"""
    \b(?:(?:current|server|local|system)[ _](?:date|time)(?:\ and\ time)?|today\ is|today['’]s\ date|it\ is\ (?:now|currently)
    |(?:the\ )?time\ (?:now|is)|page\ (?:was\ )?(?:generated|rendered|loaded|served)|(?:generated|rendered)[ _]?(?:at|on)
    |heute\ ist|aktuelle\ (?:uhr)?zeit|nous\ sommes\ le|hoy\ es|hora\ actual|сегодня(?=\W+\d))\b|現在時刻|当前时间
    """
)
_CALENDAR_WORD = r"""(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?
    |apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?
    |[ap]\.?m|utc|gmt|(?-i:[A-Z]{1,3}T)|[tz]|st|nd|rd|th|at|uhr)"""
_MOMENT = _pattern(rf"(?:\d|(?<![^\W\d]){_CALENDAR_WORD}(?![^\W\d])|[-:/.,+ 年月日])+")
_STAMP_LABEL = _pattern(
    r"\W*(?:(?:last\ |page\ )?(?:updated?|refreshed|checked|generated|time|now|date|as\ of|timestamp)(?:\ at|\ on)?)?\W*"
)
_HAS_DIGIT_OR_AGO = re.compile(r"\d|ago|now|day|last|eben|instant|что|[今刚방]|vor |il y a|hace |há | fa\b|geleden", re.I)
# A longer line is a sentence, in which "5 years ago" or "300 visitors" is a statement.
_LABEL_WORDS = 12


def without_passing(line: str, *, in_table: bool = False) -> str:
    """A line of plain text without its clocks, ages, counters, copyright years and tokens."""
    if not _HAS_DIGIT_OR_AGO.search(line):
        return line
    line = _ALWAYS.sub(lambda match: match[0].replace(match[match.lastgroup or 0], ""), line)
    line = _MINUTES_AGO.sub(_age, line)
    is_sentence = line.endswith((".", "。")) and line.count(" ") >= 5
    for pattern in (_DAYS_AGO,) if in_table else (_DAYS_AGO, _COUNTER):
        if not is_sentence or pattern is _COUNTER and _is_only_counter(line) or _IS_BYLINE.match(line):
            line = pattern.sub(_age if pattern is _DAYS_AGO else "#", line)
    return line if in_table else _without_clock(line)


_IS_BYLINE = _pattern(r"(?:\w+\ ){0,4}(?:updated|posted|published|edited|modified|asked|answered|submitted|viewed)\b")


def _is_only_counter(line: str) -> bool:
    return bool(re.search(r"(?i)visitor n|times\.$|online|viewing|found this|watching", line))


def _age(match: re.Match[str]) -> str:
    label = re.match(r"(?i)(?:updated|posted|published|edited|active|seen):? ", match[0])
    return f"{label[0] if label else ''}~"


def _without_clock(line: str) -> str:
    """A moment is a clock if the line calls it the present, or gives it to the second and says nothing else."""
    if label := _SAYS_NOW.search(line):
        moment = next((each for each in _MOMENT.finditer(line, label.end()) if re.search(r"\d", each[0])), None)
        if moment and moment.start() - label.end() < 20:
            return line[: moment.start()] + line[moment.end() :]
    if _WITH_SECONDS.search(line):
        rest = _MOMENT.sub(lambda each: "" if _WITH_SECONDS.search(each[0]) else each[0], line)
        if _STAMP_LABEL.fullmatch(rest):
            return rest + "~"
    return line
