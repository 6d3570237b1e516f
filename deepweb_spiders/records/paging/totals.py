"""The number of results that a page announces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import INLINE_TAGS, is_hidden
from deepweb_spiders.page.values import parse_count
from deepweb_spiders.page.values.numbers import plain
from deepweb_spiders.records.paging.surroundings import Surroundings, lineage


@dataclass(frozen=True)
class Total:
    count: int
    exact: bool = True  # False when it is rounded, or "about" or "more than" so many


class Announcement(NamedTuple):
    total: Total
    rank: int  # of its wording; 0 is the surest
    holder: Element


_ROUGHLY = (
    r"about|approx(?:imately|\.)?|around|roughly|over|more than|at least|up to|ungefähr|etwa|ca\."
    r"|über|mehr als|environ|plus de|más de|mais de|cerca de|circa|около|примерно|более"
    r"|大?[约約]|超[过過]|至少|[~>]"
)
_FIGURE = r"[0-9]{1,3}(?:[,.' ][0-9]{3})+(?![0-9])|[0-9]{1,12}"
_COUNT = (
    rf"(?:exactly |(?P<roughly>{_ROUGHLY}) ?)?(?<![0-9a-z.,$€£])"
    rf"(?P<count>[0-9.]{{1,6}} ?(?P<scale>[km]\b|million|[万萬亿億])|{_FIGURE})(?![.,]?[0-9])"
    r"(?P<more> ?[+多余餘]| or more)?"
)
_RANGE = rf"(?<![0-9])(?:{_FIGURE}) ?(?:[-–—~至到]|to|through|bis|à|a|al|tot|по) ?(?P<to>{_FIGURE})"
_OF = r"(?:out of|of|von|sur|de|di|van|av|af|z|из|/)(?: a total of| total| insgesamt| un total de)?"
_RESULTS = (
    r"(?:(?:search|total|matching) )?(?:results?|match(?:es)?|hits|treffer|(?:such)?ergebnisse?"
    r"|résultats?|resultados?|risultat[io]|resultaten|wynik\w*|результат\w*)\b"
)
_THINGS = r"(?:records?|items?|entries|products?|documents?|listings?|titles|books|jobs|artikel)\b"
_FOUND = r"(?:found|match(?:e[sd]|ing)?|returned|gefunden|trouvée?s?|encontrad[oa]s?|gevonden)\b"
_PIECES = r"[条條个個项項件篇本笔筆部种種册首家건개]"
_NOT_PAGES = r"(?! ?(?:pages?\b|seiten|[页頁]|%))"
_WORDINGS = [
    re.compile(wording)
    for wording in (
        rf"{_RANGE}\)? ?(?:[^\W\d]+ )?\(?{_OF} ?{_COUNT}{_NOT_PAGES}",
        rf"(?:共|总计|總計|合计|找到|搜索到|检索到|查询到|全|총)"
        rf"[^0-9,。页頁每]{{0,8}}?{_COUNT} ?{_PIECES}",
        rf"\b(?:found|returned|matched|найдено):? {_COUNT}{_NOT_PAGES}",
        rf"{_COUNT} (?:[^\W\d]+ ){{0,2}}(?:were |was )?{_FOUND}",
        rf"{_COUNT} ?(?:{_RESULTS}|{_PIECES}(?:相关|相關|搜索|搜尋|の検索)?"
        r"(?:结果|結果|记录|記錄|中))",
        rf"(?:{_RESULTS}(?: found)?|(?:total|of) {_THINGS}|(?:record|result|row) count"
        r"|结果数?|记录总?数|总数)"
        rf" ?[:(] ?{_COUNT}(?! ?[-–])",
        rf"\b(?:showing|displaying) [0-9]+ of {_COUNT}{_NOT_PAGES}",
        rf"{_COUNT} {_THINGS}",
        rf"\btotal(?: of|:)? {_COUNT}{_NOT_PAGES}",
    )
]
_VAGUE = len(_WORDINGS) - 2  # from here on the words are common in records and baskets too
_CUE = re.compile(
    r"\b(?:of|von|sur|de|di|van|av|af|z|из)\s*(?:[0-9~>]|about|over|more|$)|result|match|found"
    r"|total|hits|treffer|ergebnis|résultat|risultat|wynik|результат|найдено|returned|gefunden|trouv"
    rf"| count|encontrad|gevonden|^[\s0-9,.+]*{_THINGS}|[0-9] {_THINGS}"
    rf"|(?:^|[0-9多余万])\s*{_PIECES}|结果|总数|记录数"
)
_A_SHARE = re.compile(
    r"(?:top|first|last|next|previous|show|showing|display|page|only|每[页頁].{0,3})[ :]*$"
)
_A_RATE = re.compile(
    r".{0,12}?(?:(?:per|a|/|pro|par|por) ?(?:page|seite|página|[页頁])"
    r"|in (?:\w+ )?(?:cart|basket|bag))"
)
_QUOTED = re.compile(r'["“「«][^"”」»]{1,80}["”」»]')
_NOT_PROSE = frozenset({"script", "style", "option", "title", "textarea", "button"})
_LONGEST_LINE = 300
_NEIGHBOURS = 8
_MOST_LINES = 400


def find_announcement(page: Page) -> Announcement | None:
    found = list(_announcements(page.root))
    surroundings = Surroundings(page)
    for best in sorted(found, key=lambda announcement: announcement.rank):
        rivals = {other.total for other in found if other.rank == best.rank}
        # Counts that differ under one wording belong to the records or to facets.
        if len(rivals) > (1 if best.rank >= _VAGUE else 3):
            continue
        if best.rank >= _VAGUE and not best.total.count:  # an empty basket, in any language
            continue
        is_seen = not any(map(is_hidden, lineage(best.holder)))
        if is_seen and not surroundings.is_aside(best.holder):
            return best
    return None


def total_in(holder: Element, rank: int) -> Total | None:
    """The total in an element that is known to hold one in a certain wording."""
    if len(holder) > 2 * _NEIGHBOURS or any(child.tag not in INLINE_TAGS for child in holder):
        return next((a.total for a in _announcements(holder, 1) if a.rank == rank), None)
    return _total(_tidy(" ".join(holder.itertext())), rank)


def _announcements(root: Element, depth: int | None = None) -> Iterator[Announcement]:
    seen: set[str] = set()
    for holder, line in islice(_lines(root, depth), _MOST_LINES):
        if line not in seen and len(line) <= _LONGEST_LINE and any(map(str.isdigit, line)):
            seen.add(line)
            for rank in range(len(_WORDINGS)):
                if total := _total(line, rank):
                    yield Announcement(total, rank, holder)
                    break


def _lines(root: Element, depth: int | None) -> Iterator[tuple[Element, str]]:
    """Each line of text that has a word of an announcement, with the block that it is in."""
    for element in root.iter() if depth is None else (root, *root):
        text, tail = element.text, element.tail
        if text and _has_cue(text) and element.tag not in _NOT_PROSE:
            yield _line_around(element, is_tail=False)
        if tail and _has_cue(tail) and element is not root:
            yield _line_around(element, is_tail=True)


def _has_cue(text: str) -> bool:
    text = text.strip()
    return 0 < len(text) <= _LONGEST_LINE and _CUE.search(text.lower()) is not None


def _line_around(element: Element, is_tail: bool) -> tuple[Element, str]:
    block, child = (element.getparent(), element) if is_tail else (element, None)
    while block is not None and block.tag in INLINE_TAGS:
        if block.tag == "a" and block.get("href"):  # a facet, or a title
            return element, ""
        block, child = block.getparent(), block
    if block is None:
        return element, ""
    before: list[Element] = []
    start = child
    while start is not None and start.tag in INLINE_TAGS and len(before) < _NEIGHBOURS:
        before.insert(0, start)
        start = start.getprevious()
    later = iter(block) if child is None else child.itersiblings()
    after = takewhile(lambda e: e.tag in INLINE_TAGS, islice(later, _NEIGHBOURS))
    parts = [block.text if start is None else start.tail]
    for inline in (*before, *after):
        parts += [*islice(inline.itertext(), 4 * _NEIGHBOURS), inline.tail]
    return block, _tidy(" ".join(filter(None, parts)))


def _tidy(line: str) -> str:
    return _QUOTED.sub("", plain(line).lower())  # the query may have numbers of its own


def _total(line: str, rank: int) -> Total | None:
    for found in _WORDINGS[rank].finditer(line):
        count = parse_count(found["count"])
        if count is None:
            continue
        if rank == 0:
            # The last page's range may overshoot, but "pages 1-5 of 9" counts no records.
            if re.search(r"\bpages?:? $", line[: found.start()]):
                continue
        elif _A_SHARE.search(line[: found.start()]) or _A_RATE.match(line, found.end("count")):
            continue
        is_rough = found["roughly"] or found["more"] or found["scale"]
        return Total(count, not is_rough and "以上" not in line[found.end() : found.end() + 3])
    return None
