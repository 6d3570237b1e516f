"""What a link or a button says about where it leads."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from deepweb_spiders.forms.lexicon import Lexicon, terms, word_set
from deepweb_spiders.page.page import Element

# "skip" is a double arrow, which leads to the next page on some sites and to the last on others.
Saying: TypeAlias = Literal["next page", "next", "more", "arrow", "skip", "elsewhere", ""]

_NEXT = word_set("""
    next nxt forward older weiter vor vorwärts nächste nächster nächsten naechste ältere suivant
    suivante suivants suivantes suiv siguiente siguientes sig próxima próximo próximos próximas
    seguinte avançar successiva successivo successivi prossima avanti volgende verder nästa neste
    næste seuraava seuraavat następna następny następne dalej další ďalšia nasledujúca következő
    următoarea următor înainte sonraki ileri berikutnya selanjutnya tiếp sau sljedeća sledeća
    naslednja järgmine nākamā kitas далее дальше вперед вперёд след следующая следующие следующий
    наступна далі следваща напред επόμενη επόμενο επόμενα הבא التالي التالية بعدی بعد अगला ถัดไป
    หน้าถัดไป ต่อไป 다음 次 次へ 下一个 下一個 后 後
""")
_PAGE = word_set("""
    page pages pg seite página pagina strona strana stránka sida side sivu oldal sayfa halaman trang
    страница стр сторінка σελίδα עמוד الصفحة صفحه 페이지
""")
_MORE = word_set("more mehr weitere plus más mais altri meer więcej ещё еще больше")
_LISTED = word_set("""
    results result items entries posts records hits matches products articles listings rows set
    ergebnisse treffer einträge beiträge résultats resultados risultati resultaten 件 条 个 條 個
""")
_LOAD = word_set("load show laden anzeigen charger afficher cargar carregar mostrar показать")
_FILLER = word_set("go to the of view see display zur la de à ir a на к")
_UNSPACED_NEXT = re.compile(
    r"[下后後]一?[页頁]|次の?(?:ページ|頁|\d+件|結果)|다음 ?페이지|[下后後]\d+[个個条條项筆]"
)
_UNSPACED_MORE = re.compile(r"(?:加载|載入|加載|显示|顯示)更多|更多结果|もっと見る|더 ?보기")
_BACK = Lexicon("""
    prev previous back newer first last end zurück vorherige erste letzte précédent* dernier*
    dernière anterior últim* precedente vorige laatste poprzedni* ostatni* назад пред предыдущ*
    последн* конец 上一 上页 前页 首页 尾页 末页 最后 最後 前へ 前の 이전 마지막
""")
_NAMES_NEXT = Lexicon("next* *nextpage* *pagenext* nxt forward fwd older suivant weiter siguiente")
_NAMES_MORE = Lexicon("load_more show_more more_results")
_NAMES_AN_ARROW = Lexicon("right arrowright rarr")
_ARROW = re.compile(r"[-=]*[>›→▶►▸❯〉⟩⇒➔➜＞]")
_SKIP = re.compile(r">>+|> >|[»≫》]|››")
_LONGEST_CAPTION = 60


def caption(element: Element) -> str:
    if element.tag == "input":
        return (element.get("value") or "").strip()
    text = "".join(element.itertext()) if len(element) else element.text or ""
    if len(element) == 1 and not text.strip():  # a picture's text stands in for it
        text = element[0].get("alt", "")
    return " ".join(text.split())


@lru_cache(maxsize=8192)
def caption_saying(text: str) -> Saying:
    if len(text) > _LONGEST_CAPTION:
        return "elsewhere"
    words = set(terms(text)) - _FILLER
    if not words:
        signs = text.strip("[]() .…")
        if _ARROW.fullmatch(signs) or _SKIP.fullmatch(signs):
            return "arrow" if _ARROW.fullmatch(signs) else "skip"
        return "elsewhere" if any(sign in signs for sign in "<‹«←|") else ""
    if _BACK.found_in(text):
        return "elsewhere"
    if len(text) < 16 and _UNSPACED_NEXT.search(text.replace(" ", "")):
        return "next page"
    if words & _NEXT and words <= _NEXT | _PAGE | _LISTED:
        return "next page" if words & _PAGE or any(map(str.isdigit, text)) else "next"
    is_more = words & _MORE and words & (_LOAD | _LISTED) and words <= _MORE | _LOAD | _LISTED
    return "more" if is_more or _UNSPACED_MORE.search(text) else "elsewhere"


def says_only_more(element: Element) -> bool:
    return (element.text or "").strip(" .…\n").lower() in _MORE


def hint_saying(element: Element) -> Saying:
    """What an element's markup says: its titles, pictures and classes, and its wrapper's."""
    inside = [element, *element.iterdescendants("img", "span", "i", "svg")][:4]
    for part in inside:
        for key in ("aria-label", "title", "alt"):
            saying = caption_saying(text) if (text := part.get(key, "")) else ""
            if saying and (saying != "elsewhere" or _BACK.found_in(text)):
                return saying
    parent = element.getparent()
    if parent is not None and len(parent) == 1:
        inside.append(parent)
    names = [part.get(key) for part in inside for key in ("class", "id", "name")]
    names += [(part.get("src") or "").rpartition("/")[2] for part in inside]
    return _name_saying(" ".join(filter(None, names)))


@lru_cache(maxsize=8192)
def _name_saying(names: str) -> Saying:
    if _NAMES_MORE.found_in(names):
        return "more"
    if _NAMES_NEXT.found_in(names):
        return "" if {"prev", "previous"} & set(terms(names)) else "next"
    if _BACK.found_in(names):
        return "elsewhere"
    return "arrow" if _NAMES_AN_ARROW.found_in(names) or names.startswith(">") else ""
