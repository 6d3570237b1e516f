"""`scrapy crawl form_finder`: find each site's query interfaces and confirm them with probes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.forms.declared import opensearch_interface, opensearch_links
from deepweb_spiders.forms.indexes import letter_index, plain_list
from deepweb_spiders.frontier.task import Task, link_task
from deepweb_spiders.harvest.discovery import Lead
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.spiders.arguments import number_argument
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.sources.rendering import with_its_forms
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.spiders.sources.summary import site_summary
from deepweb_spiders.spiders.sources.survey import Survey

# One lane keeps a site's requests in the order of their priorities, and its queries one at a time.
LANE = "site"
PROBE_PRIORITY, EARLY_PRIORITY = 500, 400
_INDEX_PRIORITY = 40  # a list from A to Z waits for every kind of page that might have a form
_EARLY_LEADS = 3  # frames, likely search pages and collections that are read before any harvest


class FormFinder(JobSpider):
    name = "form_finder"
    output_collection = "interfaces"

    def __init__(self, *args: Any, depth: object = 3, pages: object = 60, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.depth = int(number_argument("depth", depth, least=0))
        self.page_budget = int(number_argument("pages", pages, least=1))

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        return [replace(link_task(job.site, seed, priority=PROBE_PRIORITY, depth=0), lane=LANE)]

    async def open_job(self, job: Job) -> None:
        job.state = survey = Survey(self, job)
        site = {"site": job.site}
        for document in await self.read_store(lambda: list(self.store.find("interfaces", site))):
            survey.restore(document)
        for document in await self.read_store(lambda: list(self.store.find("wrappers", site))):
            survey.wrappers[document["_id"]] = document["wrapper"]

    async def visit(self, job: Job, task: Task) -> Visit:
        survey: Survey = job.state
        if task.kind == "probe":
            source = survey.sources.get(task.data["source"])
            if source and source.stage == "probing" and source.planner.step:
                return await source.visit(task, source.planner.step)
        elif self.wants_page(survey, task):
            page = await self.fetch(job, HttpRequest(task.url))
            if task.kind == "link" and (task.data.get("promise", 0) >= 2 or not survey.sources):
                page = await with_its_forms(self, job, page)
            return Visit(task, page, detect_interfaces=task.kind == "link")
        return Visit(task)

    def wants_page(self, survey: Survey, task: Task) -> bool:
        if task.kind == "opensearch":  # it seldom describes anything but the site's own form
            return not survey.sources
        if task.kind in ("index", "list"):
            return not survey.has_answers()
        return survey.pages_read < self.page_budget or not task.data.get("depth")

    def advance(self, job: Job, visit: Visit) -> None:
        survey: Survey = job.state
        if isinstance(source := visit.context, Source):
            self._take_probe(job, survey, source, visit)
        elif visit.page is not None and not visit.failure:
            self.take_page(job, survey, visit, visit.page)

    def take_page(self, job: Job, survey: Survey, visit: Visit, page: Page) -> None:
        probing = survey.at_stage("probing")
        if visit.task.kind == "opensearch":
            visit.interfaces = list(filter(None, [opensearch_interface(page)]))
        elif visit.task.kind == "index":
            visit.interfaces = list(filter(None, [letter_index(page)]))
        elif visit.task.kind == "list":
            visit.interfaces = [plain_list(page)]
        else:
            survey.note_page(page)
            if not (survey.index_is_queued or survey.has_answers()) and letter_index(page):
                survey.index_is_queued = True
                key = digest("index", page.url)
                visit.follow.append(
                    Task(job.site, "index", page.url, key, {}, _INDEX_PRIORITY, LANE)
                )
            visit.follow += self._links(job, survey, page, visit.task.data.get("depth", 0))
        for interface in visit.interfaces:
            visit.writes += survey.record(page, interface)
        begun = (source for source in survey.at_stage("probing") if source not in probing)
        visit.follow += [query_task(visit.task, "probe", s, PROBE_PRIORITY) for s in begun]

    def after_probing(self, job: Job, source: Source, visit: Visit) -> None:
        visit.writes += job.state.rows.samples(source.id, source.probe_records.values(), job.now())
        source.stage = "done"

    async def drained(self, job: Job) -> Visit | None:
        """A crash can leave a source in the middle with no task to go on from."""
        task = Task(job.site, "probe", job.seeds[0], digest(job.now().isoformat()))
        probing = job.state.at_stage("probing")
        follow = [query_task(task, "probe", source, PROBE_PRIORITY) for source in probing]
        return Visit(task, follow=follow) if follow else None

    def summary(self, job: Job) -> list[str]:
        return site_summary(self.store, job, self.name)

    def progress(self, job: Job) -> str:
        survey: Survey | None = job.state
        return (
            f"{survey.pages_read} pages read, {len(survey.sources)} search forms" if survey else ""
        )

    def _take_probe(self, job: Job, survey: Survey, source: Source, visit: Visit) -> None:
        if source.verdict is None and source.planner.step:
            source.take(visit, source.planner.step)
        if source.verdict is None and not (source.planner.step or source.planner.contact):
            source.probe_in_browser()
        if source.verdict is None and source.planner.step:
            visit.follow.append(query_task(visit.task, "probe", source, PROBE_PRIORITY))
            return
        survey.conclude_probing(source)
        if source.stage == "probed":
            self.after_probing(job, source, visit)
        visit.writes.append(source.progress_write(probes=source.planner.ledger.requests))

    def _links(self, job: Job, survey: Survey, page: Page, depth: int) -> Iterator[Task]:
        if not depth:
            for url in opensearch_links(page)[:1]:
                yield replace(link_task(job.site, url, "opensearch", priority=100), lane=LANE)
        room = self.page_budget - survey.pages_read
        leads = survey.scout.leads(page) if room > 0 else []
        for lead in sorted(leads, key=lambda lead: -lead.promise)[:room]:
            reached = depth + (not lead.is_frame)
            if reached <= self.depth:
                rank = _priority(survey, lead, reached)
                task = link_task(
                    job.site, lead.url, "link", rank, depth=reached, promise=lead.promise
                )
                yield replace(task, lane=LANE)


def query_task(after: Task, kind: str, source: Source | None, priority: int) -> Task:
    """The task for a source's next page. Each key derives from the last, so none comes twice."""
    step = source and source.planner.step
    data = {
        "source": source and source.id,
        "query": step and step.query,
        "page": step and step.page,
    }
    url = source.public_address if source else after.url
    return Task(
        after.site, kind, url, digest(after.key, kind, data["source"]), data, priority, LANE
    )


def _priority(survey: Survey, lead: Lead, depth: int) -> int:
    """Likely search pages first, then breadth-first, and more of the same last."""
    if lead.promise >= (1 if depth == 1 else 2) and survey.early_leads < _EARLY_LEADS:
        survey.early_leads += 1
        return EARLY_PRIORITY + lead.promise
    return 50 + 20 * lead.promise - min(depth, 19)
