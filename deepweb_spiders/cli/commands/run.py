"""deepweb run: run a BODED script."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import (
    DEFAULT_STORE,
    DelayOption,
    EncodingOption,
    MaxRequestsOption,
    OutputOption,
    SettingsOption,
    StoreOption,
)


def command(
    script: Annotated[Path, Argument(help="A BODED script.")],
    urls: Annotated[
        list[str] | None, Option("--url", help="Start here instead of at the url of INIT.")
    ] = None,
    models: Annotated[
        list[Path] | None, Option("--model", help="A file of CLASS and MAP definitions.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    output: OutputOption = None,
    delay: DelayOption = None,
    max_requests: MaxRequestsOption = None,
    settings: SettingsOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Run a BODED script, and store its objects and their relations."""
    from deepweb_spiders.cli.crawling import run_crawl

    run_crawl(
        "script",
        {"script": script, "model": models or (), "encoding": encoding, "start_urls": urls or ()},
        store=store,
        output=output,
        delay=delay,
        max_requests=max_requests,
        settings=settings,
    )
