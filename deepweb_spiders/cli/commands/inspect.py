"""deepweb inspect: what a page holds."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from deepweb_spiders.cli.options import EncodingOption, JsonOption
from deepweb_spiders.cli.output import print_json


class Part(StrEnum):
    forms = "forms"
    paging = "paging"
    records = "records"
    metadata = "metadata"


def command(
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Addresses, HTML files and WARC files.")
    ],
    only: Annotated[list[Part] | None, Option(help="Show just this part. Repeatable.")] = None,
    template: Annotated[
        Path | None, Option(help="Read the metadata of every page with this template file.")
    ] = None,
    form_model: Annotated[
        Path | None,
        Option(envvar="DEEPWEB_FORM_MODEL", help="A form classifier from `deepweb train`."),
    ] = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Show the forms, paging, records and metadata of pages."""
    from deepweb_spiders.cli.page_reports import Inspector, print_report
    from deepweb_spiders.spiders.inputs import pages_or_failures

    inspector = Inspector(only or list(Part), template, form_model)
    read_any = False
    for page in pages_or_failures(inputs, encoding):
        report = inspector.report(page)
        read_any = read_any or "error" not in report
        (print_json if json else print_report)(report)
    if not read_any:
        raise Exit(1)
