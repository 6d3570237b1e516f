"""deepweb export: write a collection to a file."""

from pathlib import Path
from typing import Annotated

from typer import Option

from deepweb_spiders.cli.options import DEFAULT_STORE, StoreOption
from deepweb_spiders.cli.selecting import (
    CollectionArgument,
    ConditionsArgument,
    SearchOption,
    SiteOption,
    SortOption,
    SourceOption,
    SubjectOption,
)


def command(
    collection: CollectionArgument,
    output: Annotated[
        Path, Option("--output", "-o", help="A .csv, .xlsx, .jsonl, .json or .parquet file.")
    ],
    conditions: ConditionsArgument = None,
    search: SearchOption = "",
    sort: SortOption = None,
    source: SourceOption = None,
    site: SiteOption = None,
    subject: SubjectOption = None,
    only_changes: Annotated[
        bool, Option("--changes", help="Only the new, changed and gone records of the last pass.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write stored documents to a file."""
    from deepweb_spiders.files.export import export
    from deepweb_spiders.store.changes import changes
    from deepweb_spiders.store.open import open_store
    from deepweb_spiders.store.scope import select

    with open_store(store, create=False) as opened:
        selection = select(
            opened,
            collection,
            conditions or (),
            search=search,
            sort=sort or (),
            source=source,
            site=site,
            subject=subject,
        )
        documents = changes(selection) if only_changes else selection.documents()
        count = export(lambda: documents, output, collection)
    print(f"Wrote {count:,} {'row' if count == 1 else 'rows'} to {output}")
