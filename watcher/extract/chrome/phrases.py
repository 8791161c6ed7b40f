"""Wording that marks a line as a control, or as worth keeping wherever it stands."""

from watcher.extract.chrome.names import Part
from watcher.extract.wordlists import MONTH, any_of

# Matched against a whole link or button.
CONTROL = any_of(
    r"""
    (?:skip|jump) (?:to|navigation)\b.{0,30} | (?:back|return|go back|scroll) to .{0,25} | go to top | back
    | top of (?:the )?page | top | (?:log|sign) ?(?:in|up|out)\b.{0,20} | register | create (?:an |free )?account
    | my account | subscribe(?: now)? | (?:share|follow us)(?: (?:this|on|via)\b.{0,20})? | tweet | pin it
    | print(?: this)?(?: page)? | follow | reply | facebook | twitter | linkedin | instagram | pinterest | youtube
    | whatsapp | tiktok | reddit | (?:open |close |toggle |main )?(?:menu|navigation) | search | close
    | copy(?: (?:link|page|code|url))? | (?:read|learn|see|show|view|load|find out) (?:more|less|all) | continue reading
    | (?:previous|next|prev|older|newer)(?: (?:page|posts?|article|topic|entries))? | home | blog
    | edit(?: (?:this )?page| on \w+)? | (?:view|copy) (?:page )?as markdown | about(?: us)? | newsletters? | permalink
    | report | quote | reply \w+ \w+ | rss(?: feed)? | accessibility | open in app
    | add to (?:wish ?list|favou?rites|compare) | write a review | ask (?:a )?question | (?:add|post|leave) a comment
    | terms(?: of (?:use|service))? | privacy policy | cookie (?:policy|settings|preferences) | contact us | get started
    | sitemap | zum (?:haupt)?inhalt.{0,12} | nach oben | anmelden | teilen | drucken | weiterlesen | mehr erfahren
    | suchen? | aller au .{0,25} | haut de page | se connecter | connexion | partager.{0,15} | imprimer | lire la suite
    | (?:saltar|ir) al? contenido.{0,12} | iniciar sesión | compartir | imprimir | leer más | volver arriba | buscar
    | condividi | stampa | accedi | compartilhar | leia mais | delen | lees meer | inloggen | udostępnij | drukuj
    | войти | поделиться | наверх | подробнее | печать | ログイン | シェア | 印刷 | ページの先頭へ\w{0,3}
    | 本文へ\w{0,6} | 登录 | 注册 | 分享 | 打印 | 返回顶部 | 로그인 | 공유하기 | 인쇄 | 본문 ?바로가기
    """
)
# Those of them that a text may offer or list too.
ALSO_CONTENT = any_of(
    r"sign ?up|register|report|terms|privacy|accessibility|facebook|twitter|linkedin|instagram|pinterest|youtube|tiktok"
)
# How a trail of breadcrumbs begins.
TRAIL = any_of(
    r"""
    (?:you are here|sie (?:sind|befinden sich) hier|vous êtes ici|(?:usted |você )?está (?:aquí|aqui|en)
    |(?:ti trovi|sei) in|u bent hier|du [äe]r h[äe]r|jesteś tutaj|вы здесь|現在の?位置|現在地|(?:您的|当前)位置) ?[:：]
    """
)
PAGER = any_of(r"(?:prev|zurück|vorher|précédent|anterior|前).*\n(?:next|weiter|nächste|suivant|siguiente|próxim|次).*")
SHARING_ADDRESS = any_of(
    r"/(?:sharer?|sharing|shareArticle|intent/\w+|pin/create|submit|send)\b.*[?&](?:u|url|text)=|^mailto:\?|wa\.me/\?"
)
# Buttons that tell whether something can be had.
AVAILABILITY = any_of(
    r"""
    sold out | stock | available | add to (?:cart|bag|basket) | buy now | pre-?order | coming soon | notify me
    | (?:get|buy|book) tickets | ^not (?:yet )?on sale | (?:apply|register|enroll?|book) now
    | registration (?:opens|is|full) | filled | (?:course|class|event) (?:is )?full | (?:places?|seats?|spots?) left
    | \(disabled\)$ | wait(?:ing)? ?list | fully booked | closed | download | ausverkauft | ausgebucht | verfügbar
    | warenkorb | épuisé
    | complet$ | disponib | panier | agotado | carrito | esaurito | carrello | esgotado | uitverkocht | winkelwagen
    | ^(?:comprar|acheter|(?:jetzt )?kaufen|acquista|купить)\b | koszyka | varukorg | sepete | 购买 | 購入
    | наличии | корзину | 売り切れ | 在庫 | カート | 售罄 | 缺货 | 购物车 | 품절 | [$€£¥₹] ?\d | \d ?[$€£¥₹]
    """
)
PRICE = any_of(r"[$€£¥₹] ?[1-9]|[1-9]\d* ?[$€£¥₹]")
# The whole label of a status light.
STATE = any_of(
    r"""
    (?:not |un)?(?:available|included|supported) | yes | no | sold | booked | open(?:ed)? | closed | on hold
    | operational | degraded.{0,12}
    | (?:partial |major )?outage | (?:under )?maintenance | delayed | cancell?ed | ja | nein
    | geöffnet | geschlossen | oui | non | ouverte? | fermée? | sí | abiert[oa] | cerrad[oa] | apert[oa] | chius[oa]
    """
)
REVISED = any_of(
    r"""
    (?:updated?|revised|modified|reviewed|edited|amended|altered|changed|effective|current as of|stand:|aktualisiert
    |geändert|mis(?:e)? à jour|modifi|actualiza|aggiorna|atualiza|bijgewerkt|обновлен|更新|수정).{0,40}\d
    """
)
PAGE_REVISED = any_of(
    r"(?:(?:this )?page (?:was )?(?:last )?(?:updated|modified|edited|reviewed)|last revised).{0,20}\d"
)
DAY = any_of(
    rf"""
    \b(?:\d\d?\D{{1,12}}20\d\d\b | 20\d\d[-/年] ?\d\d?[-/月] ?\d | \d\d?(?:st|nd|rd|th)? {MONTH} | {MONTH} \d\d?\b)
    """
)
WEEKDAY = any_of(
    r"""
    [a-z]{3,6}day|[a-z]{3,7}tag|mittwoch|[a-z]{3,6}d[iì]|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo
    |sabato|domenica|\w+-feira|[a-z]{2,6}dag|senin|selasa|rabu|kamis|jum'?at|sabtu|minggu|понедельник|вторник|среда
    |четверг|пятница|суббота|воскресенье
    """
)
# The date with its weekday, as sites show it above every page.
TODAY = any_of(
    rf"(?:today is |today:? )?(?:{WEEKDAY.pattern}),? (?:\w+ )?\d.{{0,25}}\d{{4}}(?:\W{{1,3}}\d\d?:\d\d.{{0,12}})?"
)
NAME_DAY = any_of(r"\b(?:imieniny|svátek má|meniny má|névnap\w*|namnsdag|nimipäivä\w*)\b")
COPYRIGHT = any_of(r"©|\(c\) ?\d{4}|copyright\W{1,6}\d{4}|all rights reserved|alle rechte vorbehalten|droits réservés")
PICTURE_CREDIT = any_of(r"\b(?:photo|foto|image|bild|illustration)\b|getty|shutterstock|adobe stock|unsplash")
# Parents and planners give consent too.
_OF_DATA = r"""
    \bdata\b | donn[ée]es | \bda[dt]os | priva | partner | track | personal | advertis | \bads\b | analy | technolog
    | brows | manag | preferenc | setting | (?:web|this )site
"""
COOKIES = any_of(
    rf"""
    cookie | куки | クッキー | 쿠키 | çerez | eväste | galletas | คุกกี้ | ciasteczk | süti | kakor | kolačić
    | бисквитк | تعريف الارتباط | עוגיות | (?:{_OF_DATA}).{{0,200}}consent | consent.{{0,200}}(?:{_OF_DATA})
    """
)
CONSENT = any_of(
    r"""
    (?:i |alle? |tout )?(?:accept|agree|allow|reject|decline|deny|got it|ok|understand|close|dismiss|akzept|zustimm
    |ablehn|einverstanden|verstanden|j['’]accepte|refus|acept|aceit|accett|akkoord|akcept|godk|hyväks|прин|соглас|同意
    |接受|동의|ยอมรับ|kabul|setuju|terima|đồng ý|souhlas|rozumi|zgadzam|elfogad|entendi|ho capito|погодж|موافق|قبول)
    """
)
USES_COOKIES = any_of(r"\b(?:uses?|verwende[nt]|nutz\w+|utili[sz]\w+|usa\w*|gebruik\w+) (?:\w+ )?cookies\b")
GOES_ON = any_of(r"continu|proceed|cancel|stay|go back|ok|close|weiter|schließen|fermer|cerrar|chiudi|sluiten")
LEAVING = any_of(r"you(?: are|['’]re) (?:now |about to )?(?:leav|exit)(?:e|ing)?\b.{0,60}(?:site|\.gov|\.com)")
ABOUT_THE_BROWSER = any_of(r"javascript|\bbrowser|internet explorer|cookies")
# A link that is styled as a button, leads on and tells nothing.
INVITATION = any_of(
    r"""
    (?:get|start|try|request|schedule|talk|speak|contact|call|learn|see|view|explore|discover|shop|join|sign|log|read
    |find|watch|browse|show|share|subscribe|back|book (?:a|your)|check out|let['’]s|follow|load|donate)(?: [^\d ]+){0,3}
    """
)
# A button for what a page has promised, and has at last.
AWAITED = any_of(
    r"""
    (?:(?:view|see|read|check|watch|start|begin|submit) (?:the |your |an? )?(?:full |online )?(?:results|application
    |agenda|minutes|programme|timetable|decision|recording|livestream)|apply (?:online|here))\W*
    """
)
# What a banner above the page says when it sells something. One that says anything else may be a notice.
PROMOTION = any_of(
    r"""
    \d ?% (?:off|discount|rabatt|de (?:réduction|descuento)) | \b(?:save (?:up to )?[$€£\d]|half (?:off|price)
    |black friday|cyber monday|(?:flash|spring|summer|winter|holiday) sale|(?:use|promo) code
    |free (?:\w+ )?(?:shipping|delivery)
    |free (?:trial|credits)|save \d+ ?%|off your first|months? free|giveaway|livraison (?:offerte|gratuite)
    |env[ií]o gratis|(?:kostenloser|gratis) versand|frete grátis|in (?:free )?credits|webinar|introducing|announcing
    |raise[sd] (?:[$€£]|an? |our )|series [a-f]\b
    |we['’]re hiring|product hunt|join (?:us (?:at|for|on|in)\b|our )|[$€£]\d+ off|(?:is|are) (?:now )?(?:here
    |live)\b|just (?:launched|dropped)
    |(?:try|get) it (?:now|free|today)|save your (?:seat|spot)|get (?:your )?tickets|read the (?:story|blog|report))
    | ^(?:meet (?!the |with )|🎉|🚀|✨|🔥)
    """
)
# What no promotion says, whatever its box is called.
WARNING = any_of(
    r"""
    \b(?:shut(?:s|ting)? ?down|clos(?:ed|ing|ure)|discontinu|no longer|sunset|deprecat|end of (?:life|support|service)
    |will be (?:deleted|removed)|outage|cancell?ed|postponed|suspend|emergency|warning|advisory
    |breaking (?!news$)\w|degraded|disrupt|recall|delay|maintenance|breach|vulnerab
    |(?:updat|chang)\w+ (?:to )?our (?:terms|privacy|pric))
    """
)
SALES_PITCH = any_of(
    r"""
    (?:get|book|request|schedule|start|watch|try|claim)\b.{0,20}\b(?:demo|quote|trial|consultation|call|free|started
    |touch)\b.{0,15} | (?:talk|speak) (?:to|with) .{0,20} | contact (?:us|sales).{0,10} | shop (?:now|all)
    """
)
# A whole line that labels a widget, whether or not it is a link.
WIDGET_LABEL = any_of(
    r"""
    advertisements? | sponsored | anzeige | werbung | publicité | publicidad | реклама | 广告 | 広告 | loading
    | share(?: (?:this|it|on|via)\b.{0,10})? | follow us(?: on.{0,15})?
    | (?:table of contents|on this page|in this article) | \d+ min(?:ute)?s? read
    | (?:read(?:ing)? time|temps de lecture|lesezeit|lesedauer|t[ie]+mpo d[ei] le[ict]+ura)\b.{0,20}
    | jump to(?: .{0,15})? | (?:sort|filter)(?: (?:&|and) (?:sort|filter))?(?: by)?
    | (?:add to|save to) (?:wish ?list|favou?rites) | (?:link )?copied(?: to clipboard)? | skip to .{0,20}
    | (?:was|is|did you find) (?:this|it) (?:\w+ )?(?:helpful|useful)\?.{0,12}
    | did this (?:\w+ )?(?:(?:answer|solve) your \w+|help.{0,4})\? | war dies\w* .{0,20}hilfreich\? | ce.{0,30}utile ?\?
    | ¿.{0,20}útil.{0,20}\? | est[ea] .{0,20}útil\? | (?:read|show|see|load|view|hide) (?:more|less|details)
    | back to top | filters | menu
    | (?:ctrl|⌘|cmd)\W{0,3}\w | search | powered by .{0,25} | comments are closed | no comments(?: yet)?
    | join date:? .{0,20} | (?:posts|reaction score|reputation): [\d,]+
    | (?:web)?site (?:was )?(?:last )?(?:updated|built)\b.* | loading \w+ | search (?:this|the) (?:site|blog)
    | (?:view|see) all (?:posts|articles) by .{0,30} | reply (?:with quote|by email|to this \w+) | click to expand
    | add .{0,25}as a preferred source.* | (?:article|story) continues below | you are not logged in | no responses yet
    | (?:log|sign) ?(?:in|up) | please fill out this field | submit (?:a )?correction | report (?:inappropriate|abuse).*
    | who is online | rate this (?:page|article)\b.* | 0?0:00 ?/ ?\d+:\d\d
    | select (?:an? )?(?:size|colou?r|option) | page \d+ of \d+
    | このページ(?:の\w{2})?は.{0,12}(?:役に立ち|分かりやすかった|見つけやすかった).{0,6}
    """
)
_SMALL_PRINT_WORDS = """
    commission ffiliate Associate published kismet CAPTCHA browser submi Script javascript register logged ご覧
""".split()
_SMALL_PRINT = any_of(
    r"""
    (?:may|might|we|i) (?:earn|receive) (?:an? )?(?:\w+ )?commission(?!s? from (?!.*(?:link|purchas|buy)))
    | (?:contains?|may contain) affiliate links
    | as an amazon associate | email address will not be published(?! \w) | uses akismet | protected by recaptcha
    | pdf形式のファイルをご覧
    | browser does not support the | your submission has been received | went wrong while submitting
    | (?:please enable|need to enable) javascript
    | must (?:be logged in|log in or register) to (?:post|comment|reply|leave|vote|rate|view|see|use this)
    """
)
# Headings of the sections that sites append to their content.
SECTIONS = {
    Part.RELATED: any_of(
        r"""
        (?:related|similar|recommended|popular|trending|suggested|more|other|recent|latest) (?:\w+ )?(?:posts?|articles?
        |stories|blogs?|reads?|reading|topics|threads|products|content|recipes|guides|searches|items)(?: you .{0,20})?
        | related(?: \w+ that .{0,25})? | (?:other \w+ )?you (?:may|might) (?:also )?(?:like|enjoy|be interested).{0,20}
        | (?:keep|continue) (?:reading|exploring).{0,12} | (?:read(?: this)?|up|check out) next | read (?:more|also)
        | also (?:read|in the news) | more to explorer? | .{0,20}also (?:bought|viewed) | frequently bought together
        | more (?:from|like this|on this).{0,30} | recommended for you | most (?:read|popular|viewed)
        | .{0,15}(?:customers|people) (?:also|who).{0,50} | recently viewed.{0,12} | (?:article |post )?tags
        | categories | archives | recent comments | ähnliche \w+ | das könnte .{0,30}interessieren | (?:à )?lire aussi
        | articles (?:similaires|liés) | (?:artículos|noticias|posts) relacionad[oa]s | (?:también )?te puede interesar
        | leia também | (?:artigos|notícias|matérias) relacionad[oa]s | mais lidas | lo más (?:leído|visto)
        | leggi anche | articoli correlati | articles (?:associés|connexes) | les plus lus | verwandte \w+
        | meistgelesen\w* | gerelateerde \w+ | lees ook | läs också | mest läst\w* | zobacz (?:też|także) | podobne \w+
        | benzer \w+ | (?:berita|artikel) (?:terkait|lainnya|(?:ter)?populer) | baca juga | (?:tin|bài viết) liên quan
        | читайте также | похожие \w+ | популярное | читайте також | (?:أخبار|مقالات) ذات صلة | 関連記事
        | .{0,20}こんな\w{2,3}も.{0,12} | おすすめ(?:記事)? | 人気記事 | 相关(?:文章|新闻|推荐|阅读) | 热门\w\w
        | 관련 ?(?:기사|글)
        """
    ),
    Part.PROMO: any_of(
        r"""
        subscribe (?:to|for) .{0,40} | sign up (?:to (?:get|receive|stay)|for .{0,25}\b(?:news|e-?mail|update|offer|deal
        |alert|digest|insight|tips|free\b)).{0,40} | (?:join|get) .{0,25}(?:newsletter|mailing list|inbox).{0,15}
        | newsletters? | stay (?:up to date|updated|in the \w+|connected|in touch).{0,20}
        | (?:never|don['’]t) miss (?:out|an?\b|our).{0,20} | ready to .{0,45}\? | get started (?:today|now|for free)
        | (?:leave|post|add) a (?:reply|comment).{0,15} | このページ\w{0,8}アンケート | \w{0,25}ご意見をお聞かせください
        """
    ),
    Part.AUTHOR: any_of(r"(?:about|meet) the (?:authors?|writer)"),
}
# Those of them that can only head other pages than this one, however little it has to say.
SUGGESTS = any_of(
    r"related|similar|also|you m|könnte|ähnlich|similaires|interes|relacionad|correlati|gerelateerd|похожие|こんな|相关"
)
# A line that points from the middle of an article to another.
SEE_OTHER = any_of(r"(?:related|recommended|read (?:more|also|next)|also read|(?:à )?lire aussi|lesen sie auch) ?:")
OF_THE_DAY = any_of(r"(?:quote|thought|joke|tip) (?:of|for) the day\b|(?:zitat|spruch) des tages|citation du jour")
# Headings of a page's own lists that menus use too, so that the phrasing model is unsure of them.
RECORDS = any_of(r"\b(?:attachments|documents|downloads|minutes|sub-?processors|anlagen|annexes|adjuntos|allegati)$")
FOOTER_LINK = any_of(r"privacy|impressum|datenschutz|mentions légales|aviso legal|site ?map|terms of|webmaster")
# How a line begins that asks something of the visitor for the site's sake.
APPEAL = any_of(
    r"""
    (?:subscribe|sign ?up|join|get|receive|stay|want)\b.{0,70}\b(?:newsletters?|inbox|mailing list) | (?:subscribe
    |sign ?up) (?:to|for) (?:our|the latest|updates|e-?mail|free|an? (?:new |free )?account) | (?:log
    |sign) ?in (?:or \w+ ?\w* )?to (?:comment|reply|post|join|leave|view|see|vote)
    | (?:already|don['’]t) have an account | (?:please )?share (?:this|with|on|your thoughts) | follow (?:us|me)\b
    | (?:like|enjoy(?:ed)?|love) (?:this|what you)\b.{0,30}\? | join (?:the (?:conversation|discussion)|[\d,]+k?\+)
    | (?:get|book|request|schedule|start|claim) (?:an?|your) (?:\S+ )?(?:demo|quote|trial|consultation)\b\D*$ | (?:try
    |get started|start)\b\D{0,30}\b(?:for free|free trial)\D*$ | (?:get in touch|let['’]s (?:talk|chat|connect))$
    | (?:download|get) (?:our|the) (?:\w+ )?app$ | thank(?:s| you)\b.{0,30}(?:subscrib|signing up|your (?:inbox
    |feedback)) | an official website of the | official websites use \.gov | secure \.gov websites use
    | here['’]s how you know
    """
)


# What scripts add to a page to measure fonts.
FONT_PROBE = any_of(r"(\w{1,8})(?: \1){20,}|(?:mmmwwlli\S{0,12} ?|m{8,}lli ?|besbswy ?)+")


def is_sentence(text: str) -> bool:
    return text.endswith("。") or (text.endswith((".", "!", "।")) and text.count(" ") >= 3)


def is_revision_line(text: str) -> bool:
    """Whether it dates this page, and not the whole site."""
    return bool(REVISED.search(text)) and not COPYRIGHT.search(text) and "site" not in text.lower()


def is_small_print(text: str) -> bool:
    """Looking for a word first is many times quicker than the pattern."""
    found = any(map(text.__contains__, _SMALL_PRINT_WORDS)) and _SMALL_PRINT.search(text)
    # Among other statements, or with a figure, it is a clause of the terms.
    return bool(found and text.count(". ", 0, found.start()) < 2 and not any(map(str.isdecimal, text)))
