"""`deepweb find`."""

from deepweb_spiders.cli.options import (
    DEFAULT_STORE,
    DelayOption,
    DepthOption,
    MaxRequestsOption,
    OutputOption,
    PagesOption,
    SeedsArgument,
    SeedsOption,
    SettingsOption,
    StoreOption,
)


def command(
    urls: SeedsArgument = None,
    seeds: SeedsOption = None,
    depth: DepthOption = None,
    pages: PagesOption = None,
    store: StoreOption = DEFAULT_STORE,
    output: OutputOption = None,
    delay: DelayOption = None,
    max_requests: MaxRequestsOption = None,
    settings: SettingsOption = None,
) -> None:
    """Find the search forms of sites, and probe each."""
    from deepweb_spiders.cli.crawling import run_crawl

    arguments = {"start_urls": urls, "seeds": seeds, "depth": depth, "pages": pages}
    run_crawl(
        "form_finder",
        arguments,
        store=store,
        output=output,
        delay=delay,
        max_requests=max_requests,
        settings=settings,
    )
