"""`deepweb template learn` and `deepweb template check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from deepweb_spiders.cli.options import DEFAULT_STORE, EncodingOption, JsonOption, StoreOption

command = Typer(help="Learn and check templates.", no_args_is_help=True, rich_markup_mode=None)

_INPUTS = "Files of examples (.jsonl), addresses, HTML files and WARC files."


@command.command()
def learn(
    inputs: Annotated[list[str], Argument(metavar="INPUT...", help=_INPUTS)],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The .yaml or .xml file to write.")
    ] = None,
    collection: Annotated[str | None, Option(help="Where its rows go.")] = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Learn a template from about three pages and their values."""
    from deepweb_spiders.cli.template_reports import learn_and_report

    learn_and_report(inputs, output, collection, encoding, json)


@command.command()
def check(
    templates: Annotated[Path, Argument(help="A template file, or a folder of them.")],
    inputs: Annotated[
        list[str] | None, Argument(metavar="[INPUT]...", help=f"{_INPUTS} Default: stored rows.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Show the accuracy and coverage of templates, by site and field."""
    from deepweb_spiders.cli.template_reports import check_and_report

    check_and_report(templates, inputs or [], store, encoding, json)
