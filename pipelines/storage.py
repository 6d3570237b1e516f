"""The last stage: the spider's next step, then the visit joins the batch that is being filled."""

from __future__ import annotations

from typing import Any

from deepweb_spiders.crawl.failures import failure_write
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import StoreError
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Write


class Storage:
    def process_item(self, item: Any) -> Any:
        if isinstance(item, Visit):
            _store(item)
        return item


def _store(visit: Visit) -> None:
    job, page = visit.job, visit.page
    spider = job.runner.worker.spider
    try:
        spider.advance(job, visit)
    except StoreError:
        raise
    except Exception as error:
        visit.failure = visit.failure or job.runner.explain(error)
    if page is not None:
        fields = {"url": page.url, "site": job.site, "status": page.status, "fetched": job.now()}
        visit.writes.append(Write("pages", digest(job.site, page.url), fields))
    if visit.failure:
        visit.writes.append(failure_write(spider.job_name, visit, job.now()))
    job.runner.commit(visit)
