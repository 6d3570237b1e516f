"""Registers that are searched by the start of a name.

The records that one name finds show no other, so those held cannot suggest what to type, and
random queries drawn from them say nothing of what is missing. The alphabet is walked instead.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from string import ascii_lowercase as letters
from string import digits

from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import split
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.page.text import words
from deepweb_spiders.records.model import Record

_NAME = Lexicon("name starts begins starting beginning nom nombre nome naam")
_SURNAME = Lexicon("""
    surname* last_name lname family_name nachname familienname nom_de_famille apellido* cognome
    sobrenome achternaam efternamn nazwisko
""")
_GIVEN_NAME = Lexicon("first_name fname forename* given_name vorname prénom nombre voornaam")
COMMON_SURNAMES = """
    martin wilson garcia schmidt smith taylor brown rossi silva johnson williams jones miller davis
    anderson thomas moore jackson white harris clark lewis robinson walker young allen king wright
    scott hill green adams nelson baker hall campbell mitchell carter phillips evans turner parker
    edwards collins stewart morris murphy cook kelly wood hughes rodriguez hernandez lopez gonzalez
    perez sanchez ramirez torres flores nguyen patel singh khan chen wang zhang mueller fischer
    weber meyer becker bernard dubois petit russo ferrari santos jansen nowak kowalski ivanov
""".split()
_MOST_ENUMERATED = 2  # letters; with more, most of the combinations begin no name
_LONGEST_PREFIX = 12
_PATIENCE = 300  # unlikelier beginnings in a row that find nothing
_LEAST_SHOWN = 3
_LONGEST_NAME = 10  # words


def asks_for_surname(box: Box | None) -> bool:
    return box is not None and _SURNAME.found_in(_said(box))


def walk_alphabet(harvest: Harvest, view: Query, found: Result, term: str) -> Plan[bool | None]:
    """Whether all was read; None if the box does not match by the start. `term` gave `found`."""
    box = harvest.box
    is_surname = asks_for_surname(box)
    if not box or not (is_surname or _NAME.found_in(_said(box)) or _begin(harvest, found, term)):
        return None
    stem = term if len(term) > _MOST_ENUMERATED + 1 else COMMON_SURNAMES[0]
    for least in range(1, _MOST_ENUMERATED + 2):
        start = yield from harvest.peek(view.requiring(stem[:least]), "operator probe")
        if start.hits or start.state == "refused":
            break
    if not (_begin(harvest, start, stem[:least]) or (is_surname and start.state == "refused")):
        return None
    harvest.evidence.audits.clear()
    if least > _MOST_ENUMERATED:
        yield from _read_likeliest(harvest, view, least)
        return False
    prefixes = [*map("".join, product(letters, repeat=least)), *digits * (not is_surname)]
    for _ in range(2):  # parts that were read before a cap showed are looked at again
        is_whole = True
        for prefix in prefixes:
            is_whole &= yield from _read(harvest, view, prefix)
    return is_whole


def _said(box: Box) -> str:
    return f"{box.label} {box.name.rpartition('$')[2]}"


def _begin(harvest: Harvest, result: Result, prefix: str) -> bool:
    """Whether a query found a column of names that begin with the prefix, and go on beyond it."""

    def judge() -> bool:
        shown = harvest.shown_by(result)
        begun: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for column, cell in (pair for record in shown for pair in record.fields.items()):
            said = words(cell) if isinstance(cell, str) else []
            for end in (0, -1) if 0 < len(said) <= _LONGEST_NAME else ():
                begun[column, end] += [said[end]] * said[end].startswith(prefix)
        return any(
            len(names) >= max(0.9 * len(shown), _LEAST_SHOWN)
            and names.count(prefix) * 2 < len(names)
            for names in begun.values()
        )

    is_latin = prefix.isascii() and prefix.isalpha()
    return is_latin and harvest.ledger.decide(f"begin {result.key}", judge)


def _read_likeliest(harvest: Harvest, view: Query, length: int) -> Plan[None]:
    dry = 0
    for prefix in _by_likelihood(length):
        yield from _read(harvest, view, prefix)
        result = harvest.ledger.results[harvest.key(view.requiring(prefix))]
        dry = 0 if result.hits or result.state == "refused" else dry + 1
        if dry == _PATIENCE:
            return


def _by_likelihood(length: int) -> Iterator[str]:
    """Every beginning: those of common names, then by how often their letters follow each other."""
    known = dict.fromkeys(name[:length] for name in COMMON_SURNAMES)
    pairs = Counter(pair for name in COMMON_SURNAMES for pair in pairwise(f" {name}"))

    def likelihood(prefix: str) -> float:
        chance = 1.0
        for a, b in pairwise(f" {prefix}"):
            alternates = a == " " or (a in "aeiouy") != (b in "aeiouy")
            chance *= pairs[a, b] + (1.5 if alternates else 0.1)
        return chance

    yield from known
    others = (prefix for prefix in map("".join, product(letters, repeat=length)))
    yield from sorted((p for p in others if p not in known), key=likelihood, reverse=True)


def _read(harvest: Harvest, view: Query, prefix: str) -> Plan[bool]:
    """Too many of one beginning are split by a filter, by given name, or by the next letter."""
    query, limits, filters = view.requiring(prefix), harvest.limits, harvest.controls.filters
    result = yield from harvest.ask(query, "harvest", limits.overflows)
    if not (limits.overflows(result) or limits.looks_capped(result)):
        return result.state == "complete"
    if filters and (yield from split(harvest, query, result, filters)):
        return True
    if len(prefix) >= _LONGEST_PREFIX:
        return False
    boxes = (box for box in harvest.controls.boxes if box.name not in view.bound)
    given = next((box for box in boxes if _GIVEN_NAME.found_in(_said(box))), None)
    if given and len(prefix) > _MOST_ENUMERATED:
        parts = [(view.binding({given.name: letter}), prefix) for letter in letters]
    else:
        endings = harvest.ledger.decide(
            f"endings {result.key}", lambda: _endings(harvest.shown_by(result), prefix)
        )
        parts = [(view, prefix + ending) for ending in endings]
    is_whole = True
    for part in parts:
        is_whole &= yield from _read(harvest, *part)
    return is_whole


def _endings(shown: Sequence[Record], prefix: str) -> list[str]:
    """What may follow a prefix. A list in alphabetical order has shown all up to its last."""
    titles = [record.title.lower() for record in shown]
    last = ""
    if titles and titles[-1].startswith(prefix):
        following = [title[len(prefix) :][:1] for title in titles]
        last = following[-1] if following == sorted(following) else ""
    further_words = [f" {letter}" for letter in letters] if last == " " else []
    return further_words + [letter for letter in letters if letter >= last or last > "z"]
