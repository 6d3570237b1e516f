"""What the ranker of data regions learns from: labelled pages, and altered copies of them.

A hundred pages show few short lists, few without digits or class names and few of the rarer
layouts, so the copies supply those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from lxml import etree, html

from benchmarks.saved_pages import saved_pages
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text, words
from deepweb_spiders.records.cues import own_query
from deepweb_spiders.records.evidence import Evidence
from deepweb_spiders.records.outline import Outline
from deepweb_spiders.records.regions import Member, find_regions
from tests.support.result_pages import LAYOUTS, books

WHOLE, EMPTIED = "whole pages", "cut to 0"
SAME_RECORD = 0.7
_NO_DIGITS = str.maketrans("0123456789", "abcdefghij")
_WITH_RECOMMENDATIONS = 0.15
_TABLE_PARTS = ("tbody", "tr", "td")

Words = Counter[str]


class Alteration(NamedTuple):
    length: int | None = None  # what the list is cut to
    layout: str = ""  # of a made-up list that takes the place of the page's own
    notice: bool = False  # that nothing was found
    without_digits: bool = False
    without_names: bool = False  # classes and ids
    alone: bool = False  # the rest of the page is left out


class Example(NamedTuple):
    name: str
    site: str
    group: str
    choices: list[dict[str, float]]  # the first is "no records"
    f1: list[float]


def examples(folder: Path) -> Iterator[Example]:
    for row, page in saved_pages(folder):
        name, site = row["page"], row["site"]
        gold = [Counter(words(record["text"])) for record in row["records"]]
        choices, f1 = _judge(page, gold)
        yield Example(name, site, WHOLE, choices, f1)
        if gold and 1 in f1:
            random = Random(name)
            for group, alteration in _alterations(random, len(gold)):
                altered = _altered(page, f1.index(1) - 1, alteration, random)
                yield Example(name, site, group, *_judge(*altered))


def _alterations(random: Random, count: int) -> Iterator[tuple[str, Alteration]]:
    yield EMPTIED, Alteration(0)
    yield "cut to 0, with a notice", Alteration(0, notice=True)
    yield from ((f"cut to {n}", Alteration(n)) for n in (1, 2, 4) if n < count)
    yield "without digits", Alteration(without_digits=True)
    yield "without class names", Alteration(without_names=True)
    yield "alone", Alteration(min(random.choice([1, 2, 3, 10]), count), alone=True)
    for lengths in ([1, 2, 3], [5, 10, 20], [5, 10, 20]):
        layout, alone = random.choice(list(LAYOUTS)), random.random() < 0.3
        yield "made-up lists", Alteration(random.choice(lengths), layout, alone=alone)


def _altered(page: Page, right: int, how: Alteration, random: Random) -> tuple[Page, list[Words]]:
    copy = Page(page.url, page.html)
    outline = Outline(copy)
    members = list(find_regions(outline))[right].members
    length = 0 if how.layout else len(members) if how.length is None else how.length
    start = random.randrange(len(members) - length + 1)
    kept = members[start : start + length]
    texts = [" ".join(outline.pieces[member.first : member.last]) for member in kept]
    holder = _holder(members)
    if how.layout:
        layout, shown = LAYOUTS[how.layout], books(how.length or 0, random.randrange(90))
        holder.addprevious(made := html.fragment_fromstring(layout(shown), create_parent="div"))
        texts = [_text_alone(layout([book])) for book in shown]
    elif how.notice:
        holder.addprevious(html.fragment_fromstring("<p>No results found.</p>"))
    if texts and how.length and random.random() < 0.4:
        first_shown = made if how.layout else holder
        first_shown.addprevious(html.fragment_fromstring(f"<p>{len(texts)} results</p>"))
    if not how.alone and random.random() < _WITH_RECOMMENDATIONS:
        random.choice([holder.addprevious, holder.addnext])(_recommendations(random))
    for member in members[:start] + members[start + length :]:
        _remove(member)
    if how.without_digits:
        texts = [text.translate(_NO_DIGITS) for text in texts]
        for element in holder.iter():
            element.text = element.text and _printable(element.text).translate(_NO_DIGITS)
            element.tail = element.tail and _printable(element.tail).translate(_NO_DIGITS)
    if how.without_names:
        etree.strip_attributes(copy.root, "class", "id")
    shown_part = (made if how.layout else holder) if how.alone else copy.root
    markup = etree.tostring(shown_part, method="html", encoding="unicode", with_tail=False)
    heading = "<h1>Search</h1>" if how.alone else ""
    return Page(page.url, heading + markup), [Counter(words(text)) for text in texts]


def _recommendations(random: Random) -> Element:
    heading = random.choice(["Popular", "Recommended for you", "Related titles", "New this week"])
    name = random.choice(["sidebar", "related"] + ["box"] * (not heading.startswith("New")))
    shown = LAYOUTS[random.choice(list(LAYOUTS))](books(random.randint(3, 6), 91))
    return html.fragment_fromstring(f'<div class="{name}"><h3>{heading}</h3>{shown}</div>')


def _holder(members: Sequence[Member]) -> Element:
    """The whole table, list or block that holds these members."""
    around_last = {members[-1].parent.element, *members[-1].parent.element.iterancestors()}
    first = members[0].parent.element
    holder = next(e for e in (first, *first.iterancestors()) if e in around_last)
    while holder.tag in _TABLE_PARTS and (parent := holder.getparent()) is not None:
        holder = parent
    return holder


def _text_alone(markup: str) -> str:
    """The text of a list of one, without its row of headings and its advertisement."""
    root = html.fragment_fromstring(markup, create_parent="div")
    for stranger in root.xpath(".//tr[*[1]='Title'] | .//*[@class='sponsor']"):
        stranger.clear()
    return visible_text(root)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def _remove(member: Member) -> None:
    for element in member.span().elements:
        while (parent := element.getparent()) is not None:
            parent.remove(element)
            if parent.tag == "body" or any(text.strip() for text in parent.itertext()):
                break
            element = parent


def _judge(page: Page, gold: list[Words]) -> tuple[list[dict[str, float]], list[float]]:
    """The measurements and the F1 of each choice."""
    outline = Outline(page)
    regions, evidence = list(find_regions(outline)), Evidence(outline, own_query(page))
    wanted = [(bag, bag.total()) for bag in gold]
    matches: dict[tuple[int, int], set[int]] = {}
    f1 = [float(not gold)]
    for region in regions:
        found: set[int] = set()
        for _, _, first, last, _, _ in region.members if gold else ():
            if (first, last) not in matches:
                matches[first, last] = _matches(" ".join(outline.pieces[first:last]), wanted)
            found.update(sorted(matches[first, last] - found)[:1])
        f1.append(2 * len(found) / (len(region.members) + len(gold)))
    return [{}, *map(evidence.of, regions)], f1


def _matches(text: str, wanted: list[tuple[Words, int]]) -> set[int]:
    bag = Counter(words(text))
    size, found = bag.total(), set()
    for number, (other, other_size) in enumerate(wanted):
        needed = SAME_RECORD * (size + other_size) / 2
        if min(size, other_size) >= needed and (bag & other).total() >= needed:
            found.add(number)
    return found
