"""Many book shops with unlike forms, labels and price bands, whose stocks overlap."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from deepweb_spiders.demo.catalog_design import Question
from deepweb_spiders.demo.catalogs import Catalog
from deepweb_spiders.demo.items import Item, make_items

_FORMS: tuple[tuple[Question, ...], ...] = (
    ("title", "author", "price"),
    ("keyword", "subject", "price_range"),
    ("subject", "price", "year"),
    ("title", "subject", "price_range", "year"),
    ("keyword", "author", "price"),
)
_LABELS = {
    "title": ("Title", "Book title", "Name of book"),
    "author": ("Author", "Writer", "Written by", "Author name"),
    "subject": ("Subject", "Genre", "Category", "Section"),
    "price": ("Price", "Price range", "Cost", "Our price"),
    "year": ("Year", "Published", "Publication year"),
    "keyword": ("Keywords", "Search for"),
}
_BANDS = ((10, 15, 20, 30, 50), (8, 16, 32, 64), (12, 25, 40), (5, 10, 20, 40, 80), (18, 35, 60))


def shops(count: int = 20, books: int = 600, seed: int = 0) -> list[Catalog]:
    """General shops of falling size, and between them shops for one subject or price."""
    random, items = Random(seed), make_items(books, seed)
    sites = []
    for number in range(count):
        stock = _speciality(items, random) if number % 2 else items
        share = 0.8 if number % 2 else 1.2 / (2 + number / 2)
        chosen = sorted(random.sample(stock, max(round(share * len(stock)), 1)))
        sites.append(
            Catalog(
                f"{random.choice(items).author.split()[1]} Books",
                chosen,
                asks=_FORMS[number % len(_FORMS)],
                session=number % 7 == 3,
                layout=random.choice(("table", "cards", "rows")),
                paging=random.choice(("links", "buttons", "cursor")),
                page_size=random.choice((20, 25, 40)),
                lists_all=True,
                price_bands=random.choice(_BANDS),
                labels={key: random.choice(names) for key, names in _LABELS.items()},
            )
        )
    return sites


def _speciality(items: Sequence[Item], random: Random) -> list[Item]:
    example = random.choice(items)
    if random.random() < 0.5:
        return [item for item in items if item.subject == example.subject]
    return [item for item in items if 0.8 < item.price / example.price < 1.25]
