"""deepweb rename: give a column of records a name for good."""

from typing import Annotated

from typer import Argument

from deepweb_spiders.cli.options import DEFAULT_STORE, StoreOption
from deepweb_spiders.cli.output import printable
from deepweb_spiders.cli.selecting import SiteOption, SourceOption
from deepweb_spiders.errors import InputError


def command(
    old: Annotated[str, Argument(help="The column's name now.")],
    new: Annotated[str, Argument(help="Its name from now on.")],
    source: SourceOption = None,
    site: SiteOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Rename a column of one source, also for records harvested later."""
    from deepweb_spiders.store.columns import rename_column, sources_with_column
    from deepweb_spiders.store.open import open_store
    from deepweb_spiders.store.scope import scope

    with open_store(store, create=False) as opened:
        where = scope(opened, "records", source=source, site=site)
        sources = sources_with_column(opened, where, old)
        if not sources:
            raise InputError(f"there is no column {old!r}: `deepweb query records` shows them")
        if len(sources) > 1:
            raise InputError(
                f"{len(sources)} sources have a column {old!r}: "
                f"choose one with --source ({', '.join(sources[:10])})"
            )
        rename_column(opened, sources[0], old, new)
    print(printable(f"Renamed {old} to {new} in source {sources[0]}"))
