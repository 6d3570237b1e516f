"""The rows of `failures`: each keeps its task, so that it can be queued again."""

from __future__ import annotations

from dataclasses import asdict
from datetime import datetime

from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Document, Where, Write


def failure_key(job_name: str, task: Task) -> str:
    return digest(job_name, task.site, task.key)


def failures_of(job_name: str, site: str) -> Where:
    return {"site": site, "job": job_name}


def failure_write(job_name: str, visit: Visit, now: datetime) -> Write:
    task = visit.task
    fields = {
        "site": task.site,
        "job": job_name,
        "url": task.url,
        "reason": visit.failure,
        "status": visit.status,
        "failed_at": now,
        "task": asdict(task),
    }
    return Write("failures", failure_key(job_name, task), fields)


def failed_task(failure: Document) -> Task:
    return Task(**failure["task"])
