"""Registers that are searched by the start of a surname.

The people that one name finds show no other surname, so the records held cannot suggest what to
type, and random queries drawn from them say nothing of what is missing. The alphabet is walked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product
from string import ascii_lowercase as letters

from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import split
from deepweb_spiders.harvest.state import Harvest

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


def asks_for_surname(box: Box | None) -> bool:
    return box is not None and _SURNAME.found_in(f"{box.label} {box.name.rpartition('$')[2]}")


def walk_surnames(harvest: Harvest, view: Query, name: str) -> Plan[bool | None]:
    """Whether all was read; None if the box does not match by the start. `name` has records."""
    whole = yield from harvest.peek(view.requiring(name), "operator probe")
    if (yield from harvest.peek(view.requiring(name[1:]), "operator probe")).resembles(whole):
        return None
    for least in range(1, 4):
        start = yield from harvest.peek(view.requiring(name[:least]), "operator probe")
        if start.hits or start.state == "refused":
            break
    else:
        return None
    if least > _MOST_ENUMERATED:
        yield from _read_likeliest(harvest, view, least)
        return False
    for _ in range(2):  # parts that were read before a cap showed are looked at again
        is_whole = True
        for prefix in map("".join, product(letters, repeat=least)):
            is_whole &= yield from _read(harvest, view, prefix)
    return is_whole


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
    query = view.requiring(prefix)
    result = yield from harvest.ask(query, "harvest", harvest.limits.overflows)
    if not _is_cut_short(harvest, result):
        return result.state == "complete"
    if filters := harvest.controls.filters:
        if (yield from split(harvest, query, result, filters)):
            return True
    boxes = (box for box in harvest.controls.boxes if box.name not in view.bound)
    given = next((box for box in boxes if _GIVEN_NAME.found_in(f"{box.label} {box.name}")), None)
    is_whole = len(prefix) < _LONGEST_PREFIX
    for letter in letters if is_whole else ():
        if given and len(prefix) > _MOST_ENUMERATED:
            is_whole &= yield from _read(harvest, view.binding({given.name: letter}), prefix)
        else:
            is_whole &= yield from _read(harvest, view, prefix + letter)
    return is_whole


def _is_cut_short(harvest: Harvest, result: Result) -> bool:
    limits = harvest.limits
    return limits.overflows(result) or (result.exact and limits.falls_short(result))
