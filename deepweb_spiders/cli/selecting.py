"""The arguments that choose documents, shared by `query` and `export`."""

from typing import Annotated

from typer import Argument, Option

CollectionArgument = Annotated[
    str, Argument(help="records, videos, objects, entities, interfaces, failures...")
]
ConditionsArgument = Annotated[
    list[str] | None,
    Argument(help="Such as year=2012, price=10..30, 'price<20', title~sea, author!=Poe or isbn="),
]
SearchOption = Annotated[str, Option("--search", help="Words that must all occur in the text.")]
SortOption = Annotated[
    list[str] | None, Option("--sort", help="A column, or -column for descending. Repeatable.")
]
SourceOption = Annotated[
    str | None, Option("--source", help="One source: the start of its key, or its form's address.")
]
SiteOption = Annotated[str | None, Option("--site", help="One site, by host or address.")]
SubjectOption = Annotated[
    str | None, Option("--subject", help="The sources of a subject that `integrate` found.")
]
