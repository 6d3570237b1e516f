"""Rows of `failures` for one field of a page whose visit went well otherwise."""

from __future__ import annotations

from deepweb_spiders.crawl.failures import failure_write
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Write


def field_failure_write(job: Job, task: Task, field: str, problem: str) -> Write:
    failed = Visit(task, failure=f"{field}: {problem}")
    write = failure_write(job.runner.worker.spider.job_name, failed, job.now())
    return Write(write.collection, digest(write.key, field), {**write.fields, "field": field})
