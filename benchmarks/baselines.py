"""Two published ways to choose keywords, to measure the planner against."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from deepweb_spiders.harvest.exchange import Answer
from deepweb_spiders.harvest.terms import terms_of
from deepweb_spiders.records.model import Record

Search = Callable[[str, int], Answer]  # a term and a page number


def fixed_list(search: Search, _: Sequence[str]) -> Iterator[Sequence[Record]]:
    """Letters, digits and wildcards, whatever the site holds, as undercrawler does."""
    for term in [*"abcdefghijklmnopqrstuvwxyz123456789", "*", "%", ".", "?", ""]:
        yield from _pages(search, term)


def adaptive(search: Search, first_terms: Sequence[str]) -> Iterator[Sequence[Record]]:
    """The commonest unused term of the records held, after Ntoulas, Zerfos and Cho (2005).

    With cost counted in result pages, that is the term of most expected new records for its cost.
    """
    frequency: Counter[str] = Counter()
    used: set[str] = set()
    held: set[str] = set()
    waiting = list(first_terms)
    while frequency or waiting:
        term = max(frequency, key=lambda t: (frequency[t], t)) if frequency else waiting.pop(0)
        used.add(term)
        frequency.pop(term, None)
        for records in _pages(search, term):
            for record in records:
                if record.identity not in held:
                    held.add(record.identity)
                    frequency.update(terms_of(record.text) - used)
            yield records


def _pages(search: Search, term: str) -> Iterator[Sequence[Record]]:
    page, has_next = 0, True
    while has_next:
        page += 1
        answer = search(term, page)
        has_next = answer.has_next and bool(answer.records)
        yield answer.records


def pages_to_reach(pages: Iterator[Sequence[Record]], size: int, most: int) -> str:
    """The result pages needed for 99% of a database, or the share at which they ran out."""
    held: set[str] = set()
    for number, records in enumerate(pages, 1):
        held.update(record.identity for record in records)
        if len(held) >= 0.99 * size:
            return f"{number:,}"
        if number == most:
            break
    return f"never ({len(held) / size:.0%})"
