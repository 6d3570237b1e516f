"""The spider that reads video sites, by their templates or by what their pages embed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.linkextractors import IGNORED_EXTENSIONS

from deepweb_spiders.crawl.field_failures import field_failure_write
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.files.template_folder import TemplateFolder
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.frontier.task import Task, link_key, link_task
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import in_scope
from deepweb_spiders.spiders.arguments import flag_argument
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.repairing import CHECK, Upkeep, upkeep_lines
from deepweb_spiders.templates.fields import VIDEOS
from deepweb_spiders.templates.model import PageKind, Template
from deepweb_spiders.templates.rows import Described, describe
from deepweb_spiders.templates.shipped import shipped_template
from deepweb_spiders.templates.timed import PatternTimeout

_FILES = frozenset([*IGNORED_EXTENSIONS, *"mkv m3u8 m4s mpd ogv ts f4v srt vtt torrent js".split()])
_DOWNLOAD = re.compile(r"/(?:download|stream)(?:$|[/.])", re.I)
# Where no template says which pages to follow, this many links in a row may lead to no video.
_FRUITLESS_LINKS = 4


class VideoSpider(JobSpider):
    name = "video"
    templates = ""
    repair: str | bool = True

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.templates = spider.templates or crawler.settings.get("DEEPWEB_TEMPLATES") or ""
        spider.repair = flag_argument("repair", spider.repair)
        kinds = [kind for file in spider.folder.files for kind in file.template.pages]
        named = [kind.rows_go_to for kind in kinds if not kind.is_list]
        spider.output_collection = VIDEOS if VIDEOS in named or not named else named[0]
        return spider

    @cached_property
    def folder(self) -> TemplateFolder:
        return TemplateFolder.load(self.templates) if self.templates else TemplateFolder()

    def default_seeds(self) -> list[str]:
        templates = [file.template for file in self.folder.files]
        return [url for template in templates for url in template.start_urls or template.sites]

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        yield link_task(job.site, seed)
        if self.repair and self.folder.covering(seed):
            yield Task(job.site, CHECK, seed, CHECK, priority=1)

    async def open_job(self, job: Job) -> None:
        job.state = Upkeep(self, job, self.folder)

    async def visit(self, job: Job, task: Task) -> Visit:
        upkeep: Upkeep = job.state
        if task.kind == CHECK:
            return await upkeep.check(task)
        page = upkeep.fetched.pop(task.url, None) or await self.fetch(job, HttpRequest(task.url))
        return Visit(task, page, describe=partial(self._describe, upkeep))

    def _describe(self, upkeep: Upkeep, page: Page) -> Described | None:
        kind = self._kind_of(page.url)
        if kind is None and self.folder.covering(page.url):
            return None
        return describe(page, kind, upkeep.withheld[kind.url] if kind else ())

    def advance(self, job: Job, visit: Visit) -> None:
        if visit.described and self.repair:
            visit.follow += job.state.tasks_after(visit.described)
        if visit.page is not None:
            visit.follow += self._links(job, visit, visit.page)

    def _links(self, job: Job, visit: Visit, page: Page) -> Iterator[Task]:
        templates = self._templates_for(page.url)
        # A template with no list pages says where the videos are, but not how to reach them.
        explores = not any(kind.is_list for template in templates for kind in template.pages)
        fruitless = 0 if visit.described else visit.task.data.get("fruitless", 0) + 1
        fresh = [link for link in links(page) if job.is_new(link_key(link.url))]
        for link in fresh:
            if not in_scope(link.url, job.site) or _is_file(link.url):
                continue
            try:
                named = self._kind_of(link.url) is not None
            except PatternTimeout as error:
                visit.writes.append(field_failure_write(job, visit.task, "url", str(error)))
                continue
            wanted = named or (explores and fruitless <= _FRUITLESS_LINKS and not link.is_frame)
            if wanted and link_refusal(link.url, "" if named else link.text) is None:
                yield link_task(
                    job.site, link.url, priority=0 if named else -1, fruitless=fruitless
                )

    def _templates_for(self, url: str) -> list[Template]:
        own = [file.template for file in self.folder.covering(url)]
        return own or list(filter(None, [shipped_template(url)]))

    def _kind_of(self, url: str) -> PageKind | None:
        if self.folder.covering(url):
            return match[1] if (match := self.folder.match(url)) else None
        shipped = shipped_template(url)
        return shipped.kind_of(url) if shipped else None

    def summary(self, job: Job) -> list[str]:
        files = {file: None for seed in job.seeds for file in self.folder.covering(seed)}
        return upkeep_lines(self.store, job, list(files))


def _is_file(url: str) -> bool:
    path = urlsplit(url).path
    return path.rpartition(".")[2].lower() in _FILES or _DOWNLOAD.search(path) is not None
