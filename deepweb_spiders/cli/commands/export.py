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
from deepweb_spiders.errors import InputError

_MODEL_ENDINGS = (".sqlite", ".sqlite3", ".db", ".sql")


def command(
    collection: CollectionArgument,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help="A .csv, .xlsx, .jsonl, .json or .parquet file; for objects, .sqlite or .sql too.",
        ),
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
    web_site: Annotated[
        bool, Option("--web-site", help="Write the objects as linked pages in the folder -o.")
    ] = False,
    templates: Annotated[
        Path | None, Option(help="With --web-site: a folder of templates that override ours.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write stored documents to a file."""
    from deepweb_spiders.files.export import export
    from deepweb_spiders.store.changes import changes
    from deepweb_spiders.store.open import open_store
    from deepweb_spiders.store.scope import select

    if templates and not web_site:
        raise InputError("--templates goes with --web-site")
    if web_site or output.suffix.lower() in _MODEL_ENDINGS:
        chosen = (conditions, search, sort, source, site, subject, only_changes)
        if collection != "objects" or any(chosen):
            form = "--web-site" if web_site else f"a {output.suffix} file"
            raise InputError(
                f"{form} is for `deepweb export objects`, whole and with no conditions; "
                "`deepweb copy` copies a store"
            )
        _export_model(store, output, web_site, templates)
        return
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


def _export_model(store: str, output: Path, web_site: bool, templates: Path | None) -> None:
    """Objects together with their relations."""
    from deepweb_spiders.files.relational import export_ddl, export_relational
    from deepweb_spiders.files.static_site import export_site
    from deepweb_spiders.store.open import open_store

    with open_store(store, create=False) as opened:
        if web_site:
            written = f"{export_site(opened, output, templates):,} objects"
        elif output.suffix.lower() == ".sql":
            written = f"{export_ddl(opened, output):,} tables"
        else:
            written = f"{export_relational(opened, output):,} objects"
    print(f"Wrote {written} to {output}")
