"""The part of a collection that a source, a site or a subject names."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.urls import site_of
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.criteria import Criterion
from deepweb_spiders.store.schema import COLLECTIONS
from deepweb_spiders.store.selection import Selection

_SHORTEST_PREFIX = 4
# Where a collection names the source that a document comes from.
_SOURCE_PATHS = {"interfaces": "_id", "wrappers": "_id", "entities": "members.source"}


def check_collection(store: Store, collection: str) -> None:
    if collection not in COLLECTIONS and collection not in (held := store.collections()):
        raise InputError(
            f"there is no collection {collection!r}; this store has {', '.join(held) or 'none yet'}"
        )


def select(
    store: Store,
    collection: str,
    conditions: Sequence[str] = (),
    *,
    search: str = "",
    sort: Sequence[str] = (),
    source: str | None = None,
    site: str | None = None,
    subject: str | None = None,
) -> Selection:
    """The documents that a user's own words choose."""
    criteria = [Criterion.parse(condition) for condition in conditions]
    where = scope(store, collection, source=source, site=site, subject=subject)
    return Selection(store, collection, where, criteria, search, sort)


def scope(
    store: Store,
    collection: str,
    *,
    source: str | None = None,
    site: str | None = None,
    subject: str | None = None,
) -> dict[str, Any]:
    check_collection(store, collection)
    where: dict[str, Any] = {}
    choices = [named_sources(store, source)] if source else []
    if subject:
        from deepweb_spiders.store.subjects import subject_named  # loads NumPy

        choices.append(list(subject_named(store, subject).sources))
    if site and collection == "entities":
        choices.append([found["_id"] for found in store.find("interfaces", {"site": _site(site)})])
    elif site:
        where["site"] = _known_site(store, collection, site)
    if choices:
        sources = sorted(set(choices[0]).intersection(*choices))
        by = _SOURCE_PATHS.get(collection, "source")
        where[by] = sources[0] if len(sources) == 1 else {"$in": sources}
    return where


def named_sources(store: Store, name: str) -> list[str]:
    """The sources with this key, this start of a key, or a form at this address."""
    known = sorted({*store.parts("records"), *(found["_id"] for found in store.find("interfaces"))})
    if name in known:
        return [name]
    started = [key for key in known if len(name) >= _SHORTEST_PREFIX and key.startswith(name)]
    if len(started) > 1:
        raise InputError(f"{name!r} starts more than one source: {_some(started)}")
    if found := started or [found["_id"] for found in store.find("interfaces", {"url": name})]:
        return found
    raise InputError(f"there is no source {name!r}: `deepweb query interfaces` lists them")


def _site(typed: str) -> str:
    try:
        return site_of(typed if "://" in typed else f"http://{typed}")
    except ValueError:
        raise InputError(f"{typed!r} is not a site's address") from None


def _known_site(store: Store, collection: str, typed: str) -> str:
    site, known = _site(typed), store.parts("runs")
    if site in known or any(store.find(collection, {"site": site}, limit=1)):
        return site
    raise InputError(f"nothing from the site {site} is stored; the sites are {_some(known)}")


def _some(names: Sequence[str]) -> str:
    return (", ".join(islice(names, 10)) or "none") + ", ..." * (len(names) > 10)
