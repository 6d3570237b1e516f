"""Follow each record's link, and add the fields of its own page to its row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.page.urls import in_scope, without_session
from deepweb_spiders.records.details import DetailReader
from deepweb_spiders.records.model import Record
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.spiders.sources.survey import Survey
from deepweb_spiders.store.base import Write

_PRIORITY = 200  # after the result pages, which give many records for each request


def detail_tasks(job: Job, found: Iterable[tuple[Source, Record]]) -> Iterator[Task]:
    for source, record in found:
        if record.url and in_scope(record.url, job.site) and not link_refusal(record.url):
            url = without_session(record.url)
            data = {"source": source.id, "record": {**asdict(record), "url": url}}
            yield Task(job.site, "detail", url, detail_key(record.identity), data, _PRIORITY)


def detail_key(identity: str) -> str:
    return f"detail {identity}"


def take_detail(job: Job, visit: Visit) -> None:
    survey: Survey = job.state
    if visit.page is None or not visit.page.html:
        return
    source, record = visit.task.data["source"], Record(**visit.task.data["record"])
    wrapper_id = f"{source}/details"
    if source not in survey.detail_readers:
        survey.detail_readers[source] = DetailReader(survey.wrappers.get(wrapper_id))
    reader = survey.detail_readers[source]
    revision = reader.revision
    fields, values = reader.read(visit.page, record)
    visit.writes.append(survey.rows.details(record.identity, fields, values))
    for page, first in reader.to_read_again():
        visit.writes.append(survey.rows.details(first.identity, *reader.read(page, first)))
    if reader.revision != revision:
        wrapper = {"site": job.site, "source": source, "wrapper": reader.to_data()}
        visit.writes.append(Write("wrappers", wrapper_id, wrapper))
