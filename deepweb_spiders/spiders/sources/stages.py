"""Move a site's sources through their harvests, one at a time. These steps read the store."""

from __future__ import annotations

from functools import partial
from itertools import islice

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.listings import AS_RICH, richness
from deepweb_spiders.harvest.query import Bound
from deepweb_spiders.harvest.updating import Stored
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.sources.details import detail_key
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.spiders.sources.survey import Survey
from deepweb_spiders.store.base import Where

# A form whose probes find no more than this share of unheld records leads to a database we have.
_SAME_DATABASE = 0.1
_CONTROL_RECORDS = 4


class Stages:
    def __init__(
        self, spider: JobSpider, target: float | None, new_only: bool, reads_details: bool
    ) -> None:
        self._spider, self._target, self._new_only = spider, target, new_only
        self._reads_details = reads_details

    async def restore(self, job: Job) -> None:
        """Rebuild the planners of an unfinished pass, and note what earlier passes stored."""
        survey: Survey = job.state
        await self._spider.read_store(lambda: self._load(job, survey))
        for source in survey.at_stage("harvesting", "rechecking"):
            source.planner.probe(())
            source.stage = "harvesting" if source.planner.contact else "done"
            if source.planner.contact:
                await self._start(job, survey, source)

    async def move_on(self, job: Job) -> Source | None:
        """The source whose page is to be fetched next, if there is any."""
        survey: Survey = job.state
        while True:
            source = next(iter(survey.at_stage("harvesting", "rechecking")), None)
            if source and source.planner.step:
                return source
            if source:
                await self._next_stage(job, survey, source)
            elif candidates := survey.at_stage("probed"):
                await self._consider(job, survey, _best(candidates))
            else:
                return None

    def _load(self, job: Job, survey: Survey) -> None:
        store = self._spider.store
        for source in survey.at_stage("harvesting", "rechecking"):
            queries = store.find("queries", {"source": source.id, "run": source.run})
            source.planner.ledger.restore(map(Result.from_data, queries))
        for row in store.find("records", {"site": job.site}):
            source_of_row = survey.sources.get(row["source"])
            if row["last_seen"] < job.started_at or self._new_only:
                survey.rows.note_earlier(row)
            if row["last_seen"] >= job.started_at and source_of_row and source_of_row.was_chosen:
                source_of_row.planner.ledger.hold(identity := survey.rows.identity(row))
                # A crash can come between the storing of a row and the queueing of its page.
                if self._reads_details and row["url"] and job.is_new(detail_key(identity)):
                    survey.awaiting_details.append((source_of_row, survey.rows.record(row)))

    async def _consider(self, job: Job, survey: Survey, source: Source) -> None:
        reason = await self._reason_to_pass_over(job, survey, source)
        if reason:
            source.stage = "done"
        else:
            source.stage, source.was_chosen = "harvesting", True
            records = list(source.probe_records.values())
            volatile = source.pages().reader.volatile_columns
            survey.writes += survey.rows.first_sightings(source.id, records, volatile, job.now())
            survey.writes += survey.rows.fuller_sightings(source.id, (), records, job.now())
            survey.awaiting_details += [(source, record) for record in records]
            await self._start(job, survey, source)
        survey.writes.append(source.progress_write(passed_over=reason))

    async def _reason_to_pass_over(self, job: Job, survey: Survey, source: Source) -> str | None:
        harvested = survey.harvested()
        if not harvested:
            return None
        records = [
            record
            for record in source.probe_records.values()
            if not any(other.planner.ledger.knows(record.identity) for other in harvested)
        ]
        held = {"site": job.site, "source": {"$in": [other.id for other in harvested]}}
        for key in ("url", "title"):
            among = {**held, key: {"$in": [getattr(r, key) for r in records if getattr(r, key)]}}
            found = await self._spider.read_store(partial(self._values_of, key, among))
            records = [record for record in records if getattr(record, key) not in found]
        if len(records) <= _SAME_DATABASE * len(source.probe_records):
            return "it leads to records that another form has given"
        is_site_search = source.verdict and source.verdict.name == "site_search"
        if is_site_search and survey.has_database("database"):
            return "it searches the site's pages, and the site's database was harvested"
        return None

    def _values_of(self, key: str, where: Where) -> set[str]:
        return {row[key] for row in self._spider.store.find("records", where)}

    async def _start(self, job: Job, survey: Survey, source: Source) -> None:
        if not self._new_only:
            source.planner.harvest(self._target, survey.listings)
            return
        earlier = await self._spider.read_store(lambda: self._load_earlier_passes(survey, source))
        source.planner.harvest_new(earlier, survey.listings)

    def _load_earlier_passes(self, survey: Survey, source: Source) -> list[Bound]:
        """Hold the source's stored records, and return the queries that found them."""
        store = self._spider.store
        for row in store.find("records", {"source": source.id, "gone_at": None}):
            source.planner.ledger.hold(survey.rows.identity(row))
        useful = {"source": source.id, "run": {"$ne": source.run}, "purpose": "harvest"}
        queries = store.find("queries", {**useful, "new": {"$gt": 0}})
        return list({query["key"]: query["values"] for query in queries}.values())

    async def _next_stage(self, job: Job, survey: Survey, source: Source) -> None:
        planner = source.planner
        may_have_lost = survey.rows.has_earlier and not self._new_only
        if source.stage == "harvesting" and planner.is_complete and may_have_lost:
            source.stage = "rechecking"
            planner.recheck(*await self._spider.read_store(lambda: self._missing(job, source)))
        else:
            source.stage = "done"
            survey.writes += [
                *survey.rows.gone(planner.state.gone, job.now()),
                source.harvest_write(),
            ]

    def _missing(self, job: Job, source: Source) -> tuple[list[Stored], list[Stored]]:
        """The stored records that this pass has not seen, and a few that it has."""
        survey: Survey = job.state
        store, ledger = self._spider.store, source.planner.ledger
        held = {"source": source.id, "gone_at": None}
        rows = store.find("records", {**held, "last_seen": {"$lt": job.started_at}})
        unseen = (Stored(survey.rows.identity(row), row["title"]) for row in rows)
        missing = [record for record in unseen if not ledger.knows(record.identity)]
        rows = store.find("records", held) if missing else iter(())
        stored = (Stored(survey.rows.identity(row), row["title"]) for row in rows)
        present = (record for record in stored if ledger.knows(record.identity))
        return missing, list(islice(present, 0, 10 * _CONTROL_RECORDS, 10))


def _best(candidates: list[Source]) -> Source:
    """The cheapest of those whose records are as rich as any."""
    rich = {s.id: richness(list(s.probe_records.values())) for s in candidates}

    def rank(source: Source) -> tuple[bool, bool, bool, int]:
        contact = source.planner.contact
        assert contact is not None
        as_rich = rich[source.id] >= AS_RICH * max(rich.values())
        return bool(source.planner.state.box), as_rich, contact.lists_all, contact.result.hits

    return max(candidates, key=rank)
