"""The frontiers that go with a store, for the commands that look at jobs from outside."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from deepweb_spiders.errors import InputError
from deepweb_spiders.frontier.base import Frontier
from deepweb_spiders.frontier.sqlite import SqliteFrontier, frontier_path
from deepweb_spiders.store.address import is_mongodb
from deepweb_spiders.store.base import Store


@contextmanager
def open_frontiers(
    store: Store, redis_url: str | None, job_names: Iterable[str]
) -> Iterator[dict[str, Frontier]]:
    """By job name. Redis knows its own names; a file is asked for the given ones."""
    with ExitStack() as stack:
        found: list[Frontier] = []
        if redis_url:
            from deepweb_spiders.frontier.redis import RedisFrontier
            from deepweb_spiders.frontier.redis_server import connect

            check_shared(store.name)
            found += RedisFrontier.all_in(stack.enter_context(connect(redis_url)))
        elif (path := frontier_path(store)).exists():
            found += (stack.enter_context(closing(SqliteFrontier(path, n))) for n in set(job_names))
        yield {frontier.job_name: frontier for frontier in found}


def check_shared(store: str) -> None:
    if not is_mongodb(store):
        raise InputError(
            "REDIS_URL needs a store that all workers share: "
            "set DEEPWEB_STORE to mongodb://host/database"
        )
