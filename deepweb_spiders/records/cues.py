"""What a result page says about itself: its query, and that it found nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from urllib.parse import parse_qsl

from deepweb_spiders.page.page import Page

QUERY_PARAMETER = re.compile(
    r"q|s|k|kw|wd|qs|qt|text|term|terms|words?|.*query.*|.*keywords?|search(?:_?(?:text|terms?|for))?",
    re.I,
)
_HITS = (
    r"(?:results?|match(?:es)?|hits|records?|items?|products?|documents?|entries|posts|articles"
    r"|pages|books|jobs|tickets|issues|topics|titles|files|data)"
)
# Each phrase is tried only on text that holds its key word, which is far cheaper to find.
_NOTHING_FOUND = {
    "no ": rf"\bno (?!new|unread)(?:\w+ ){{0,2}}{_HITS}\b|\bno (?:\w+ ){{1,3}}(?:found|match)"
    r"|\bthere (?:are|were) no \w+s\b",
    "not": r"\b(?:did|does|could|can) ?not (?:find|match|return|yield|produce)"
    r"|\bnothing (?:was |here |to )?(?:found|match|show|display)",
    "n't": r"(?:did|could|can|does)n?'t (?:find|match|return)",
    "0 ": r"(?<![\d.,])\b0 (?:search )?(?:results|matches|hits|records|treffer|ergebnisse)\b",
    "kein": r"\bkeine?n? (?:\w+ ){0,2}(?:treffer|\w*ergebnis|gefunden)",
    "nichts": r"nichts gefunden",
    "aucun": r"aucune? (?:\w+ )?(?:résultat|document|produit|réponse)",
    "resulta": r"(?:sin|ningún|nenhum|sem|geen|inga|no hay|no se (?:han )?encontr\w+) \w*resulta",
    "nessun": r"nessun (?:risultato|prodotto|documento)",
    "wynik": r"brak wyników",
    "найдено": r"не найдено",
    "没有": r"没有(?:找到|搜索到|查到|检索到|相关|符合|匹配|结果)",
    "沒有": r"沒有(?:找到|相關|符合|結果)",
    "找": r"未找到|找不到",
    "无": r"无(?:相关|搜索|匹配)?(?:结果|记录)|暂无数据",
    "ません": r"見つかりません|(?:該当|一致)する.{0,12}ありません",
    "없습니다": r"결과가 없습니다",
}
_PHRASES = [(key, re.compile(phrase)) for key, phrase in _NOTHING_FOUND.items()]
# An empty basket, or an offer of help that stands on every page.
_NO_VERDICT = re.compile(
    r"\b(?:cart|basket|bag|wish ?list|compar\w+|warenkorb|panier|recently)\b|购物车"
    r"|^\W*(?:if you|still|\w+n't find|\w+ ?not find).*(?:\?|looking for)",
    re.M,
)
_LONGEST_NOTICE = 240
_COUNT = re.compile(
    r"(?<![\d.,])(\d\d?) ?(?:(?:search |matching )?(?:[Rr]esul|[Mm]atch|[Hh]its?\b|[Rr]ecord"
    r"|[Ii]tem|Treffer|Ergebnis|résultat)|[条个件])|\d of (?:about )?(\d\d?)\b(?![.,]\d)"
)


_OFFERS_OTHERS = re.compile(
    r"popular|related|recommend|similar|also (?:like|bought|view)|trending|featured|best.?sell"
    r"|suggest|recently|most (?:read|view)|did you mean|推荐|热门|猜你|相关搜索|排行"
)
_NAMES_RESULTS = re.compile(r"result|found|match|treffer|ergebnis|résultat|результат|结果|結果")


def offers_others(heading: str) -> bool:
    """Whether a text introduces something other than what was asked for."""
    return len(heading) < 50 and _OFFERS_OTHERS.search(heading.lower()) is not None


def names_results(texts: Iterable[str]) -> bool:
    return _NAMES_RESULTS.search(" ".join([t for t in texts if len(t) < 80]).lower()) is not None


def nothing_found_notices(pieces: Iterable[str]) -> list[int]:
    """The positions of the texts that say that a search found nothing."""
    lines = [piece.replace("\n", " ") if len(piece) < _LONGEST_NOTICE else "" for piece in pieces]
    text = "\n".join(lines).lower().replace("’", "'")
    found = set()
    for key, phrase in _PHRASES:
        at = text.find(key)
        line = counted = 0
        while at >= 0:
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
            end = len(text) if end < 0 else end
            if phrase.search(text, start, end) and not _NO_VERDICT.search(text, start, end):
                line += text.count("\n", counted, start)
                counted = start
                found.add(line)
            at = text.find(key, end)
    return sorted(found)


def counts_of_hits(pieces: Sequence[str]) -> dict[int, int]:
    """The small numbers that a page could be giving as its count of hits, by position."""
    return {
        at: int(found[1] or found[2])
        for at, piece in enumerate(pieces)
        if 5 < len(piece) < 100 and (found := _COUNT.search(piece))
    }


def own_query(page: Page) -> list[str]:
    """The words that a page shows it was asked for, in its search box or its address."""
    asked = [v for k, v in parse_qsl(page.url.partition("?")[2]) if QUERY_PARAMETER.fullmatch(k)]
    for box in page.root.iter("input"):
        kind = box.get("type", "text")
        if kind == "search" or (kind == "text" and QUERY_PARAMETER.fullmatch(box.get("name", ""))):
            asked.append(box.get("value", ""))
    return search_terms(asked)


def search_terms(queries: Iterable[str]) -> list[str]:
    """The words of queries that are telling enough to look for in a record."""
    found = (word for query in queries for word in re.findall(r"\w+", query.lower()))
    return list(dict.fromkeys(word for word in found if len(word) > 2 or not word.isascii()))[:50]
