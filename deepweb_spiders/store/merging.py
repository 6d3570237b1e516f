"""Merge the stored records subject by subject, so that a book never joins the film of it."""

from __future__ import annotations

from deepweb_spiders.integrate.merge.entities import merge_rows
from deepweb_spiders.integrate.merge.fusion import Entity
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.entities import stored_rows
from deepweb_spiders.store.subjects import current_subjects


def merge_stored(store: Store) -> list[Entity]:
    """Every current record in one entity. Sources of no subject are merged with each other."""
    entities: list[Entity] = []
    unplaced = store.parts("records")
    for subject in current_subjects(store):
        sources = [source for source in unplaced if source in subject.sources]
        unplaced = [source for source in unplaced if source not in subject.sources]
        entities += merge_rows(stored_rows(store, {"source": {"$in": sources}}), subject.columns())
    return entities + merge_rows(stored_rows(store, {"source": {"$in": unplaced}}))
