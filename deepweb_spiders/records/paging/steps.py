"""How one address differs from another: a step forward in a list, a step back, or neither."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeAlias
from urllib.parse import parse_qsl, unquote, urlsplit

from deepweb_spiders.page.urls import without_session

Step: TypeAlias = Literal["same", "forward", "back", "paged", "other"]

PAGE_NUMBER = re.compile(
    r"(?!(?:.*[\W_])?(?:per|on|par|por|pro|by)[\W_]p)"  # per_page is a size
    r"(?:.*[\W_])?(?:(?:cur(?:r|rent)?|to|go|goto|jump)?_?(?:page|pg)_?(?:n[or]?|num|number|index|id[x])?"
    r"|paged|p|pn|seite|pagina|strona)\]?",
    re.I,
)
_POSITION = re.compile(r".*(?:offset|start|skip|first|begin).*|from|s|o|b", re.I)
_CURSOR = re.compile(r".*(?:cursor|after|token|continu|marker|next|max_?id).*|before", re.I)
_LENGTH = re.compile(r"(?!facet)[a-z]*(?:count|limit|rows|size)|n|num|max", re.I)
_PAGE_IN_PATH = re.compile(
    r"(?:(?<![a-z])(?:page|pg|p|seite|pagina|index|list)[-_/=,]?)(\d{1,6})\b", re.I
)


def step(here: str, there: str) -> Step:
    """Only page numbers and offsets are compared; "paged" is a position of unknown direction."""
    (path, query, places), (other_path, other_query, other_places) = _parts(here), _parts(there)
    if (path, query) == (other_path, other_query):
        return "same"
    moves = {
        number > places.get(name, 0)
        for name, number in other_places.items()
        if number != places.get(name, 0) and (name in places or number > 1)
    }
    if moves:
        return "paged" if len(moves) > 1 else "forward" if moves.pop() else "back"
    changed = other_query.items() - query.items()
    # An offset may have any name.
    is_renumbered = path == other_path and any(value.isdecimal() for _, value in changed)
    is_paged = is_renumbered or any(_CURSOR.fullmatch(name) for name, _ in changed)
    return "paged" if is_paged else "other"


def keeps_the_query(here: str, there: str) -> bool:
    """Whether every parameter that says what is listed is still there."""
    (_, query, places), (_, other, _) = _parts(here), _parts(there)
    asked = {name for name in query if name not in places and not _CURSOR.fullmatch(name)}
    return all(other.get(name) == query[name] for name in asked)


def leaves_the_search(here: str, there: str, words: Sequence[str]) -> bool:
    """Whether an address has neither a query, nor its words, nor a page number."""
    said = unquote(there).lower()
    is_bare = "?" not in there and not any(word.lower() in said for word in words)
    return is_bare and step(here, there) == "other"


def lengthens(here: str, there: str) -> bool:
    """Whether two addresses differ only in that the second asks for more rows."""
    (path, query, _), (other_path, other, _) = _parts(here), _parts(there)
    changed = list(other.items() - query.items())
    if path != other_path or len(changed) != 1 or not query.keys() <= other.keys():
        return False
    name, size = changed[0]
    sizes = (query.get(name, "0"), size)
    if not (_LENGTH.fullmatch(name) and all(s.isdecimal() and len(s) < 7 for s in sizes)):
        return False
    return int(sizes[0]) < int(size)


def is_position(name: str) -> bool:
    return bool(PAGE_NUMBER.fullmatch(name) or _POSITION.fullmatch(name))


@lru_cache(maxsize=256)
def _parts(url: str) -> tuple[str, dict[str, str], dict[str, int]]:
    parts = urlsplit(without_session(url))
    path = unquote(parts.path, "latin-1").rstrip("/")
    query = dict(parse_qsl(parts.query.replace(";", "&"), encoding="latin-1"))
    places = {
        n: int(v) for n, v in query.items() if v.isdecimal() and len(v) < 10 and is_position(n)
    }
    if numbers := _PAGE_IN_PATH.findall(path):
        places["/"] = int(numbers[-1])
    return parts.netloc + path, query, places
