"""`deepweb video`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import (
    DEFAULT_STORE,
    DelayOption,
    MaxRequestsOption,
    OutputOption,
    SeedsOption,
    SettingsOption,
    StoreOption,
)


def command(
    inputs: Annotated[
        list[str] | None,
        Argument(
            metavar="[TEMPLATES] [URL]...",
            help="A folder or file of templates, and where to start if not at their start_urls.",
        ),
    ] = None,
    templates: Annotated[
        Path | None, Option("--templates", "-t", help="A folder of template files, or one file.")
    ] = None,
    repair: Annotated[
        bool, Option(help="Check templates against stored rows and mend them.")
    ] = True,
    seeds: SeedsOption = None,
    store: StoreOption = DEFAULT_STORE,
    output: OutputOption = None,
    delay: DelayOption = None,
    max_requests: MaxRequestsOption = None,
    settings: SettingsOption = None,
) -> None:
    """Store a row for each video of sites, by templates or by embedded metadata."""
    from deepweb_spiders.cli.crawling import run_crawl

    urls = list(inputs or [])
    if templates is None and urls and _names_templates(urls[0]):
        templates = Path(urls.pop(0))
    run_crawl(
        "video",
        {"start_urls": urls, "seeds": seeds, "templates": templates, "repair": str(repair)},
        store=store,
        output=output,
        delay=delay,
        max_requests=max_requests,
        settings=settings,
    )


def _names_templates(text: str) -> bool:
    """A word with no dot or port is no host, so it is a folder even when it is mistyped."""
    if "://" in text:
        return False
    first = text.partition("/")[0]
    is_host = (first.strip(".") and ("." in first or ":" in first)) or first == "localhost"
    return not is_host or text.endswith((".yaml", ".yml")) or Path(text).exists()
