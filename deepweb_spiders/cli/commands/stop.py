"""deepweb stop: stop a site's job, whichever worker holds it."""

from typing import Annotated

from typer import Argument

from deepweb_spiders.cli.options import DEFAULT_STORE, RedisOption, StoreOption
from deepweb_spiders.errors import InputError


def command(
    sites: Annotated[list[str], Argument(help="The sites to leave alone.")],
    store: StoreOption = DEFAULT_STORE,
    redis: RedisOption = None,
) -> None:
    """Stop crawling some sites. Giving a seed again resumes its job."""
    from deepweb_spiders.crawl.stopping import stop_jobs
    from deepweb_spiders.files.seeds import by_site, checked_seed
    from deepweb_spiders.store.open import open_store

    wanted = list(by_site(map(checked_seed, sites)))
    with open_store(store, create=False) as opened:
        stopped = stop_jobs(opened, redis, wanted)
    for site, job in stopped:
        print(f"{site}: {job} is told to stop")
    if idle := [site for site in wanted if site not in dict(stopped)]:
        raise InputError(f"no unfinished job is queued for {', '.join(idle)}")
