"""Pages that answer 200 but stand in for the real one: challenges, error pages and shells that scripts fill."""

import re

from turbohtml import Document, Element

from watcher.extract.values import Refusal
from watcher.extract.wordlists import any_of

# A page that says more than this is about challenges or errors, rather than being one.
_SHORT = 1000
_VERY_SHORT = 300
_BESIDE_A_LOGIN, _A_POST, _FIELDS_OF_A_FORM = 100, 200, 3
_CHALLENGE_MARKUP = """
    #challenge-form, #challenge-running, #challenge-error-text, #challenge-stage, #cf-wrapper, #cf-error-details,
    .cf-browser-verification, #px-captcha, #sec-if-cpt-container, #anubis_challenge, #ddg-captcha, #cmsg,
    iframe[src*="_Incapsula_Resource"], iframe[src*="captcha-delivery"], form[action*="validateCaptcha"]
"""
_CHALLENGE_TITLE = any_of(
    r"""
    (?:just a moment|one moment,? please|attention required|access denied|security check(?:point)?|(?:human
    |bot) verification|ddos-guard|client challenge|robot check|captcha|un instant|nur einen moment|un momento
    |request rejected|are you a (?:robot|human))\W*(?:$|[|–-])
    """
)
_CHALLENGE = any_of(
    r"""
    checking (?:your browser|if the site connection) | (?:verify|verifying|confirm|prove) (?:that )?you(?: are
    |['’]re) (?:a |not a )?(?:human|robot|bot) | sure you(?: are|['’]re) not a (?:ro)?bot | are you a (?:robot|human)
    | enable javascript and cookies to continue | pardon our interruption | unusual traffic from
    | complete the (?:security check|captcha) | incapsula incident | you have been blocked | requested url was rejected
    | verifying your (?:browser|connection) | request is being verified | press (?:&|and) hold to confirm
    | ddos protection by | disable any ad blocker | sie (?:ein mensch|kein roboter) sind
    | vous (?:êtes (?:un )?humain|n['’]êtes pas un robot) | no (?:eres|es) un robot | вы не робот
    | проверка (?:вашего )?браузера | 人机验证 | ロボットではない
    """
)
_ERROR = any_of(
    r"""
    \b(?:40[0134]|429|50[0234])\W{1,3}(?:bad |forbidden|unauthorized|not found|too many|internal|service|gateway)
    | internal server error | service temporarily unavailable | error establishing a database | (?:could not|unable to
    |cannot|can't) connect to (?:the |local )?(?:database|mysql) | sqlstate\[
    | \b(?:db|database|sql|mysql) (?:\w+ )?(?:error|failed) | fatal error: | traceback \(most recent
    | server error in '.*' application | critical error on (?:this|your) website
    | website encountered an unexpected error | application error: a | don't have permission to access | (?:site|page
    |we)(?: is| are|['’]re) (?:currently |temporarily )?(?:down for|under(?:going)?) (?:\w+ )?maintenance
    | unavailable for scheduled maintenance | request could not be satisfied
    """
)
_SPEAKS_OF = any_of(
    r"""
    \b(?:(?:users|customers|visitors|clients) \w+ | fix\w* | resolv\w+ | investigat\w+ | retr(?:y|ies) | handles?
    | returns) .{0,25}$
    """
)
_WAITING = any_of(
    r"""
    (?:^|(?<=[.!]))(?=[^.!]*(?:enabl|disabl|requir|need|support|turn|aktiv|activ|habilit|включ|有効
    |启用))[^.!]*javascript[^.!]* | (?:please )?(?:enable it[^.!]{0,30}|wait(?: a moment| while[^.!]{0,40})?|(?:loading
    |redirecting)(?: [^\W\d]+){0,2}),? | chargement(?: en cours)? | (?:wird ge)?laden | lädt | cargando | carregando
    | caricamento | загрузка | 読み込み中 | 加载中 | 로딩 ?중 | skip to (?:main |page )?content | laddar(?: \w+)?
    | por favor,? espere | \{\{[^{}]{1,80}\}\} | sorry to interrupt css error refresh
    """
)
_LOADING = any_of(r"(?:loading|chargement|wird geladen|cargando|carregando|caricamento|загрузка)\b.{0,30}(?:…|\.\.\.)")
_MOUNT = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, app-root, [ng-view], [data-reactroot], main"
_FRAME = (
    "nav, header, footer, aside, noscript, template, svg, dialog, [role=navigation], [role=dialog], [class*=cookie]"
)
_FIELDS = "form :is(input:is([type=text], [type=email], [type=tel], :not([type])), select)"
_MENU = ":is(nav, header) :is(a ~ a, li ~ li)"
_PICTURES = "img[src]:not(noscript *), frame[src], iframe[src]"


def refuse_if_blocked(tree: Document, title: str) -> None:
    body = tree.select_one("body")
    text = _short_text(body) if body else None
    if text is None:
        return
    title = " ".join(title.lower().split())
    # Within a site's own menus, a page is what its heading says. It may report an outage or have a form with a captcha.
    if tree.select_one(_MENU) and (heading := tree.select_one("h1:not(header *, nav *)")):
        text = _short_text(heading) or text
        if sum(map(_length, tree.select("p:not(header *, footer *, nav *)"))) > _A_POST:
            text = title = ""
    # A form that asks for more than an answer is the site's own, and only has a captcha.
    challenges = _CHALLENGE.search(text) and len(tree.select(_FIELDS)) < _FIELDS_OF_A_FORM
    if _CHALLENGE_TITLE.match(title) or challenges or tree.select_one(_CHALLENGE_MARKUP):
        advice = "The site turns programs away. Check it less often, watch its feed, or try browser = true."
        raise Refusal("the site answered with a bot challenge", advice)
    # An error page opens with its error. A status page may mention one further down.
    if (error := _ERROR.search(f"{title} {text[:100]}")) and not _only_mentions(error, title, tree):
        raise Refusal(f"the site answered with an error page ({error[0].strip(':[')!r})", "This usually passes.")


def _only_mentions(error: re.Match[str], title: str, tree: Document) -> bool:
    """As a status page or a changelog does, in "Some users see 502 Bad Gateway" or "Fix database error"."""
    if error.start() < len(title):
        return False
    texts = (" ".join(each.text.lower().split()) for each in tree.select("p, li"))
    return any(_SPEAKS_OF.search(text.partition(error[0])[0]) for text in texts if error[0] in text)


def refuse_if_login(body: Element) -> None:
    """For a page that was reached by a redirect, or with credentials, and so is not meant to be a login form."""
    if body.select_one("input[type=password i]") and (text := _short_text(body)) is not None:
        form = body.select_one("form:has(input[type=password i])")
        if len(text) - len((form and _short_text(form)) or "") < _BESIDE_A_LOGIN:
            raise Refusal("the site answered with a login form", "Renew the watch's login in `headers` or `steps`.")


def refuse_if_hollow(tree: Document, body: Element, *, scripts_unrun: bool) -> None:
    text = _short_text(body)
    if text is not None and len(text) < _VERY_SHORT and (onward := _onward_address(tree)):
        raise Refusal(f"the page only forwards to {onward}", "Watch that address instead.")
    if scripts_unrun and _is_shell(body, text):
        raise _shell()
    if text == "" and not body.select_one(_PICTURES):
        raise Refusal("the page is empty")


def is_waiting(body: Element) -> bool:
    """Whether a short page says that it is loading, or has the empty place of an application."""
    if _short_text(body) is None:
        return False
    return bool(body.select_one(f":is({_MOUNT}):empty")) or any(map(_LOADING.fullmatch, body.stripped_strings))


def refuse_if_only_framed(blocks: list[str]) -> None:
    """For the content of a page that is waiting: a heading and a copyright line are its frame."""
    if not any(line[0] != "#" and "©" not in line and _has_words(_WAITING.sub("", line)) for line in blocks):
        raise _shell()


def _shell() -> Refusal:
    return Refusal("the page is an empty shell that its scripts fill in", "Set browser = true.", needs_browser=True)


def _is_shell(body: Element, text: str | None) -> bool:
    if text is not None and not _has_words(_WAITING.sub("", text)):
        return bool(text or not body.select_one(_PICTURES) or body.select_one(_MOUNT))
    # Menus and a footer around the empty place of an application.
    if not any(not _has_words(_WAITING.sub("", _short_text(each) or "")) for each in _short(body.select(_MOUNT))):
        return False
    frame = [each for each in body.select(_FRAME) if not (each.parent and each.parent.closest(_FRAME))]
    if any(each.select_one("h1, article") and len(each.text) > _SHORT for each in frame):
        return False
    unframed = _length(body) - sum(map(_length, frame))
    return unframed < 40


def _short(elements: list[Element]) -> list[Element]:
    return [each for each in elements if _short_text(each) is not None and not each.select_one(_PICTURES)]


def _short_text(element: Element) -> str | None:
    """In lower case. None if there is much of it."""
    words: list[str] = []
    length = 0
    for string in element.stripped_strings:
        words += (new := string.lower().split())
        if (length := length + sum(map(len, new)) + len(new)) > _SHORT:
            return None
    return " ".join(words)


def _length(element: Element) -> int:
    return sum(map(len, element.text.split()))


def _has_words(text: str) -> bool:
    return bool(text.strip(" .,…!×"))


def _onward_address(tree: Document) -> str | None:
    meta = tree.select_one("meta[http-equiv=refresh i]:not(noscript *)")
    match = re.match(r"\s*\d\s*[;,]\s*url\s*=\s*['\"]?([^'\"\s]+)", (meta and meta.attr("content")) or "", re.I)
    return match and match[1][:200]
