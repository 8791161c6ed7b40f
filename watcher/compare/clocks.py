"""The present date and time, and the moment when a whole site was last touched."""

import re

from watcher.compare.clauses import goes_on
from watcher.extract.chrome.phrases import DAY, NAME_DAY
from watcher.extract.wordlists import any_of

_DIGIT = re.compile(r"\d")
_WITH_SECONDS = re.compile(r"(?<![\d:])\d{1,2}:\d\d:\d\d(?![\d:])")
# With a one-digit hour and no date or zone, it is how long something took.
_DURATION = re.compile(r"\D*\d:\d\d:\d\d(?:\.\d+)?")
# A time that someone has set, which a clock seldom shows.
APPOINTED = re.compile(r"\d:(?:\d[05]:00|59:59)(?!\d)")
_SAYS_NOW = any_of(
    r"""
    \b(?:(?:current|server|system|(?<![,(])(?<!, )(?<! at )local) (?:date|time)(?: and time)?(?=:| is|\W*$|\W+\d)
    |(?:(?<![^\W\d] )|(?-i:(?=[TI])))(?:today is|it is (?:now|currently))|today['’]s date|^it is(?= \d\d?:\d\d)
    |(?:time|utc) now|the time is|page (?:was )?(?:generated|rendered|loaded|served)
    |(?:(?<! are )(?<! be )generated|(?<![^\W\d] )rendered) (?:at|on)|^printed from \S+ on|^abgerufen am
    |aktuelle (?:uhr)?zeit|hora (?:actual|oficial|local)|heure (?:locale|actuelle)
    |(?:current|local) time (?:in|on|at) [^\d:]{2,25}(?=:| is))
    | 現在時刻 | ^本日は(?=[\d年月日]+(?:[(（].[)）])?です) | ページ生成 | 当前时间
    """
)
MOMENT = any_of(
    r"""
    (?:[-\d:/.,+ 年月日]|(?<![^\W\d])(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?
    |feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?
    |dec(?:ember)?|[ap]\.?m|utc|(?-i:[A-Z]{1,3}T)|[tz]|st|nd|rd|th|at|on|um|uhr)(?![^\W\d]))+
    """
)
# Unlike a version, a price or a plain number.
_TIME_OR_DATE = any_of(rf"\d:\d\d|(?<![\d.])\d\d?\.\d\d(?!\.\d\b)|\d{{4}}|\d/\d|\d-[a-z]{{3}}-|\d月|{DAY.pattern}")
_ONLY_A_LABEL = any_of(
    r"\W*(?:(?:last |page )?(?:updated?|refreshed|checked|generated|time|now|date|as of|timestamp)(?: at| on)?)?\W*"
)
# Where month and weekday may be in any language: a few words and numbers that end with the year, and perhaps the time.
_DATE = r"""
    \W{0,3}(?:[^\s\d]{2,14} ){0,3}(?:\d{4}[-./年] ?\d\d?[-./月] ?\d\d?日?|\d\d?\D{1,16}(?:\d\d?\D{1,2})?\d{4}
    |\d\d?/\d\d?/\d\d)(?:\W{1,3}(?:\w{1,3} )?\d\d?[:.h]\d\d(?::\d\d)?(?: ?[ap]m)?)?
"""
_TODAY_OR_SITE_STAMP = any_of(
    rf"""
    (?:\b(?:heute ist|nous sommes le|aujourd['’]hui,? (?:nous sommes|c['’]est)|hoy es|hoje é|oggi è|vandaag is het
    |i ?dag [äe]r det|tänään on|(?:dziś|dzisiaj) jest|dnes je|danas je|astăzi este|днес е)
    | ^(?:сегодня|сьогодні|bugün|hôm nay|hari ini)(?=\W+\S+,) | 今天是 | \b(?:site|portal) atualizado em
    | \b(?:web ?)?(?:site|portal) (?:was )?(?:last )?
    (?:updated?|built|published|generated)(?: on)? | \b(?:mise à jour|aktualisierung|actualización|atualização
    |aggiornamento|aktualizacj[ai]|обновлени[ея]|оновлення) (?:d[eou]l? |der )?(?:site|website|sitio|sito|portal[eu]?
    |serwisu|bip|сайт[ау])){_DATE} | {NAME_DAY.pattern}\D{{0,50}}$
    """
)
_ORDER_COUNTDOWN = any_of(r"\border within \d+ ?(?:h|hrs?|hours?),? \d+ ?(?:m|mins?|minutes?)\b")


def without_named_moments(line: str) -> str:
    """Without what the line itself calls the present, the site's last update, or the time left to order."""
    line = _ORDER_COUNTDOWN.sub("~", _TODAY_OR_SITE_STAMP.sub("~", line))
    if label := _SAYS_NOW.search(line):
        moment = next((each for each in MOMENT.finditer(line, label.end()) if _DIGIT.search(each[0])), None)
        if moment and moment.start() - label.end() < 20 and _ends_a_stamp(moment):
            return line[: moment.start()] + line[moment.end() :]
    return line


def _ends_a_stamp(moment: re.Match[str]) -> bool:
    leads_to_a_place = moment[0].endswith((" at ", " on "))
    return bool(_TIME_OR_DATE.search(moment[0])) and (leads_to_a_place or not goes_on(moment.string, moment.end()))


def without_bare_clock(line: str) -> str:
    """A moment is a clock if the line gives it to the second and says nothing else."""
    if _WITH_SECONDS.search(line) and not (_DURATION.fullmatch(line) or APPOINTED.search(line)):
        rest = MOMENT.sub(lambda each: "" if _WITH_SECONDS.search(each[0]) else each[0], line)
        if _ONLY_A_LABEL.fullmatch(rest):
            return rest + "~"
    return line
