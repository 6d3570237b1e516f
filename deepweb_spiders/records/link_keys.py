"""Which parts of a record's link say what it is, and which only say how it was found."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from deepweb_spiders.page.urls import canonical
from deepweb_spiders.records.cues import QUERY_PARAMETER

Parts = dict[str, str]  # "/2" is a path segment, "?id" a parameter and "#" the fragment

_MOST_PARTS = 60  # the rest of a longer link counts as one
_RANK_NAME = re.compile(r"\?(?:\w*(?:rank|pos|position|index|offset|hit|start)|n|i|r|nr|idx)", re.I)
_CONTEXT_NAME = re.compile(
    r"#|\?(?:h|hl\w*|hi?li\w*|highlight\w*|s\[\]|ref\w*|from|src|source|origin|back\w*|return\w*"
    r"|search\w*|qid|sid|token|sort\w*|order\w*|page|score|sr|ts|time\w*|_|track\w*|click\w*"
    r"|limit|per_?page|page_?size)",
    re.I,
)
_ID_NAME = re.compile(r"\?(?:\w*(?:id|no|num|number|key|code)|isbn|sku|p|t|v|doc|item)", re.I)
_ADDRESS = re.compile(r"(https?://[^/]+)?(?:/([^/?]*)[^?]*|[\w.]+(?=\?))(\?.*=.*)?")
_ADDRESS_NAME = re.compile(r"ur[li]|next|redir|continue|dest|goto", re.I)
_TOKEN = re.compile(r"(?=.*\d)[\w=+-]{8,}")


class LinkSighting(NamedTuple):
    page: int
    terms: Sequence[str]
    title: str
    parts: Parts


def link_parts(url: str) -> Parts:
    if ";" in url or "(S(" in url:
        url = canonical(url) + "".join(url.partition("#")[1:])
    url, _, fragment = url.partition("#")
    path, _, query = url.partition("?")
    parts = {f"/{i}": segment for i, segment in enumerate(path.split("/", _MOST_PARTS)[2:])}
    for pair in query.split("&", _MOST_PARTS) if query else ():
        name, _, value = pair.partition("=")
        if name and not _is_noise(name, len(value) >= 20):
            name = "?" + unquote(name)
            parts[name] = f"{parts[name]}&{value}" if name in parts else value
    if fragment:
        parts["#"] = fragment
    return parts


@lru_cache(maxsize=1024)
def _is_noise(name: str, is_long: bool) -> bool:
    return "?" not in canonical(f"http://host/?{name}={'0' * (20 if is_long else 1)}")


def link_key(parts: Parts, ignored: Collection[str]) -> str:
    path = [value for name, value in parts.items() if name[0] == "/" and name not in ignored]
    rest = [f"{n}={v}" for n, v in parts.items() if n[0] != "/" and n not in ignored]
    return "/".join(path) + "".join(sorted(rest))


def tells_apart(sightings: Iterable[LinkSighting], ignored: Collection[str]) -> bool:
    """Whether links keep different titles apart, allowing for a few that were cut or changed."""
    titles: defaultdict[str, set[str]] = defaultdict(set)
    for sighting in sightings:
        titles[link_key(sighting.parts, ignored)].add(sighting.title)
    return len(titles) >= 0.9 * sum(map(_count_unlike, titles.values()))


def _count_unlike(titles: set[str]) -> int:
    stems = sorted(title.rstrip(".… ") for title in titles)
    return 1 + sum(not longer.startswith(shorter) for shorter, longer in pairwise(stems))


def ignorable_parts(sightings: Sequence[LinkSighting]) -> set[str]:
    pages = _by_page(sightings)
    names = sorted({name for sighting in sightings for name in sighting.parts})
    ignored = {name for name in names if _follows_the_query(name, pages.values())}
    # These are given up only where the rest of the link is enough.
    for name in names:
        if name in ignored or not _is_suspect(name, sightings, pages.values()):
            continue
        if tells_apart(sightings, ignored | {name}) and not _splits(name, ignored, pages.values()):
            ignored.add(name)
    wavering = _wavering(sightings, ignored)
    return ignored | wavering if tells_apart(sightings, ignored | wavering) else ignored


def shared_parameters(sightings: Sequence[LinkSighting], ignored: Collection[str]) -> Parts:
    """The first values of the parameters that never differ within a page."""
    pages = [page for page in _by_page(sightings).values() if len(page) > 2]
    return {
        name: value
        for name, value in (pages[0][0].parts.items() if pages else ())
        if name[0] == "?"
        and name not in ignored
        and all(len(set(_values(name, page))) < 2 for page in pages)
    }


def _by_page(sightings: Sequence[LinkSighting]) -> dict[int, list[LinkSighting]]:
    pages: defaultdict[int, list[LinkSighting]] = defaultdict(list)
    for sighting in sightings:
        pages[sighting.page].append(sighting)
    return pages


def _values(name: str, page: Sequence[LinkSighting]) -> list[str]:
    return [sighting.parts[name] for sighting in page if name in sighting.parts]


def counts_up(values: Sequence[str]) -> bool:
    if len(values) < 3 or not all(value.isdecimal() and len(value) < 10 for value in values):
        return False
    return all(int(b) - int(a) == 1 for a, b in pairwise(values))


def _follows_the_query(name: str, pages: Iterable[Sequence[LinkSighting]]) -> bool:
    """Whether a parameter repeats the query or numbers the hits on every page that can tell."""
    verdicts = []
    for page in pages if name[0] != "/" else ():
        values = _values(name, page)
        if len(values) > 1 and len({sighting.title for sighting in page}) > 1:
            said = unquote_plus(values[0]).lower()
            echoes = len(set(values)) == 1 and any(term in said for term in page[0].terms)
            ranks = _RANK_NAME.fullmatch(name) is not None and counts_up(values)
            if echoes or ranks or len(values) > 2:
                verdicts.append(echoes or ranks)
    return bool(verdicts) and all(verdicts)


def _is_suspect(
    name: str, sightings: Sequence[LinkSighting], pages: Collection[Sequence[LinkSighting]]
) -> bool:
    if _CONTEXT_NAME.fullmatch(name) or _RANK_NAME.fullmatch(name):
        return True
    if name[0] == "?" and QUERY_PARAMETER.fullmatch(name[1:]):
        return True
    lists = [values for page in pages if len(values := _values(name, page)) > 2]
    if name[0] == "?" and not _ID_NAME.fullmatch(name) and lists and all(map(counts_up, lists)):
        return True
    # A token that a whole page shares, and other pages do not, names the search.
    is_shared = bool(lists) and all(len(set(values)) == 1 for values in lists)
    if is_shared and any(_leads_back(name, sighting.parts) for sighting in sightings):
        return True
    if is_shared and name[0] == "?" and _comes_and_goes(name, sightings):
        return True
    tokens = set(_values(name, sightings))
    return is_shared and len(tokens) > 1 and all(map(_TOKEN.fullmatch, tokens))


def _comes_and_goes(name: str, sightings: Sequence[LinkSighting]) -> bool:
    """Whether records are linked both with and without a parameter, such as the list's length."""
    bare = {(s.title, link_key(s.parts, ())) for s in sightings if name not in s.parts}
    others = ((s.title, link_key(s.parts, [name])) for s in sightings if name in s.parts)
    return bool(bare) and len(bare.intersection(others)) > 1


def _leads_back(name: str, parts: Parts) -> bool:
    """Whether a parameter holds the address of a list to return to."""
    address = _ADDRESS.fullmatch(unquote(parts.get(name, ""))) if name[0] == "?" else None
    if not address:
        return False
    host, folder, query = address.groups()
    return bool(host or query or folder == parts.get("/1") or _ADDRESS_NAME.search(name))


def _splits(name: str, ignored: set[str], pages: Iterable[Sequence[LinkSighting]]) -> bool:
    """Whether a part alone keeps two records of a page apart. A rank would keep repeats apart."""
    if _RANK_NAME.fullmatch(name):
        return False
    without = ignored | {name}
    for page in pages:
        if not counts_up(_values(name, page)) or name == "#":
            unranked = {other for other in page[0].parts if _RANK_NAME.fullmatch(other)}
            before = {link_key(sighting.parts, ignored | unranked) for sighting in page}
            if len({link_key(sighting.parts, without | unranked) for sighting in page}) < len(
                before
            ):
                return True
    return False


def _wavering(sightings: Sequence[LinkSighting], ignored: set[str]) -> set[str]:
    """The parts that mostly differ when one title comes back for another query."""
    first: dict[str, LinkSighting] = {}
    differing: defaultdict[str, set[str]] = defaultdict(set)
    agreeing: Counter[str] = Counter()
    for sighting in sightings:
        earlier = first.setdefault(sighting.title, sighting)
        if earlier.page != sighting.page and earlier.terms != sighting.terms:
            for name in (earlier.parts.keys() | sighting.parts.keys()) - ignored:
                if earlier.parts.get(name) == sighting.parts.get(name):
                    agreeing[name] += 1
                else:
                    differing[name].add(sighting.title)
    wavering = set()
    for name, titles in differing.items():
        owners = {(s.parts[name], s.title) for s in sightings if name in s.parts}
        is_shared = len({value for value, _ in owners}) < len(owners)
        # An id is never shared, and differs now and then because two records have one title.
        is_fresh = len(titles) > 2 and not agreeing[name] and not _ID_NAME.fullmatch(name)
        if (is_shared and len(titles) > agreeing[name]) or (is_fresh and name[0] == "?"):
            wavering.add(name)
    return wavering
