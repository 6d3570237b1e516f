"""Which operators an engine obeys. Each is probed once, and only when a plan could use it."""

from __future__ import annotations

from dataclasses import replace

from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query, Syntax
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.terms import NONSENSE, shape_of

_MOST_TRIES = 6


def learn_stop_words(harvest: Harvest, view: Query) -> Plan[None]:
    """An ignored word wastes room in a union, and splits nothing."""
    if harvest.box and "stop words" not in harvest.proved:
        harvest.proved.add("stop words")
        vocabulary = harvest.findings.vocabulary(harvest.box)
        if harvest.ledger.decide("stop words", lambda: vocabulary.share("the") > 0):
            result = yield from harvest.peek(view.requiring("the"), "operator probe")
            vocabulary.note_outcome("the", bool(result.hits) or result.state == "refused")


def learn_union(harvest: Harvest, view: Query) -> Plan[None]:
    """OR works if adding a nonsense alternative changes nothing."""
    if not (base := (yield from _base(harvest, view, "union"))):
        return
    word, result = base
    any_word, boolean = harvest.controls.any_word, harvest.controls.boolean
    # The word OR comes first since, unlike a control for any word, it can be mixed with AND.
    spellings = [Syntax(" OR ", boolean=boolean)] * bool(boolean) + [Syntax(" OR ")]
    spellings += [Syntax(" ", any_word)] * bool(any_word)
    for syntax in [*spellings, *map(Syntax, (" or ", "|", " "))]:
        # Nonsense on both sides, or an engine that reads only one word would pass.
        union = view.requiring(NONSENSE[0], word, NONSENSE[1])
        if _same(result, (yield from _try(harvest, syntax, union))):
            harvest.syntax = replace(
                harvest.syntax,
                either=syntax.either,
                any_word=syntax.any_word,
                boolean=syntax.boolean,
            )
            return


def learn_exclusion(harvest: Harvest, view: Query) -> Plan[None]:
    """NOT works if excluding nonsense changes nothing and excluding the word leaves nothing."""
    yield from learn_stop_words(harvest, view)
    yield from learn_union(harvest, view)
    if not (base := (yield from _base(harvest, view, "exclusion"))):
        return
    word, result = base
    # An engine that has no OR has few other words for NOT.
    spellings = ("NOT ", "-", "AND NOT ") if harvest.syntax.either else ("NOT ", "-")
    for brackets in (True, False) if harvest.syntax.either else (False,):
        wanted = view.requiring(word, NONSENSE[1]) if brackets else view.requiring(word)
        for without in _spelled(harvest, *spellings):
            syntax = replace(harvest.syntax, without=without, brackets=brackets)
            kept = yield from _try(harvest, syntax, wanted.excluding(NONSENSE[0]))
            if _same(result, kept):
                left = yield from _try(harvest, syntax, wanted.excluding(NONSENSE[0], word))
                if not left.hits and left.state == "complete":
                    harvest.syntax = syntax
                    return


def learn_conjunction(harvest: Harvest, view: Query) -> Plan[None]:
    """AND works if requiring nonsense too leaves nothing, and the word twice changes nothing."""
    if not (base := (yield from _base(harvest, view, "conjunction"))):
        return
    word, result = base
    wanted = view.requiring(word)
    for both, must in ((" ", ""), (*_spelled(harvest, " AND "), ""), (" ", "+")):
        syntax = replace(harvest.syntax, both=both, must=must)
        again = wanted.requiring(*((word, NONSENSE[1]) if syntax.brackets else (word,)))
        left = yield from _try(harvest, syntax, wanted.requiring(NONSENSE[0]))
        if not left.hits and _same(result, (yield from _try(harvest, syntax, again))):
            harvest.syntax = syntax
            return


def learn_fragments(harvest: Harvest, view: Query) -> Plan[None]:
    """Part of a word finds the word's records where the engine matches substrings or prefixes."""
    base = yield from _base(harvest, view, "fragments")
    if not base or not harvest.box or shape_of(base[0]) != ("word", 5):
        return
    word, result = base
    findings = harvest.findings
    for fragment in (word[1:-1], f"{word[:-2]}*", word[:-2]):
        found = yield from harvest.peek(view.requiring(fragment), "operator probe")
        if found.resembles(result) or (found.hits and not found.ended):
            findings.fragments = (
                "substring"
                if fragment == word[1:-1]
                else "prefix*"
                if "*" in fragment
                else "prefix"
            )
            findings.read_again(harvest.box)
            return


def _spelled(harvest: Harvest, *operators: str) -> list[str]:
    """In the case in which the engine takes its OR."""
    return [word.lower() if harvest.syntax.either == " or " else word for word in operators]


def _same(base: Result, other: Result) -> bool:
    """Whether two queries match the same records, as far as their first pages can tell."""
    if other.resembles(base):
        return True
    # A long list may be ranked otherwise for each spelling.
    return other.hits == base.hits and other.total == base.total and other.state == base.state


def _try(harvest: Harvest, syntax: Syntax, query: Query) -> Plan[Result]:
    accepted, harvest.syntax = harvest.syntax, syntax
    result = yield from harvest.peek(query, "operator probe")
    harvest.syntax = accepted
    return result


def _base(harvest: Harvest, view: Query, probe: str) -> Plan[tuple[str, Result] | None]:
    """A word with few results, so that two spellings of one query can be compared."""
    if probe in harvest.proved or not harvest.box:
        return None
    harvest.proved.add(probe)
    vocabulary = harvest.findings.vocabulary(harvest.box)

    def choose() -> list[str]:
        drawn = {vocabulary.at_random(0.02, harvest.random) for _ in range(30)}
        words = sorted(
            (word for word in drawn if word), key=lambda word: (-min(len(word), 7), word)
        )
        return words[:_MOST_TRIES]

    base = None
    for turn, word in enumerate(harvest.ledger.decide("operator words", choose)):
        result = yield from harvest.peek(view.requiring(word), "operator probe")
        if result.hits and (base is None or result.hits < base[1].hits):
            base = word, result
        if base and (turn > 1 or (base[1].ended and base[1].hits < harvest.limits.page_size)):
            break
    harvest.working_word = base[0] if base else ""
    return base
