"""Which of a site's links are likeliest to lead to a search form."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.page.links import Link, links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import canonical, in_scope

_SEARCH = re.compile(
    r"search|\bfind\b|finder|look ?up|\bquery|advanced|such[e/.]|recherch|b[uú]s(?:car|queda|cador)"
    r"|ricerca|pesquis|zoek|szukaj|поиск|搜索|搜尋|检索|檢索|查询|查詢|検索|검색",
    re.I,
)
_COLLECTION = re.compile(
    r"database|catalog|director(?:y|ies)|\bbrowse|\barchives?\b|collections?\b|regist(?:ry|er of)|"
    r"\b(?:publications|records|resources|vacancies)\b|verzeichnis|"
    r"\b(?:publications|datasets|theses|members|staff|products|jobs|vacancies|decisions)\b|"
    r"inventory|listings?\b|\blibrary|\bopac\b|datenbank|katalog|annuaire|каталог|"
    r"数据库|資料庫|目录|目錄|馆藏|一覧",
    re.I,
)
_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|css|js|pdf|zip|t?gz|bz2|xz|7z|rar|exe|dmg|iso|deb|rpm|docx?|"
    r"xlsx?|pptx?|epub|csv|mp[34]|avi|mov|mkv|webm|ogg|wav|flv|rss|atom|txt)$",
    re.I,
)
_NUMBER = re.compile(r"[0-9a-f]{8,}|\d+", re.I)
_WAY_BACK = re.compile(r"=(?:/|https?:)[^&]*")  # where a login page is to return to
_LONGEST_HINT = 40  # longer link texts are headlines that merely hold the word
_FRESH_PER_SHAPE, _MOST_PER_SHAPE = 2, 25


class Lead(NamedTuple):
    url: str
    promise: int  # 3 frames, 2 search pages, 1 collections, 0 others, -1 more of the same
    is_frame: bool


class Scout:
    """Rates the links of one site. Calendars and facets end, since each shape is rationed."""

    def __init__(self, site: str) -> None:
        self._site = site
        self._seen: set[str] = set()
        self._shapes: Counter[str] = Counter()

    def leads(self, page: Page) -> list[Lead]:
        """The page's links that have not been rated before."""
        self._seen.add(canonical(page.url))
        leads = []
        for link in links(page):
            if link.url in self._seen:
                continue
            address = canonical(link.url)
            is_new = address not in self._seen
            self._seen.update((address, link.url))
            if is_new and in_scope(link.url, self._site) and (lead := self._rate(link, address)):
                leads.append(lead)
        return leads

    def _rate(self, link: Link, address: str) -> Lead | None:
        shape = shape_of_address(address)
        if self._shapes[shape] >= _MOST_PER_SHAPE:
            return None
        parts, text = urlsplit(address), link.text
        if _NOT_A_PAGE.search(parts.path) or link_refusal(link.url, text):
            return None
        self._shapes[shape] += 1
        if link.is_frame:
            return Lead(link.url, 3, True)
        if self._shapes[shape] > _FRESH_PER_SHAPE:
            return Lead(link.url, -1, False)
        place = _WAY_BACK.sub("", unquote(f"{parts.path}?{parts.query}"))
        said = f"{text if len(text) <= _LONGEST_HINT else ''} {place if len(place) <= 80 else ''}"
        promise = 2 if _SEARCH.search(said) else 1 if _COLLECTION.search(said) else 0
        return Lead(link.url, promise, False)


def shape_of_address(url: str) -> str:
    """What the addresses of one kind of page share: all but their numbers and later values."""
    parts = urlsplit(url)
    first, *others = parts.query.split("&")
    names = (pair.partition("=")[0] for pair in others)
    return _NUMBER.sub("0", unquote(f"{parts.netloc}{parts.path}?{first}&{'&'.join(names)}"))
