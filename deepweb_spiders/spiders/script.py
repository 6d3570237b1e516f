"""`scrapy crawl script -a script=FILE`: run a BODED script."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib.metadata import entry_points
from itertools import islice
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from deepweb_spiders.crawl.failures import failures_of
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.scripts import load_script
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.page.urls import canonical, site_of
from deepweb_spiders.scripts.facts import Step
from deepweb_spiders.scripts.model import SAVE, Function, Script
from deepweb_spiders.scripts.tags import fault
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.script_run import ScriptRun, notes_key, step_task
from deepweb_spiders.spiders.script_summary import script_summary
from deepweb_spiders.store.base import Where, Write
from deepweb_spiders.store.object_writes import made_by
from deepweb_spiders.store.objects import CURRENT

ENTRY_POINTS = "deepweb_spiders.bodedlets"
_WRITES_AT_ONCE = 5000


class ScriptSpider(JobSpider):
    name = "script"
    output_collection = "objects"
    functions: dict[str, Function]

    def __init__(
        self,
        *args: Any,
        script: str = "",
        model: str | Sequence[str] = (),
        encoding: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        if not script:
            raise InputError("give the script to run: -a script=FILE")
        models = [model] if isinstance(model, str) else model
        self.script = load_script(Path(script), *map(Path, models), encoding=encoding)
        for event in self.script.events:
            for given in event.inputs:
                if given.env and not os.environ.get(given.env):
                    raise fault(event.place, f"the environment variable {given.env} is not set")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.functions = _registered_functions(spider.script, crawler.settings)
        spider.script.form_model = spider.form_model
        return spider

    @cached_property
    def job_name(self) -> str:
        return f"script:{self.script.name}:{self.script.version[:8]}"

    def default_seeds(self) -> list[str]:
        seeds = [init.url for init in self.script.inits if init.url]
        if not seeds and not self.config.uses_redis:
            raise InputError("the script's INIT has no url: give one with --url or -a start_urls=")
        return seeds

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        inits = self.script.inits
        named = [init for init in inits if init.url and canonical(init.url) == canonical(seed)]
        without_url = [init for init in inits if not init.url]
        on_site = [init for init in inits if init.url and site_of(init.url) == job.site]
        chosen = named or without_url or (on_site or inits)[:1]
        return [step_task(job.site, Step(init.page, seed)) for init in chosen]

    async def open_job(self, job: Job) -> None:
        job.state = await self.read_store(lambda: ScriptRun(self, job, self.script, self.functions))

    async def visit(self, job: Job, task: Task) -> Visit:
        run: ScriptRun = job.state
        return await run.visit(task)

    async def drained(self, job: Job) -> Visit | None:
        await self.read_store(lambda: self._settle(job, has_ended=True))
        return None

    async def stopped(self, job: Job) -> list[Write]:
        if job.budget is not None and job.requests >= job.budget:
            await self.read_store(lambda: self._settle(job, has_ended=False))
        return []

    def summary(self, job: Job) -> list[str]:
        notes = self.store.get("scripts", notes_key(self.job_name, job.site))
        return list(script_summary(self.store, self.script, job, notes)) if notes else []

    def output_where(self, sites: Sequence[str]) -> Where:
        return {**made_by(self.script.name, sites[0] if len(sites) == 1 else None), **CURRENT}

    def _settle(self, job: Job, has_ended: bool) -> None:
        run: ScriptRun = job.state
        is_whole = has_ended and not self.store.count(
            "failures", failures_of(self.job_name, job.site)
        )
        writes = run.writer.settling_writes(self.store, is_whole)
        while batch := list(islice(writes, _WRITES_AT_ONCE)):
            self.store.write(batch)
        if is_whole:
            run.forget_pages()


def _registered_functions(script: Script, settings: BaseSettings) -> dict[str, Function]:
    """Only what the user has registered is imported, never a name that the script gives."""
    try:
        registered = settings.getdict("DEEPWEB_BODEDLETS")
    except ValueError:
        raise InputError('DEEPWEB_BODEDLETS must be like {"name": "module.function"}') from None
    functions: dict[str, Function] = {}
    for bodedlet in (one for scope in script.scopes() for one in scope.bodedlets):
        code = bodedlet.code
        try:
            if code in registered:
                functions[code] = load_object(registered[code])
            elif found := entry_points(group=ENTRY_POINTS, name=code):
                functions[code] = found[code].load()
            elif code != SAVE:
                where = f"DEEPWEB_BODEDLETS or the entry points {ENTRY_POINTS}"
                raise fault(bodedlet.place, f"no function {code!r} is registered in {where}")
        except (ImportError, NameError, AttributeError, ValueError, TypeError) as error:
            raise fault(
                bodedlet.place, f"the function {code!r} cannot be loaded: {error}"
            ) from None
    return functions
