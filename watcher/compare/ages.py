"""How long ago something was, as in "5 minutes ago"."""

import re

from watcher.compare.units import DAYS, HOURS, LONGER, MINUTES, SECONDS
from watcher.extract.wordlists import any_of

_AMOUNT = (
    r"(?:(?:about|over|almost|less than|more than) )?(?:(?<!\d)\d+|\b(?:an?|one|a few|eine[mr]?|une?|una|uma?|een))"
)
_BRIEF_UNIT, _LONG_UNIT = f"(?:{SECONDS}|{MINUTES}|{HOURS})", f"(?:{DAYS}|{LONGER})"
# Words that leave no doubt, so that whatever stands between them and the number is a unit of time.
_ANY_AGO = any_of(
    r"""
    (?<!\d)\d+ ?\S{1,12} (?:sedan|siden|síðan|sitten|tagasi|temu|ezelőtt|önce|əvvəl|(?:yang )?(?:lalu|lepas)|trước|тому
    |назад|бұрын|oldin|պահ|առաջ|წინ|πριν|پیش|قبل|پہلے|पहले|अघि|আগে|முன்|(?:i?li[yz]opita))(?!\w)
    | (?<!\w)(?:před|pred|prije|pre|преди|пре|prieš|pirms|acum|fa|πριν(?: από)?|منذ|قبل|לפני) \d+ [^\s\d]{1,12}$
    | (?<!\d)\d+ ?\S{1,8}ที่(?:แล้ว|ผ่านมา) | (?<!\d)\d+ (?:perce|órája|napja|hete|hónapja|éve)\b
    """
)
# The same sign means "before" when the sentence goes on, as in 20分前までに.
_PAST = r"[前전](?:(?![^\W\d_a-z]|[:：])|(?=に?(?:更新|投稿|公開|[发發][布佈表]|回[复覆]|[来來][自源]|[阅閱浏瀏])))"


def _ago(unit: str, unspaced_unit: str, others: str) -> re.Pattern[str]:
    span = rf"{_AMOUNT} ?{unit}\b\.?(?:,? (?:and )?\d+ ?(?:{_BRIEF_UNIT}|{_LONG_UNIT})\b)*"
    after, before = "ago|fa|geleden|atrás|назад", "vor|il y a|hace|há"
    vaguely = "(?:etwa |über |environ |plus d['’e] ?|más de |mais de |cerca de )?"
    return any_of(
        rf"""
        {span} (?:{after})\b | \b(?:{before}) {vaguely}{span}(?!\w*(?: d['’]| de\b))
        | (?<![\dの在は])\d+ ?(?:{unspaced_unit}) ?{_PAST} | {others}
        """
    )


_SPEAKS_OF_AGE = any_of(r"ago|now|day|week|last |vor |eben|il y a|instant|hace|há| fa|gele|atrás|назад|что|[前전今刚]")
_MINUTES_AGO = _ago(
    _BRIEF_UNIT,
    "秒|分|分钟|分鐘|時間|小时|小時|초|분|시간",
    r"\b(?:just now|(?:moments|seconds) ago|gerade eben|à l['’]instant|только что)|たった今|刚刚|방금 전",
)
_DAYS_AGO = _ago(
    _LONG_UNIT,
    "日|天|週間|周|[かヶカ个個]月|年|일|주|개월|년",
    r"""
    (?:^|(?<=ed )|(?<=ed: )|(?<=ed this )|(?<=[·•] ))
    (?:yesterday|(?<!closed )(?<=\W)(?:today|this week)|last (?:week|month|year))(?:\W*$|(?= [·•] ))
    """,
)
_BYLINE = any_of(
    r"""
    (?:\w+ ){0,4}(?:updated|posted|published|edited|modified|asked|answered|submitted)\b
    | .{0,200}\b(?:added|opened|uploaded) by \S+ \d+ \w+ ago\.$
    """
)
# The date beside it says the same, and stays.
_SPAN = rf"{_AMOUNT} {_LONG_UNIT}(?:(?:,| and) \d+ {_LONG_UNIT})*"
_BESIDE_ITS_DATE = any_of(
    rf"""
    (?:(?<=20\d\d \()|(?<=-\d\d-\d\d \())(?:in {_SPAN}|{_SPAN} ago)(?=\))
    | \b(?:in {_SPAN}|{_SPAN} ago)(?= ?\((?:\d\d? \w+ 20\d\d|20\d\d-\d\d-\d\d)\))
    """
)
_WITHOUT_AGO = any_of(
    rf"""
    (?:(?<=^last updated )|(?<=^last pushed )|(?<=^this post is )|(?<=^this article is ))
    {_AMOUNT} (?:{_BRIEF_UNIT}|{_LONG_UNIT})(?=$| by | old\b)
    """
)
# As in "Tests taken 48 hours ago are not accepted", and in what is older than any post.
_RULE_FOLLOWS = any_of(
    r" (?:are|is|will|can|cannot|may(?! \d)|must|shall|need|do not|does not|no longer|or (?:more|less))\b"
)
_LIMIT_PRECEDES = any_of(r"\b(?:at (?:least|most)|no|not|up to|höchstens|mindestens|au (?:moins|plus)|al menos) $")
_LIMIT_OR_ERA = any_of(r"less than \d+ (?!sec|min) | (?:\w+ ){0,2}(?:[4-9]\d|\d{3,}) years")
_SET_AS_A_LIMIT = any_of(r"\b(?:issued|taken|bought|purchased|booked|paid|signed|expired|born|held) $")
_LONGEST_BYLINE, _LONGEST_LIMIT = 80, 12


def without_ages(line: str, *, is_sentence: bool) -> str:
    """In a sentence, "5 years ago" is a statement."""
    line = _WITHOUT_AGO.sub("~", line) if line.startswith(("Last ", "This ")) else line
    line = _BESIDE_ITS_DATE.sub("~", line) if "(" in line and "20" in line else line
    if _SPEAKS_OF_AGE.search(line):
        line = _MINUTES_AGO.sub(_masked, line)
        if not is_sentence or _BYLINE.match(line):
            line = _DAYS_AGO.sub(_masked, line)
    return line if is_sentence or len(line) > _LONGEST_BYLINE else _ANY_AGO.sub("~", line)


def _masked(age: re.Match[str]) -> str:
    """Unless it is the limit that a rule sets."""
    before = age.string[max(0, age.start() - _LONGEST_LIMIT) : age.start()]
    is_a_limit = _LIMIT_PRECEDES.search(before) or (age[0].startswith("more ") and _SET_AS_A_LIMIT.search(before))
    return age[0] if is_a_limit or _LIMIT_OR_ERA.match(age[0]) or _RULE_FOLLOWS.match(age.string, age.end()) else "~"
