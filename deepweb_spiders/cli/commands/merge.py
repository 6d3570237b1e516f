"""deepweb merge: find the records that are one entity."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from deepweb_spiders.cli.options import (
    DEFAULT_STORE,
    EncodingOption,
    JsonOption,
    OutputOption,
    StoreOption,
)
from deepweb_spiders.cli.output import print_json, print_table
from deepweb_spiders.errors import InputError

if TYPE_CHECKING:
    from deepweb_spiders.integrate.merge.fusion import Entity

_TABLE_ROWS = 20


def command(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE.csv]...", help="Your own tables; the stored records without any."),
    ] = None,
    id_columns: Annotated[
        list[str] | None,
        Option(
            "--id",
            metavar="COLUMN",
            help="The column that names a file's rows; repeat it where files call it differently.",
        ),
    ] = None,
    output: OutputOption = None,
    encoding: EncodingOption = None,
    store: StoreOption = DEFAULT_STORE,
    json: JsonOption = False,
) -> None:
    """Find the records that are one entity, and fuse their values."""
    from deepweb_spiders.files.export import check_output
    from deepweb_spiders.files.tables import read_tables
    from deepweb_spiders.integrate.merge.entities import merge_rows

    if output:
        check_output(output)
        if output.resolve() in [file.resolve() for file in files or ()]:
            raise InputError(f"{output} is one of the tables to merge: give -o another name")
    if files:
        entities = merge_rows(read_tables(files, id_columns or (), encoding))
        _report(entities, (entity.to_data(originals=True) for entity in entities), output, json)
    elif id_columns or encoding:
        raise InputError("--id and --encoding are for CSV files, and none is named")
    else:
        _merge_stored(store, output, json)


def _merge_stored(address: str, output: Path | None, json: bool) -> None:
    from deepweb_spiders.store.entities import update_entities
    from deepweb_spiders.store.merging import merge_stored
    from deepweb_spiders.store.open import open_store

    with open_store(address, create=False) as store:
        entities = merge_stored(store)
        new, changed, removed = update_entities(store, entities, datetime.now(UTC))
        _report(entities, store.find("entities"), output, json)
    print(
        f"Stored entities: {new:,} new, {changed:,} changed, {removed:,} removed.", file=sys.stderr
    )


def _report(
    entities: Sequence[Entity], documents: Iterable[dict[str, Any]], output: Path | None, json: bool
) -> None:
    from deepweb_spiders.files.export import export

    joined = [entity for entity in entities if len(entity.members) > 1]
    if json:
        documents = map(_printed, documents)
    if output:
        export(lambda: documents, output, "entities")
    elif json:
        for _ in documents:
            pass
    elif joined:
        _print_examples(joined)
    records = sum(len(entity.members) for entity in entities)
    counts = f"Records: {records:,}. Entities: {len(entities):,}"
    print(f"{counts}, of which {len(joined):,} with several records.", file=sys.stderr)


def _printed(document: dict[str, Any]) -> dict[str, Any]:
    print_json(document)
    return document


def _print_examples(joined: Sequence[Entity]) -> None:
    from deepweb_spiders.store.display import overview

    shown = [entity.to_data() for entity in joined[:_TABLE_ROWS]]
    names, rows = overview("entities", shown)
    members = (
        "\n".join(m.get("url") or f"{m['source']}: {m['id']}" for m in entity["members"][:5])
        for entity in shown
    )
    print_table(
        [*names, "records"], ([*row, each] for row, each in zip(rows, members, strict=True))
    )
    if len(joined) > len(shown):
        print(f"The first {len(shown)} with several records; see -o and --json.", file=sys.stderr)
