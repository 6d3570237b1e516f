"""Random documents and questions, answered by SQLite as MongoDB answers them."""

import random
from datetime import UTC, datetime

from deepweb_spiders.store.base import Write
from deepweb_spiders.store.copy import copy_store
from deepweb_spiders.store.open import open_store

SCALARS = [
    None,
    True,
    False,
    0,
    1,
    -2,
    1.0,
    2.5,
    2**62,
    2**62 + 1,
    "",
    "1",
    "a",
    "A",
    "é",
    "海",
    "😀",
]
SCALARS += [datetime(year, 1, 1, tzinfo=UTC) for year in (987, 2024)]


def test_both_stores_give_the_same_answers(mongo_url):
    rng = random.Random(1)

    def value():
        return rng.choice(SCALARS) if rng.random() < 0.7 else rng.sample(SCALARS, rng.randrange(3))

    def holder():
        cells = {"x": value(), "y": rng.choice(SCALARS)}
        return {key: cell for key, cell in cells.items() if rng.random() < 0.8}

    def condition():
        operator = rng.choice(
            ["$eq", "$ne", "$gt", "$gte", "$lt", "$lte", "$in", "$exists", "$not"]
        )
        special = {
            "$in": rng.sample(SCALARS, 3),
            "$exists": rng.random() < 0.5,
            "$not": {"$gt": rng.choice(SCALARS)},
        }
        return {operator: special.get(operator, rng.choice(SCALARS))}

    with open_store("origin.db") as sqlite, open_store(mongo_url) as mongo:
        sqlite.write(
            Write(
                "records", str(rng.random()), {**holder(), "n": holder(), "m": [holder(), holder()]}
            )
            for _ in range(60)
        )
        assert copy_store(sqlite, mongo) == {"records": 60}
        assert list(sqlite.find("records")) == list(mongo.find("records"))
        for _ in range(400):
            where = {rng.choice(["x", "n.x", "m.x"]): condition()}
            sort = rng.sample([rng.choice(["x", "-n.x", "m.y"]), "-y", "n.y"], rng.randrange(3))
            answers = [
                [document["_id"] for document in store.find("records", where, sort=sort)]
                for store in (sqlite, mongo)
            ]
            assert answers[0] == answers[1], (where, sort)
