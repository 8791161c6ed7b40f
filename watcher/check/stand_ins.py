"""A short notice that has taken a document's place. Alone it might be content, so the snapshot before it decides."""

import re
from pathlib import Path

from watcher.compare.words import plain_text
from watcher.extract.chrome.phrases import is_sentence
from watcher.extract.phrasing import KNOWN_LANGUAGE, odds_of, share_known
from watcher.extract.values import Reading, Unreadable
from watcher.extract.wordlists import any_of
from watcher.text import one_line

# The model also knows errors and maintenance. A status page speaks of those too, so it is only asked after a loss.
WEIGHTS = Path(__file__).with_name("stand_ins.bin")
# Log odds of 50%, 73% and 88%.
_EVEN, _SURE, _VERY_SURE = 0, 1, 2
# It speaks to the visitor about the visit.
_TURNS_AWAY = any_of(
    r"""
    \b(?:ro)?bots?\b | captcha | scrap(?:er|ing) | crawler | challenge validation | processing your request | \bwaf\b
    | (?:not|are|['’]re) (?:a )?human | робот | 验证 | 安全检测 | ロボット | 로봇 | your ip
    | (?:ihre|votre|tu|su|seu) ip\b | rate.?limit | too many (?:requests|connections)
    | (?:quota|limit|count|requests)\W*(?:\w+\W){0,3}(?:exceed|reached) | exceed\w*\W(?:\w+\W){0,3}(?:quota|limit)
    | requests (?:this|too) (?:quickly|fast) | requests.exceeds | than we allow | zu viele anfragen | trop de requêtes
    | quota de requêtes | demasiadas (?:solicitudes|peticiones) | troppe richieste | muitas (?:solicitações|requisições)
    | zbyt wiele zapytań | лимит запросов | много запросов | 过于频繁 | アクセスが集中 | 접속 대기 | waiting room
    | you are (?:now )?in (?:line|(?:a|the) queue) | warteschlange | wachtrij | file d['’]attente | sala de espera
    | (?:not |un)available (?:in|from) (?:your|most) | in ihre[mr] (?:land|region) | dans votre (?:pays|région)
    | (?:en [ts]u|n[ao] s[eu]+a?) (?:regi[óã][no]|país) | before you continue | (?:accept|enable|allow) cookies
    | cookies (?:are )?(?:turned off|disabled|required) | update your browser | unsupported browser
    | browser (?:is )?(?:not supported|out of date) | session (?:has )?(?:timed out|expired)
    | sitzung (?:ist )?abgelaufen | session a expiré | sesión (?:ha )?(?:expirado|caducado) | invalid token
    | (?:invalid|valid)[ _](?:api |access.)+key | calls per (?:sec|minute) | automated (?:tool|requests|traffic|queries)
    | (?:unusual|suspicious) traffic | users ahead of you | (?:vpn|proxy) or (?:proxy|vpn)
    | (?:we and our|wir und unsere|wij en onze|nous et nos)\W[\d ]*part
    | (?:acesso|acceso|accès|zugriff) (?:bloque|bloqué|negado|denegado|refusé|verweigert) | nel tuo paese
    """
)
_IS_FOR_GOOD = any_of(
    r"""
    shut(?:s|ting)? ?down | clos(?:ed|ing) | discontinu | no longer | retired | permanently | eingestellt | geschlossen
    | fermé | cerrad | encerrad | chius | закрыт | 終了 | 停止运营 | 종료
    """
)
_NAMES_A_FAULT = any_of(
    r"error|exception|fail|unavailable|try again|timed? ?out|not found|denied|forbidden|unauthori|maintenance"
)
_REPORTS_A_STATE = any_of(r"status|operational|systems|uptime|\b(?:is|are) (?:up|down|online)\b|maintenance|outage")
_HEADING = re.compile(r"^#{1,2} .+", re.MULTILINE)
_WORD = re.compile(r"\w{4,}")
_A_WORD = re.compile(r"[^\W\d]{2}")
# The top-level names of JSON, and the root of XML.
_OUTER_NAME = re.compile(r'^  "[^"\n]+":|^<[\w.-]+', re.MULTILINE)
_LONGEST_NOTICE, _LONGEST_MESSAGE, _SHORTEST_DOCUMENT, _QUOTED = 1500, 200, 300, 120
_LONG_PROSE = 3000
_MOST_KEPT, _MOST_LEFT = 0.25, 0.6
_ADVICE = 'This usually passes. If that is the page now, set content = "page".'


def stand_in(old: str, old_title: str, old_type: str, new: Reading, *, is_private: bool = False) -> Unreadable | None:
    if _is_only_its_heading(old, old_title, new.text):
        return Unreadable("the page is empty but for its heading", _ADVICE)
    if len(new.text) > _LONGEST_NOTICE or not _is_replaced(old, new.text):
        return None
    words = " ".join(plain_text(line) for line in new.text.split("\n") if not line.startswith("```"))
    # The site's name says nothing of what has happened.
    known = set(old_title.split())
    said = " ".join([*(word for word in new.title.split() if word not in known), words])
    if _is_a_passing_notice(said, old, old_title, new, is_alien=_is_alien(old, old_title, old_type, new)):
        quotation = "" if is_private else f" (“{one_line(words or said, _QUOTED)}”)"
        return Unreadable(f"the site answered with a notice instead{quotation}", _ADVICE)
    if new.empty_but_for and _has_shrunk(old, new.text) and not _IS_FOR_GOOD.search(said):
        return Unreadable(f"the page is empty but for {new.empty_but_for}", _ADVICE)
    return None


def _is_a_passing_notice(said: str, old: str, old_title: str, new: Reading, *, is_alien: bool) -> bool:
    has_shrunk, may_be_for_good = _has_shrunk(old, new.text), bool(_IS_FOR_GOOD.search(said))
    turns_away = bool(_TURNS_AWAY.search(said)) and not may_be_for_good
    if not is_alien and _is_of_a_kind(old, new):
        # An API wraps its refusals as it does its data.
        return has_shrunk and new.text.startswith("```") and turns_away
    # A site's own page may be a post about refusals.
    is_own = _share_a_word(old_title, new.title)
    if turns_away and not is_own:
        return True
    needed = _VERY_SURE if may_be_for_good else _SURE if (is_own and not turns_away) or not has_shrunk else _EVEN
    return (has_shrunk or is_alien) and odds_of(said, WEIGHTS) > needed and share_known(said) >= KNOWN_LANGUAGE


def _is_only_its_heading(old: str, old_title: str, new: str) -> bool:
    """A list may run empty, but nobody withdraws a long text without a word."""
    if not _HEADING.fullmatch(heading := new.strip()):
        return False
    lines = old.split("\n")
    prose = sum(len(line) for line in lines if line[:1].isalpha() and is_sentence(line))
    return prose >= _LONG_PROSE and (heading in lines or plain_text(heading) in old_title)


def _has_shrunk(old: str, new: str) -> bool:
    return len(old) >= _SHORTEST_DOCUMENT and len(new) < len(old) * _MOST_LEFT


def _is_replaced(old: str, new: str) -> bool:
    lines, heading = set(new.split("\n")), _HEADING.search(old)
    kept = sum(len(line) for line in old.split("\n") if line in lines and not line.startswith("```"))
    return kept < len(old) * _MOST_KEPT and not (heading and heading[0] in lines)


def _is_alien(old: str, old_title: str, old_type: str, new: Reading) -> bool:
    """A file, a small record or a page of one line is shorter than a notice, so another kind or title must tell."""
    if old_type == new.media_type == "text/html":
        is_retitled = bool(old_title) and not _share_a_word(old_title, new.title)
        return is_retitled and len(old) < _LONGEST_NOTICE and not _REPORTS_A_STATE.search(f"{old_title} {old}")
    # The model has seen too little data to tell a new shape of it from a fault.
    if new.media_type != "text/html" and not _NAMES_A_FAULT.search(new.text):
        return False
    if old.startswith("```") and new.text.startswith("```"):
        was, now = (set(_OUTER_NAME.findall(text)) for text in (old, new.text))
        return bool(was and now) and was.isdisjoint(now)
    return _format(old_type) != _format(new.media_type) or (old_type == "text/plain" and not _A_WORD.search(old))


def _format(media_type: str) -> str:
    return re.split("[/+]", media_type)[-1]


def _is_of_a_kind(old: str, new: Reading) -> bool:
    """An API that reports its own fault does so in its usual shape."""
    # A short page about bots or quotas may be rewritten whole.
    if new.media_type == "application/pdf" or (len(old) < _LONGEST_NOTICE and _TURNS_AWAY.search(old)):
        return True
    if new.media_type == "text/plain":
        return len(new.text) > _LONGEST_MESSAGE
    names = set(_OUTER_NAME.findall(new.text)) if new.text.startswith("```") else set()
    return bool(names) and len(names.intersection(_OUTER_NAME.findall(old))) >= len(names) / 2


def _share_a_word(old_title: str, new_title: str) -> bool:
    was, now = (set(_WORD.findall(title.lower())) or {title} for title in (old_title, new_title))
    return bool(old_title and was & now)
