"""The parameters of a link that belong to one visit, and not to the place that it leads to."""

import re
from functools import lru_cache
from urllib.parse import unquote

from watcher.extract.wordlists import any_of

_TRACKING = any_of(
    r"""
    (?:utm_|mtm_|hsa_|_hs|__hs|pd_rd_|pf_rd_|x-amz-|x-goog-|__cf|_branch|oly_|vero_|_nc_|_trk|gad_)[\w-]*
    | pk_(?:campaign|source|medium|content|kwd|keyword|cid|vid) | mc_[ce]id | utm | _gac? | _gl
    | (?:g|fb|ms|d|y|tt|tw)clid | [gw]braid | int_?cmp | cmpid | icid | s_cid | sjid | mibextid | ajs_\w+
    | igshid | mkt_tok | hsctatracking | hslang | srsltid | spm | trk(?:info)? | ref_(?:src|url)? | refurl
    | referr?er
    | (?:php|j|asp)sess(?:ion)?id\w* | cfid | cftoken | \w*nonce | \w*[cx]srf\w* | sig(?:nature)? | hmac | key-pair-id
    | _ | oscsid | zenid | nocache | cache_?bust\w* | chash | usg | xtor | at_(?:medium|campaign) | itok
    | return[_-]?(?:to|ur[il])
    """
)
# These also name things, as in ?session=118 or ?token=eth, so their value must look made by a machine.
_AMBIGUOUS = any_of(
    r"""
    \w*sess(?:ion)?_?(?:id|key)? | sid | qid | policy | \w*token | (?:\w+_)?auth | expires | ts | timestamp
    | cb | cache\w* | rand(?:om)?\d? | rnd | \w*clid | mcid
    | \w*(?:request|visit(?:or)?|query|distinct|tracking|correlation|click|device|anonymous|impression)[_-]?id
    """
)
_NUMBERED_VISIT = any_of(r"(?:rand(?:om)?|rnd|cb)=[\d.]{3,} | (?:\w*sess(?:ion)?_?id|token)=[a-z]*\d[a-z\d]{5,}")
# Elsewhere than on a sign-in page, a redirect is where the link leads.
_SIGNS_IN = any_of(r"log[_-]?(?:in|on|out) | sign[_-]?(?:in|up|out) | auth | register | account")
_WAY_BACK = any_of(r"(?<![^&])redirect[_-]?(?:to|ur[il])=[^&]*")
# A signed link also says how long it is good for.
_SIGNED = re.compile(r"(?:^|&)(?:sig|signature|hmac|oh|token)=", re.IGNORECASE)
_OF_A_SIGNATURE = frozenset("se st skt ske oe oh exp expiry expire expires".split())
_TIME = re.compile(r"20\d\d-\d\d-\d\d(?:T[\d:.]+Z?)?|\d{5,}")
_MOMENT_OR_DRAW = re.compile(r"1\d{9}(?:\d{3}|\.\d+)?|20\d{10,15}|\d{16,}|0\.\d{8,}")
_HASH = re.compile(r"(?<![^\W_])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8,}(?![^\W_])", re.IGNORECASE)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RUN = re.compile(r"[A-Za-z\d]+")
SHORTEST_TOKEN = 16
_LONGER_THAN_A_NAME = re.compile(rf"[A-Za-z\d]{{{SHORTEST_TOKEN}}}")
_COMMIT = re.compile(r"[\da-f]{7,12}|[\da-f]{40}")


def lasting(path: str, query: str) -> str:
    is_signed = bool(_SIGNED.search(query))
    query = _WAY_BACK.sub("", query) if _SIGNS_IN.search(path) else query
    return "&".join(part for part in query.split("&") if part and not _is_of_the_visit(part, is_signed))


def is_random(value: str) -> bool:
    """A time stamp, a hash, or a jumble. A name turns between cases and digits seldom, and breaks between its words."""
    if _MOMENT_OR_DRAW.fullmatch(value) or _HASH.search(value):
        return True
    runs = _RUN.findall(value)
    turns = len(_PIECE.findall(value)) - len(runs)
    return turns >= 4 and 8 <= sum(map(len, runs)) <= 5 * turns


def names_a_commit(name: str, value: str) -> bool:
    return name in ("ref", "h", "sha") and bool(_COMMIT.fullmatch(value))


@lru_cache(maxsize=4096)
def _is_of_the_visit(parameter: str, is_signed: bool) -> bool:
    name, _, value = parameter.partition("=")
    if is_signed and name.lower() in _OF_A_SIGNATURE:
        return bool(_TIME.fullmatch(unquote(value))) or is_random(value)
    if _TRACKING.fullmatch(name) or _NUMBERED_VISIT.fullmatch(parameter):
        return True
    if name == "ref":
        # It also names branches and orders, which may be short jumbles.
        return len(value) >= SHORTEST_TOKEN and is_random(value) and not names_a_commit(name, value)
    return bool(_AMBIGUOUS.fullmatch(name) and (is_random(unquote(value)) or _LONGER_THAN_A_NAME.search(value)))
