"""The words with which sites count their own audience, for use within larger patterns."""

VIEWS = r"""
    (?:page ?)?views? | hits | visits | visitors? | reads | (?:seiten)?aufrufe | zugriffe | besucher | vues | visites
    | visiteurs | lectures | affichages | clics | visitas | visitantes | vistas | visto | lecturas | visualizaciones
    | visualizações | acessos | visualizzazioni | visite | visitatori | letture | weergaven | bezoekers | visningar
    | besökare | visninger | katselu\w* | kävij\w* | odsłon\w* | wyświetle\w+ | odwiedzin\w* | zobrazen[íi] | přístupů
    | návštěv\w* | návštev\w* | megtekintés\w* | látogató\w* | vizualizări | vizitatori | accesări | pregleda
    | posjet\w* | peržiūr\w* | skatījum\w* | görüntülen?me | okun(?:ma|du) | ziyaretçi\w* | baxış | dilihat | dibaca
    | pengunjung | kunjungan | pelawat | tayangan | lượt (?:xem|truy cập|đọc) | truy cập | просмотр\w* | посетител\w*
    | посещени\w* | перегляд\w* | відвідувач\w* | преглед\w* | προβολές | εμφανίσεις | επισκέπτες | դիտում\w* | ნახვა
    | (?:ال)?(?:زيارات|مشاهدات|زوار) | مشاهدة | بازدید\w* | צפיות | आगंतुक\S* | দর্শনার্থী | পরিদর্শন | ভিজিটর
    | (?:จำนวน)?(?:ผู้|การ)?เข้าชม | 조회수? | 방문자수?
    | (?:浏览|瀏覽|阅读|閲覧|访问|点击|點閱|アクセス)(?:量|数|次数|人次)?
"""
REACTIONS = r"""
    likes? | shares | followers | upvotes? | reactions? | claps | comments? | downloads | ratings
    | reviews | kommentare? | bewertungen | commentaires? | comentarios? | comentários? | commenti | recensioni
    | reseñas | abonnés | seguidores | me gusta | curtidas | reacties | komentar\w* | yorum | комментари\w* | скачиваний
    | スキ | フォロワー | いいね | 下载(?:量|次数) | 点赞 | 좋아요 | 댓글
"""
