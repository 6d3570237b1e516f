"""`deepweb coverage`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli import options


def command(
    more: Annotated[
        list[str] | None,
        Argument(metavar="[URL]...", help="More addresses for --sample, or files for --crawled."),
    ] = None,
    samples: Annotated[
        list[str] | None, Option("--sample", metavar="URL", help="Sample the site from here.")
    ] = None,
    seeds: options.SeedsOption = None,
    crawled: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A list of addresses or a WARC file. [default: the store]"),
    ] = None,
    hosts: Annotated[
        Path | None, Option(metavar="FILE", help="Draw random hosts from this list.")
    ] = None,
    ranges: Annotated[
        list[str] | None,
        Option("--range", metavar="RANGE", help="Draw them from IPv4 addresses: 192.0.2.0/24."),
    ] = None,
    port: Annotated[int, Option(min=1, max=65535, help="The port of a range's hosts.")] = 80,
    draw: Annotated[int, Option(min=1, max=10_000, help="How many hosts to draw.")] = 50,
    topics: Annotated[
        list[str] | None,
        Option("--topic", metavar="WORDS", help="Rank hubs and authorities around this topic."),
    ] = None,
    size: Annotated[
        int | None,
        Option(min=1, help="Pages to sample. [default: a tenth, from 1,000 to 10,000]"),
    ] = None,
    random_seed: Annotated[int, Option(help="Another number draws another sample.")] = 0,
    report: Annotated[
        Path | None, Option("--report", "-o", metavar="FILE", help="Write an HTML report here.")
    ] = None,
    missing: Annotated[
        Path | None, Option(metavar="FILE", help="Write the best missing pages here, as seeds.")
    ] = None,
    missing_count: Annotated[int, Option(min=0, help="The most missing pages to list.")] = 100,
    as_json: options.JsonOption = False,
    encoding: options.EncodingOption = None,
    store: options.StoreOption = options.DEFAULT_STORE,
    delay: options.DelayOption = None,
    max_requests: options.MaxRequestsOption = None,
    settings: options.SettingsOption = None,
) -> None:
    """Measure how much of a site or a web a crawl holds."""
    from deepweb_spiders.cli import coverage_runs as runs
    from deepweb_spiders.coverage.hosts import address_blocks, draw_hosts
    from deepweb_spiders.coverage.sampling import Design
    from deepweb_spiders.errors import InputError
    from deepweb_spiders.files.seeds import listed_seeds, read_seeds

    typed, files = runs.addresses_and_files(more or [], bool(crawled))
    files = [*(crawled or ()), *files]
    starts = [seed for text in [*(samples or ()), *typed] for seed in listed_seeds(text)]
    starts += read_seeds(seeds, encoding) if seeds else []
    listed = read_seeds(hosts, encoding) if hosts else []
    drawn, population = draw_hosts(listed, address_blocks(ranges or ()), port, draw, random_seed)
    if not (starts or drawn):
        raise InputError("nothing to sample: give --sample URL, --hosts FILE or --range RANGE")
    if not all(map(str.strip, topics or ())):
        raise InputError("--topic needs a word")
    runs.check_outputs([report, missing], [*files, seeds, hosts])
    design = Design(starts, drawn, population, topics or (), size, random_seed, missing_count)
    measured = runs.measure(design, files, encoding, store, delay, max_requests, settings or [])
    runs.deliver(measured, report, missing, as_json)
