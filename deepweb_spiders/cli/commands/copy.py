"""deepweb copy: move a store between SQLite and MongoDB."""

from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.output import print_table


def command(
    origin: Annotated[str, Argument(help="A SQLite file or mongodb://host/database.")],
    target: Annotated[str, Argument(help="The store to fill, of either kind.")],
    merge: Annotated[
        bool, Option("--merge", help="Copy into a store that already holds documents.")
    ] = False,
) -> None:
    """Copy a whole store into another."""
    from deepweb_spiders.store.copy import copy_store
    from deepweb_spiders.store.open import open_store

    with open_store(origin, create=False) as reading, open_store(target) as writing:
        counts = copy_store(reading, writing, merge=merge)
    rows = [(collection, f"{count:,}") for collection, count in counts.items()]
    print_table(["collection", "documents"], rows)
    print(f"Copied {reading.name} to {writing.name}")
