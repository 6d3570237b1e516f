"""Time and memory of `deepweb merge` on made-up product listings with long descriptions.

python -m benchmarks.merge_scale FOLDER [--records N] [--store ADDRESS]
"""

from __future__ import annotations

import argparse
import sys
from itertools import islice
from multiprocessing import Process
from pathlib import Path

from benchmarks.dirty_tables import Recipe, gadget_row, gadgets, write_tables
from benchmarks.timing import measure
from deepweb_spiders.files.tables import read_tables
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.open import open_store


def prepare(tables: list[Path], records: int, address: str | None) -> None:
    write_tables(tables[0].parent, Recipe(gadgets, gadget_row, 30, 40, 15), 1, records / 100)
    if not address:
        return
    writes = (
        Write("records", row.id, {"source": row.source, "fields": row.fields, "values": row.values})
        for row in read_tables(tables, ["id"])
    )
    with open_store(address) as store:
        if store.collections():
            sys.exit(f"{store.name} is not empty")
        while batch := list(islice(writes, 5000)):
            store.write(batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--store", help="an empty store to fill and merge, instead of the files")
    arguments = parser.parse_args()
    tables = [arguments.folder / "a.csv", arguments.folder / "b.csv"]
    # In a process of its own, since a child's peak memory starts from its parent's.
    preparing = Process(target=prepare, args=(tables, arguments.records, arguments.store))
    preparing.start()
    preparing.join()
    if preparing.exitcode:
        sys.exit(preparing.exitcode)
    inputs = ["--store", arguments.store] if arguments.store else [*map(str, tables), "--id", "id"]
    output = str(arguments.folder / "entities.jsonl")
    cpu, memory = measure("merge", *inputs, "-o", output)
    print(f"{cpu:.0f} s of CPU, {memory:,.0f} MB")


if __name__ == "__main__":
    main()
