"""deepweb retry: queue failed pages again."""

from typing import Annotated

from typer import Argument

from deepweb_spiders.cli.options import DEFAULT_STORE, JsonOption, RedisOption, StoreOption
from deepweb_spiders.cli.output import print_json, print_table


def command(
    sites: Annotated[list[str] | None, Argument(help="Only these sites.")] = None,
    store: StoreOption = DEFAULT_STORE,
    redis: RedisOption = None,
    as_json: JsonOption = False,
) -> None:
    """Queue the pages in `failures` again."""
    from deepweb_spiders.crawl.retry import queue_failures
    from deepweb_spiders.files.seeds import by_site, checked_seed
    from deepweb_spiders.store.open import open_store

    wanted = list(by_site(map(checked_seed, sites or ())))
    with open_store(store, create=False) as opened:
        counts = queue_failures(opened, redis, wanted)
    rows = [(site, job, count) for (job, site), count in sorted(counts.items())]
    if as_json:
        for site, job, count in rows:
            print_json({"site": site, "job": job, "queued": count})
    elif not rows:
        print("No page has failed.")
    else:
        print_table(["site", "job", "queued again"], rows)
        if redis:
            print("The workers will fetch them; start one if none is running.")
        else:
            print("Run the crawl's command again to fetch them.")
