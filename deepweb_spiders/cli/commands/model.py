"""deepweb model: check a script, and print its classes and its MAP."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import EncodingOption


def command(
    script: Annotated[Path, Argument(help="A BODED script.")],
    models: Annotated[
        list[Path] | None, Option("--model", help="A file of CLASS and MAP definitions.")
    ] = None,
    encoding: EncodingOption = None,
) -> None:
    """Check a BODED script and print its CLASS and MAP definitions, ready for editing."""
    from deepweb_spiders.files.scripts import load_script
    from deepweb_spiders.scripts.definitions import model_text

    print(model_text(load_script(script, *models or (), encoding=encoding)), end="")
