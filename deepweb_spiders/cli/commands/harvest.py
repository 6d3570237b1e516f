"""`deepweb harvest`."""

from typing import Annotated

from typer import Option

from deepweb_spiders.cli import options


def command(
    urls: options.SeedsArgument = None,
    seeds: options.SeedsOption = None,
    output: options.OutputOption = None,
    details: Annotated[
        bool, Option("--details", help="Add the fields of each record's own page.")
    ] = False,
    target_coverage: Annotated[
        float | None, Option(metavar="SHARE", help="Stop at this share of a database, such as 0.9.")
    ] = None,
    new_only: Annotated[
        bool, Option("--new-only", help="Fetch only the records that the store lacks.")
    ] = False,
    depth: options.DepthOption = None,
    pages: options.PagesOption = None,
    store: options.StoreOption = options.DEFAULT_STORE,
    delay: options.DelayOption = None,
    max_requests: options.MaxRequestsOption = None,
    settings: options.SettingsOption = None,
) -> None:
    """Get the records behind the search forms of sites."""
    from deepweb_spiders.cli.crawling import run_crawl

    arguments = {
        "start_urls": urls,
        "seeds": seeds,
        "depth": depth,
        "pages": pages,
        "details": details,
        "target_coverage": target_coverage,
        "new_only": new_only,
    }
    run_crawl(
        "harvester",
        arguments,
        store=store,
        output=output,
        delay=delay,
        max_requests=max_requests,
        settings=settings,
    )
