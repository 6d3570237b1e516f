"""The measurements by which regions are ranked. None depends on a site or on a language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import log, log1p

from deepweb_spiders.page.text import INLINE_TAGS
from deepweb_spiders.records import outline as bits
from deepweb_spiders.records.cues import (
    counts_of_hits,
    names_results,
    nothing_found_notices,
    offers_others,
)
from deepweb_spiders.records.outline import Block, Outline
from deepweb_spiders.records.regions import Member, Region, common_shape, sample

_SAMPLE = 6
_SHORTNESS = {1: 1.0, 2: 0.6, 3: 0.3}
_MOST_PIECES = 40
_MOST_SIBLINGS = 60
_LIST_CLASS = re.compile(r"^ol|list|results|items|products|grid|tbody", re.I)
_DIGIT = re.compile(r"\d")


def notices_beside(region: Region, notices: list[int], pieces: list[str]) -> list[int]:
    """The notices that are not a record's own words, as "we found no record" can be."""
    count, first, last = len(region.members), region.members[0].first, region.members[-1].last
    return [
        at
        for at in notices
        if not first <= at < last or count < 3 or (count < 6 and len(pieces[at]) < 80)
    ]


class Evidence:
    def __init__(self, outline: Outline, terms: Sequence[str]) -> None:
        self._outline = outline
        self._terms = terms
        self.notices = nothing_found_notices(outline.pieces)
        self._echoing_notices = {
            at
            for at in self.notices
            if any(term in piece.lower() for piece in outline.pieces[at : at + 2] for term in terms)
        }
        self._total = outline.before[-1] + 1
        self._plain_total = self._total - outline.linked_before[-1]
        self._on_path = outline.on_path
        self._counts = counts_of_hits(outline.pieces)
        self._repeated: dict[int, int] = {}

    def of(self, region: Region) -> dict[str, float]:
        some = sample(region.members, _SAMPLE)
        found = self._extent(region) | self._form(region, some) | self._wording(some)
        found |= self._setting(region)
        # A short list shows little regularity, so the other signs weigh differently for it.
        shortness = _SHORTNESS.get(len(region.members))
        if shortness:
            found |= {f"{name}_if_short": value * shortness for name, value in found.items()}
        return found

    def _extent(self, region: Region) -> dict[str, float]:
        before, linked_before = self._outline.before, self._outline.linked_before
        members, count = region.members, len(region.members)
        sizes = sorted([before[m.last] - before[m.first] for m in members])
        size = region.size
        linked = sum([linked_before[m.last] - linked_before[m.first] for m in members])
        parents = {id(m.parent): m.parent for m in members}.values()
        around = sum([before[parent.last] - before[parent.first] for parent in parents])
        first, last = members[0].first, members[-1].last
        return {
            "any": 1,
            "count": log(min(count, 60)),
            "one": count == 1,
            "two": count == 2,
            "share": size / self._total,
            "log_share": log(size / self._total),
            "plain_share": (size - linked) / self._plain_total,
            "length": log(min(sizes[count // 2], 300)),
            "overlong": log1p(sizes[count // 2] / 800),
            "shortest": sizes[0] / sizes[count // 2] if count > 1 else 0,
            "longest": log(sizes[count * 9 // 10] / sizes[count // 2]),
            "one_dominates": sizes[-1] / size - 1 / count,
            "linked": linked / size,
            "only_links": linked > size * 0.95,
            "unbroken": size / max(before[last] - before[first], size),
            "fills_parent": size / around,
            "kept": region.kept,
            "cousins": len(parents) > 1,
            "parents": log(len(parents)),
            "parents_left_out": log(len(self._on_path[members[0].parent.path]) / len(parents)),
            "like_siblings_left_out": self._like_siblings_left_out(region, sizes[count // 2]),
        }

    def _setting(self, region: Region) -> dict[str, float]:
        """What stands before and after a region."""
        pieces, before = self._outline.pieces, self._outline.before
        count, first, last = len(region.members), region.members[0].first, region.members[-1].last
        headings = self._outline.main_headings
        notices = notices_beside(region, self.notices, pieces)
        return {
            "notice": bool(notices),
            "notice_names_query": not self._echoing_notices.isdisjoint(notices),
            "text_before": before[first] / self._total,
            "holds_main_heading": count < 3 and any(first <= at < last for at in headings),
            "after_main_heading": any(0 < first - at < 20 for at in headings),
            "after_results_heading": not notices
            and names_results(pieces[max(first - 6, 0) : first]),
            "after_other_heading": first > 0 and offers_others(pieces[first - 1]),
            "at_top": first < 3 and before[last] * 2 < self._total,
            "at_bottom": len(before) - last < 4 and before[first] * 2 > self._total,
            "holds_notice": any(first <= at < last for at in notices),
            "holds_count": count < 3 and any(first <= at < last for at in self._counts),
            "as_counted": any(n == count and at < first for at, n in self._counts.items()),
            "after_count": any(0 < first - at < 25 for at in self._counts),
            "after_notice": any(at < first for at in notices),
        }

    def _form(self, region: Region, some: Sequence[Member]) -> dict[str, float]:
        count, many = len(some), len(some) > 1
        common = common_shape(some)
        alike = [
            (m.shape & common).bit_count() / ((m.shape | common).bit_count() or 1) for m in some
        ]
        pieces = sorted([m.last - m.first for m in some])
        block = some[count // 2].block
        zone, tag = block.zone, block.tag
        return {
            "alike": sum(alike) / count if many else 0,
            "least_alike": min(alike) if many else 0,
            "same_kind": many and all(m.block.kind == block.kind for m in some),
            "structure": log1p(min(common.bit_count(), 25)),
            "pieces": log(min(pieces[count // 2], 12)),
            "many_pieces": log1p(pieces[count // 2] / 30),
            "even_pieces": pieces[0] / pieces[-1] if many else 0,
            "has_link": sum([bool(m.shape & bits.LINK) for m in some]) / count,
            "has_image": bool(common & bits.IMAGE),
            "has_heading": bool(common & bits.HEADING),
            "has_control": bool(common & bits.CONTROL),
            "has_header_cell": bool(common & bits.HEADER_CELL),
            "has_chrome": bool(common & bits.CHROME),
            "twins_left_out": self._twins_left_out(region, block, common),
            "names_results": bool(_LIST_CLASS.search(some[0].parent.kind)),
            "aside": bool(zone & bits.ASIDE),
            "main": bool(zone & bits.MAIN),
            "results": bool(zone & bits.RESULTS),
            "item": bool(zone & bits.ITEM),
            "row": tag == "tr",
            "cell": tag in ("td", "th"),
            "list_item": tag in ("li", "article"),
            "lone_item": not many and tag in ("li", "article", "tr"),
            "inline": tag in INLINE_TAGS and region.cut is None,
            "run": region.cut is not None,
            "separated": region.cut is not None and region.cut.separates,
            "holds_list": sum(map(self._share_repeated, some[:3])) / len(some[:3]),
        }

    def _wording(self, some: Sequence[Member]) -> dict[str, float]:
        pieces = self._outline.pieces
        own = [pieces[m.first : min(m.last, m.first + _MOST_PIECES)] for m in some]
        texts = [" ".join(texts).lower() for texts in own]
        every = [piece for texts in own for piece in set(texts)]
        distinct = len(set(every)) / len(every)
        return {
            "distinct": len(set(texts)) / len(texts),
            "shares_wording": distinct < 0.95,
            "digits": sum([_DIGIT.search(text) is not None for text in texts]) / len(texts),
            "query": sum([any(t in text for t in self._terms) for text in texts]) / len(texts),
            "opens_with_link": sum(map(self._opens_with_link, some)) / len(some),
            "longest_piece": log(min(max(map(len, every)), 150)),
        }

    def _opens_with_link(self, member: Member) -> bool:
        linked = self._outline.linked_before
        return linked[min(member.first + 2, member.last)] - linked[member.first] > 5

    def _twins_left_out(self, region: Region, model: Block, common: int) -> float:
        """The share of the elements that stand and look like the members but are not among them."""
        same_path = self._on_path[model.path]
        if region.cut or len(same_path) <= len(region.members):
            return 0
        size = common.bit_count()
        twins = sum([(block.shape ^ common).bit_count() * 4 <= size for block in same_path])
        return max(0, 1 - len(region.members) / max(twins, 1))

    def _like_siblings_left_out(self, region: Region, usual_size: int) -> float:
        """The share of the linked siblings of the members' tag and size that are not members."""
        if region.cut:
            return 0
        before, model = self._outline.before, region.members[0]
        blocks = {member.block for member in region.members[:_MOST_SIBLINGS]}
        left_out = [
            block
            for block in model.parent.children[:_MOST_SIBLINGS]
            if block.tag == model.block.tag
            and block.shape & bits.LINK
            and block not in blocks
            and 0.4 < (before[block.last] - before[block.first]) / usual_size < 4
        ]
        return len(left_out) / (len(left_out) + len(blocks))

    def _share_repeated(self, member: Member) -> float:
        """How much of a member is itself a list of structured things, as a row of a grid is."""
        before = self._outline.before
        if member.run is None:
            repeated = self._largest_list(member.block)
        else:
            repeated = self._list_among(
                member.parent.children[max(member.run[0], 0) : member.run[1]]
            )
        return repeated / (before[member.last] - before[member.first])

    def _largest_list(self, block: Block) -> int:
        if block.last - block.first < 4:
            return 0
        if id(block) not in self._repeated:
            self._repeated[id(block)] = self._list_among(block.children)
        return self._repeated[id(block)]

    def _list_among(self, blocks: Sequence[Block]) -> int:
        before = self._outline.before
        groups: dict[str, list[Block]] = {}
        for block in blocks:
            if block.last - block.first > 1 and block.shape & bits.LINK:
                groups.setdefault(block.kind, []).append(block)
        largest = 0
        for group in groups.values():
            a, b = group[0].shape, group[-1].shape
            if len(group) > 1 and (a & b).bit_count() >= 0.7 * (a | b).bit_count():
                largest = max(largest, sum([before[g.last] - before[g.first] for g in group]))
            else:
                largest = max(largest, *map(self._largest_list, group), 0)
        return largest
