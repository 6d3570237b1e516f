"""First contact with a form: what "no results" looks like, and whether anything gives results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from deepweb_spiders.harvest.axes import Axis
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.surnames import COMMON_SURNAMES, asks_for_surname
from deepweb_spiders.harvest.terms import NONSENSE
from deepweb_spiders.harvest.windows import window_probes

# Three percent signs pass a least length, and mean the same to SQL as one.
_WILDCARDS = ("*", "%%%", f"-{NONSENSE[0]}", f"NOT {NONSENSE[0]}")
_TRIES_OF_A_PAGE_SIZE = 4
_ENOUGH_RECORDS = 10
_MOST_FAILURES = 4
_MOST_OPTIONS = 26  # tried in turn, where the first of a list have no records
_MOST_BISECTIONS = 16


@dataclass
class Contact:
    """The probe that gave most records."""

    query: Query
    result: Result
    lists_all: bool = False  # it asks for nothing in particular


def make_contact(harvest: Harvest, words: Sequence[str], most: int | None) -> Plan[Contact | None]:
    words = COMMON_SURNAMES[: len(words)] if asks_for_surname(harvest.box) else words
    words, most = harvest.ledger.decide("probes", lambda: (list(words), most))
    harvest.seed_words = words
    if box := harvest.controls.typed_page_size:
        if contact := (yield from _probe(harvest, words, _TRIES_OF_A_PAGE_SIZE)):
            return contact
        del harvest.controls.widest[box]
    return (yield from _probe(harvest, words, most))


def _probe(harvest: Harvest, words: Sequence[str], most: int | None) -> Plan[Contact | None]:
    """Send up to `most` probes. A handful of records is too few to learn a source's words from."""
    if harvest.box:
        yield from harvest.peek(Query().requiring(NONSENSE[0]), "no results")
    best: Contact | None = None
    failures = found = 0
    for query in islice(_first_queries(harvest, words), most):
        if best and not query.terms:
            continue
        result = yield from harvest.peek(query, "probe")
        if best and best.lists_all and result.hits and result.new == result.hits:
            # The empty form showed a few tips or featured items, and no list of everything.
            harvest.disown(best.result)
            best, found = None, 0
        if result.hits > (best.result.hits if best else 0) and not (best and best.lists_all):
            best = Contact(query, result, lists_all=query == Query())
        found += result.hits
        is_guess = result.key in harvest.windows  # a date in the wrong spelling may be an error
        failures = failures + 1 if result.state == "failed" and not is_guess else 0
        is_enough = found >= _ENOUGH_RECORDS or _settles_it(harvest, query, result, best)
        if is_enough or failures >= _MOST_FAILURES:
            break
    return best


def _settles_it(harvest: Harvest, query: Query, result: Result, best: Contact | None) -> bool:
    """Whether a probe with few records leaves nothing for further probes to show."""
    if not result.hits:
        return False
    if not result.ended:
        return True
    if query.terms:  # a word has confirmed the empty form's short list
        return best is not None and best.lists_all
    return bool(query.bound) or not harvest.box


def _first_queries(harvest: Harvest, words: Sequence[str]) -> Iterator[Query]:
    """The likeliest first: nothing at all, some words, each filter alone, then the rest."""
    controls, empty = harvest.controls, Query()
    yield empty
    typed = [empty.requiring(word) for word in words] if harvest.box else []
    yield from typed[:4]
    for choice in controls.choices[:3]:
        yield from map(empty.binding, choice.options[:2])
    for axis in controls.axes[:2]:
        yield empty.binding(axis.between(axis.start, None))
    yield from window_probes(harvest)
    yield from typed[4:]
    for choice in controls.choices[:1]:  # some forms want both a choice and a word
        yield from (query.binding(choice.options[0]) for query in typed[:3])
        yield from map(empty.binding, choice.options[2 : 5 if typed else _MOST_OPTIONS])
    yield from _narrow_queries(harvest, words)
    if harvest.box:
        yield from (Query(wildcard=wildcard) for wildcard in _WILDCARDS[:2])
    for box in islice((box for box in controls.boxes if box is not harvest.box), 3):
        guesses = {"text": words[:3], "number": ("1", "2020", "10"), "date": ("2020-01-15",)}
        yield from (empty.binding({box.name: guess}) for guess in guesses[box.type])


def _narrow_queries(harvest: Harvest, words: Sequence[str]) -> Iterator[Query]:
    """For an engine that refuses broad queries: ever more filters at once."""
    query = Query()
    for knob in harvest.controls.filters if harvest.limits.refuses_broad else ():
        if isinstance(knob, Axis):
            yield from _closing_in(harvest, query, knob)
        else:
            query = query.binding(knob.options[0])
            yield query
            yield from (query.requiring(word) for word in words[:1] if harvest.box)


def _closing_in(harvest: Harvest, query: Query, axis: Axis) -> Iterator[Query]:
    """Bisect for an upper end that lets in some records but not too many."""
    too_few, too_many = axis.start - axis.width, None
    for turn in range(_MOST_BISECTIONS):
        end = too_few + axis.width * 4**turn if too_many is None else (too_few + too_many) // 2
        end = max(min(end - end % axis.step, axis.last), axis.first)
        narrowed = query.binding(axis.between(None, end))
        yield narrowed
        if harvest.ledger.results[harvest.key(narrowed)].state == "refused":
            too_many = end
        else:
            too_few = end


def find_match_all(harvest: Harvest, contact: Contact) -> Plan[Query | None]:
    """A query that matches every record, even if the engine refuses to show so many."""
    if contact.lists_all:
        return contact.query
    empty = yield from harvest.peek(Query(), "probe")
    has_choices = harvest.controls.filters or harvest.controls.forced
    if empty.state == "refused" or (has_choices and not contact.query.terms):
        return Query()
    for wildcard in _WILDCARDS if harvest.box else ():
        query = Query(contact.query.bound, wildcard=wildcard)
        result = yield from harvest.peek(query, "match-all probe")
        if result.state == "refused" or _holds_as_many(result, contact.result):
            return query
    # Some forms insist only that one control be set.
    for knob in harvest.controls.filters[:1]:
        setting = knob.between(knob.start, None) if isinstance(knob, Axis) else knob.options[0]
        result = yield from harvest.peek(Query().binding(setting), "match-all probe")
        if result.hits or result.state == "refused":
            return Query()
    return None


def _holds_as_many(wild: Result, word: Result) -> bool:
    """A wildcard that is taken literally finds a few records; one that works finds the most."""
    if wild.total is not None and word.total is not None:
        return wild.hits > 0 and wild.total >= word.total
    if wild.ended:
        return wild.hits >= max(word.hits, 10) and word.ended
    return True
