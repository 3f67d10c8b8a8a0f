"""Names that mean something to MediaWiki or on Wikimedia's wikis, in lower case."""

from __future__ import annotations


def _names(text: str) -> frozenset[str]:
    return frozenset(name.replace("_", " ") for name in text.split())


LANGUAGE_PREFIXES = _names("""
    aa ab ace ady af ak als alt am ami an ang ann anp ar arc ary arz as ast atj av avk awa ay az
    azb ba ban bar bat-smg bbc bcl bdr be be-tarask be-x-old bew bg bh bho bi bjn blk bm bn bo bpy
    br bs btm bug bxr ca cbk-zam cdo ce ceb ch cho chr chy ckb co cr crh cs csb cu cv cy da dag de
    dga din diq dsb dtp dty dv dz ee el eml en eo es et eu ext fa fat ff fi fiu-vro fj fo fon fr
    frp frr fur fy ga gag gan gcr gd gl glk gn gom gor got gpe gsw gu guc gur guw gv ha hak haw he
    hi hif ho hr hsb ht hu hy hyw hz ia iba id ie ig igl ii ik ilo inh io is it iu ja jam jbo jv ka
    kaa kab kbd kbp kcg kg kge ki kj kk kl km kn knc ko koi kr krc ks ksh ku kus kv kw ky la lad lb
    lbe lez lfn lg li lij lld lmo ln lo lrc lt ltg lv lzh mad mai map-bms mdf mg mh mhr mi min mk
    ml mn mni mnw mo mos mr mrj ms mt mus mwl my myv mzn na nah nan nap nb nds nds-nl ne new ng nia
    nl nn no nov nqo nr nrm nso nup nv ny oc olo om or os pa pag pam pap pcd pcm pdc pfl pi pih pl
    pms pnb pnt ps pt pwn qu rki rm rmy rn ro roa-rup roa-tara rsk ru rue rup rw sa sah sat sc scn
    sco sd se sg sgs sh shi shn si simple sk skr sl sm smn sn so sq sr srn ss st stq su sv sw syl
    szl szy ta tay tcy tdd te tet tg th ti tig tk tl tly tn to tok tpi tr trv ts tt tum tw ty tyv
    udm ug uk ur uz ve vec vep vi vls vo vro wa war wo wuu xal xh xmf yi yo yue za zea zgh zh
    zh-classical zh-cn zh-min-nan zh-tw zh-yue zu
""")

INTERWIKI_PREFIXES = _names("""
    arxiv b bugzilla c commons d doi f foundation gerrit google gutenberg hdl imdbname imdbtitle
    incubator iso639-3 m mail mediawikiwiki mediazilla meta metawiki metawikimedia mw n oeis
    oldwikisource outreach phab phabricator pmid q rfc s species toolforge translatewiki v voy w
    wikia wikibooks wikidata wikifunctions wikimedia wikinews wikiquote wikisource wikispecies
    wikitech wikiversity wikivoyage wikt wiktionary wmf
""")

# The English names work on every wiki, and no dump lists them unless it is English.
FILE_NAMESPACES = _names("file image")
CATEGORY_NAMESPACES = _names("category")
OTHER_NAMESPACES = _names("""
    media special talk user user_talk project project_talk file_talk image_talk mediawiki
    mediawiki_talk template template_talk help help_talk category_talk wikipedia wp wt
""")

# For a page that comes with no list of its wiki's namespaces.
USUAL_CATEGORY_NAMESPACES = _names("""
    categoria categorie categoría catégorie kategori kategoria kategorie kategorija kategorio
    kategória luokka thể_loại κατηγορία категория категорија категорія קטגוריה تصنيف رده श्रेणी
    หมวดหมู่ カテゴリ 分类 分類 분류
""")
USUAL_OTHER_NAMESPACES = _names("""
    draft module portal portal_talk timedtext wikipedia_talk aide aiuto ayuda benutzer benutzerin
    discussion diskussion gebruiker hilfe modèle plantilla portail portale predefinição sjabloon
    spezial spécial szablon usuario usuário utente utilisateur vorlage wikipédia википедия
    обсуждение портал служебная справка участник шаблон
""")

REDIRECT_WORDS = _names("""
    redirect alih doorverwijzing ohjaus omdirigering patrz przekieruj přesměruj redireccion
    redirección redirecionamento redirection rinvia weiterleitung yönlendirme átirányítás đổi
    ανακατευθυνση перенаправление перенаправлення пренасочване הפניה تحويل تغییرمسیر
    転送 重定向 넘겨주기
""")

# A dump holds no page properties, so these templates are how a disambiguation page is known.
DISAMBIGUATION_TEMPLATES = _names("""
    dab disamb disambig disambiguation disambiguation_cleanup geodis hndis mathdab numberdis
    aimai anlam_ayrımı apartigilo argipen begriffsklärung bisongidila desambiguació desambiguación
    desambiguacion desambiguação desambig dezambiguizare disambigua disambiguasi doorverwijspagina
    dp egyért fleirtyding flertydig förgrening gren homonymie homónimos nozīmju_atdalīšana
    nuorodinis peker pekerside razdvojba razločitev rozcestník rozlišovacia_stránka täpsustus
    täpsustuslehekülg täsmennyssivu ujednoznacznienie zeimeibu_škiršona định_hướng trang_định_hướng
    αποσαφήνιση вишезначна_одредница многозначность неадназначнасць неоднозначность неоднозначність
    пояснение פירושונים توضيح ابهام‌زدایی बहुविकल्पी แก้ความกำกวม 曖昧さ回避 消歧义 消歧義 동음이의
""")
