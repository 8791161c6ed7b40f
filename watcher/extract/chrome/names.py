"""What a page's markup calls its own parts: tags, ARIA roles, and the words in classes and ids."""

import re
from enum import StrEnum
from functools import lru_cache

from turbohtml import Element

from watcher.extract.wordlists import any_of, without_layout


class Part(StrEnum):
    MENU = "menu"
    HEADER = "site header"
    FOOTER = "footer"
    SIDEBAR = "sidebar"
    COOKIES = "cookie banner"
    DIALOG = "dialog"
    PROMO = "promotion"
    ADVERT = "advertisement"
    SHARE = "share widget"
    RELATED = "related links"
    CLOCK = "clock or counter"
    WEATHER = "weather widget"
    FORM = "form"
    CONTROL = "control"
    SCREEN_READER = "label for screen readers"
    AUTHOR = "author box"
    NOTICE = "notice"
    AUXILIARY = "not meant for print or for search engines"
    ADD_ON = "another maker's widget"
    OVERLAY = "overlay"
    OUTSIDE = "outside the main content"


_TAGS = {
    "nav": Part.MENU,
    "header": Part.HEADER,
    "footer": Part.FOOTER,
    "aside": Part.SIDEBAR,
    "dialog": Part.DIALOG,
    "form": Part.FORM,
    "search": Part.FORM,
    "button": Part.CONTROL,
    "select": Part.CONTROL,
    "textarea": Part.CONTROL,
    "input": Part.CONTROL,
}
_TEXT_TAGS = frozenset("h1 h2 h3 h4 h5 h6 tr pre code dt dd main".split())
_ROLES = {
    "navigation": Part.MENU,
    "menu": Part.MENU,
    "menubar": Part.MENU,
    "toolbar": Part.MENU,
    "banner": Part.HEADER,
    "contentinfo": Part.FOOTER,
    "complementary": Part.SIDEBAR,
    "dialog": Part.DIALOG,
    "alertdialog": Part.DIALOG,
    "tooltip": Part.DIALOG,
    "search": Part.FORM,
    "button": Part.CONTROL,
    "listbox": Part.CONTROL,
    "combobox": Part.CONTROL,
}
# Matched against whole words, joined by hyphens. The first part that matches is taken.
_WORDS = {
    Part.COOKIES: r"""
        \w*cookie\w* | consent | gdpr | pdpa | lgpd | rodo | kvkk | cerez | onetrust | cmplz | didomi | cky | truste
        | osano | usercentrics | cc-(?:window|banner) | iubenda | tarteaucitron | axeptio | klaro | borlabs
    """,
    Part.ADD_ON: r"""
        (?:data-tables|dt)-(?:length|filter|search|info|paginate|paging) | rsbtn | readspeaker | vlibras | userway
        | goog-te | gtranslate | (?:esri|leaflet-control|ctrl)-attrib\w* | \w*captcha | aura-error | altmetric-embed
        | dimensions-badge | rich-snippet-hidden | sphx-glr-timing | (?:online|birthday)-list | uptime-(?:percent|value)
        | (?:slider?|carousel|gallery)-counter
    """,
    Part.SCREEN_READER: r"""
        sr-only | visually-?hidden | screen-?reader\w* | skip\w* | assistive | element-invisible | hidden-accessible
    """,
    Part.FOOTER: r"""
        \w*footer\w* | foot | ftr | piede | colophon | copyright | doormat | pied | fuss(?:zeile|bereich)? | rodape
        | pie(?:(?:de)?pagina)? | pidval | voet(?:tekst|er)? | stopka | pati(?:ck|čk)a | lablec | subsol | podval
        | sidfot | bunn | alatunniste | podnozje | altbilgi | dibu | chan-trang
    """,
    Part.MENU: r"""
        \w{0,8}navi? | meniu | menyu? | daohang | miga[sj] | ariane
        | nav(?:bar|i|igation|igator|links?|box|list|group)\w* | \w*navigation | \w{0,8}menu(?:bar|s|e|item)?
        | breadcrumbs?\w* | crumbs? | pagination | pager | paging | toc | table-of-contents? | toolbar
        | (?:page|article)-?tools | (?:font|text)-?(?:resize|size)r | top-?bar | utility | [gls]nb | drawer
        | jump-?box | off-?canvas | flyout | (?:lang|language|locale|country|currency)-?(?:switch
        |select|pick)\w* | quick-?links | (?:post|entry|article|blog)-(?:tags|cats|categories|labels) | tag-?cloud
        | (?:cat|tags)-links | prev-?next | next-(?:post|article|link) | prev(?:ious)?-(?:post|article|link)
    """,
    Part.DIALOG: r"""
        modal | popup | pop-up | popover | lightbox | dialog | tooltip | mini-?cart
        | chat-?(?:bot|widget|assistant|window) | live-?chat | kefu | toasts? | snack-?bar
        | intercom-(?:launcher|lightweight)
    """,
    Part.ADVERT: r"""
        ads? | ad(?:slot|box|unit|space|banner|container|wrap\w*|sense|rotate) | advert(?:s|isements?)? | adsbygoogle
        | dfp | carbonads | ethicalads | rekla(?:ma?|me) | publicidade? | publicite | werbung | iklan | quangcao
    """,
    Part.SHARE: r"""
        share(?!-(?:price|capital|value)) | sharing | sharedaddy | social\w* | addthis | addtoany | follow
        | feedback | helpful | (?:article|page)-(?:votes
        |rat(?:e|ing)) | compartir | partage | teilen
    """,
    Part.PROMO: r"""
        newsletter | subscribe | sign-?up | log-?in | sign-?in | promo | promotion | cta | call-to-action
        | sticky-(?:bar|top|header|banner) | floating-(?:button|bar) | top-?(?:banner|header) | app-banner
        | advertis\w* | sponsored | upsells? | announcement-?bar | hello-?bar | paywall
        | comment-(?:respond|form) | respond | disclosure-text | affiliate-\w+
    """,
    Part.RELATED: r"""
        related(?!-?(?:doc|file|download|attach))\w* | (?<!plan-)recommend(?:ed|ations?)?(?!-plan) | trending
        | popular | read-next
        | more-(?:posts|stories|articles) | cross-?sells? | similar-(?:products|posts|articles|items|courses)
        | recently-viewed | most-(?:read|viewed) | relacionad[oa]s
    """,
    Part.WEATHER: r"weather(?!-(?:alert|warn|notice|clos))|wetter|meteo|clima|pogoda|pocasi|cuaca|hava-?durumu|tianqi",
    Part.FORM: r"search-?(?:form|box|bar|widget)|facets?",
    Part.CLOCK: r"""
        clock | countdown | current-?(?:date|time) | (?:todays?|now|live)-?(?:date|time) | date-?today | reloj | relogio
        | horloge | fecha-?(?:actual|hoy) | (?:hit|v?visit(?:ors?)?|views?)-?count\w* | histats
    """,
    Part.AUTHOR: r"""
        author-(?:bio|box|card|description|desc|profile|info) | about-(?:the-)?author
        | user-?(?:details|extras|stats|title) | post-?profile | author-pane
    """,
    Part.NOTICE: r"alerts?|notice|emergency|warning",
    Part.SIDEBAR: r"\w*side-?bar\w*|aside|rail|widget-area|^side$|side-?(?:col|panel|area)",
    Part.HEADER: r"""
        header | masthead | head | hdr | kopf(?:zeile|bereich)? | cabecera | encabezado | cabecalho | en-?tete | testata
        | intestazione | naglowek | hlavicka | fejlec | antet | shapka | sidhuvud | zaglavlje | toubu | dau-trang
    """,
    Part.CONTROL: r"btn|button",
    Part.AUXILIARY: r"nocontent|noprint|(?:hidden|dont)-print|print-(?:none|hidden|hide)",
}
_PATTERNS = [(part, any_of(rf"(?:^|-)(?:{words})(?:-|$)")) for part, words in _WORDS.items()]
_ANY_WORD = re.compile(rf"(?:^|-)(?:{'|'.join(map(without_layout, _WORDS.values()))})(?:-|$)")
_AT_THE_BOTTOM = re.compile(r"(?=.*position\s*:\s*fixed)(?=.*(?<!-)bottom\s*:)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Generated names spell "ad" or "nav" by chance. They have digits among their letters, or change case at every turn.
_HASH = re.compile(r"(?<![^-_])(?:[^-_]*?[^-_\d]\d+[^-_\d]|\d+[^-_\d]|[a-z]{0,3}(?:[A-Z]{1,2}[a-z]){2,}[A-Z]*$)[^-_]*")
# Names that tell of a state, a topic or a layout, as in has-sidebar and category-social-media.
_NOT_A_PART = any_of(
    r"""
    (?:^|-)(?:has|with|without|no|not|is|show|hide|tag|category|categories|cat|topic|term|type|layout|under|below
    |after)- | -(?:open|enabled|active|offset|height|color|font|padding|margin|spacing)$
    | -style- | ^(?:text|bg|border|p[trblxy]|m[trblxy])-
    """
)


def part_of(element: Element) -> tuple[Part | None, bool]:
    """Also whether a tag or role declares it, which authors choose with more care than a class or an id."""
    tag, role = element.tag, element.attr("role")
    if declared := (role and _ROLES.get(role)) or _TAGS.get(tag):
        return declared, True
    if tag in _TEXT_TAGS:
        return None, False
    classes, name = element.attr("class"), element.attr("id")
    if part := (classes and named_part(classes)) or (name and named_part(name)):
        return part, False
    # A site's own elements, such as <app-footer>, are named like classes.
    if "-" in tag and (own := named_part(tag)) is not Part.PROMO:
        return own, False
    style = element.attr("style")
    return Part.OVERLAY if style and _AT_THE_BOTTOM.match(style) else None, False


def words_in(name: str) -> str:
    """A class or id as lower-case words joined by hyphens, however it joins them itself."""
    return "-".join(_WORD.findall(_HASH.sub("", name))).lower()


@lru_cache(maxsize=20_000)
def named_part(names: str) -> Part | None:
    parts = [part for name in names.split() if (part := _part_named(name))]
    return min(parts, key=list(_WORDS).index) if parts else None


@lru_cache(maxsize=50_000)
def _part_named(name: str) -> Part | None:
    if name in ("no-print", "print:hidden"):
        return Part.AUXILIARY
    # Utility classes such as top-[var(--header)] and md:sr-only.
    if ":" in name or "[" in name or "(" in name or len(name) > 80:
        return None
    words = words_in(name)
    if not _ANY_WORD.search(words) or _NOT_A_PART.search(words):
        return None
    return next(part for part, pattern in _PATTERNS if pattern.search(words))
