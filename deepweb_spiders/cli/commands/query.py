"""deepweb query: look into a collection."""

import sys
from typing import Annotated

from typer import Option

from deepweb_spiders.cli.options import DEFAULT_STORE, JsonOption, StoreOption
from deepweb_spiders.cli.output import print_json, print_table
from deepweb_spiders.cli.selecting import (
    CollectionArgument,
    ConditionsArgument,
    SearchOption,
    SiteOption,
    SortOption,
    SourceOption,
    SubjectOption,
)

TABLE_ROWS = 20


def command(
    collection: CollectionArgument,
    conditions: ConditionsArgument = None,
    search: SearchOption = "",
    sort: SortOption = None,
    limit: Annotated[
        int | None,
        Option(min=0, max=10**12, help=f"At most this many. A table shows {TABLE_ROWS} otherwise."),
    ] = None,
    count: Annotated[bool, Option("--count", help="Print only how many match.")] = False,
    columns: Annotated[
        list[str] | None, Option("--column", "-c", help="A column for the table. Repeatable.")
    ] = None,
    source: SourceOption = None,
    site: SiteOption = None,
    subject: SubjectOption = None,
    store: StoreOption = DEFAULT_STORE,
    json: JsonOption = False,
) -> None:
    """Find, sort and count stored documents."""
    from deepweb_spiders.store.display import overview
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
        if count:
            print(selection.count())
        elif json:
            for document in selection.documents(limit=limit):
                print_json(document)
        else:
            most = TABLE_ROWS if limit is None else limit
            documents = list(selection.documents(limit=most + 1))
            if not documents:
                print(f"No {collection} match.", file=sys.stderr)
                return
            print_table(*overview(collection, documents[:most], columns or ()))
            if limit is None and len(documents) > most:
                print(f"The first {most}; see --limit, --count and --json.", file=sys.stderr)
