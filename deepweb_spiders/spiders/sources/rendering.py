"""Run a page in the browser while looking for forms, if it seems to hide one."""

from __future__ import annotations

from contextlib import suppress

from deepweb_spiders.crawl.browsing import Tab, View, browser_of
from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.harvest.script_signs import has_scripts, hides_forms, search_openers
from deepweb_spiders.page.page import Page
from deepweb_spiders.spiders.base import JobSpider

_BOXES = ("text", "search")


async def with_its_forms(spider: JobSpider, job: Job, page: Page) -> Page:
    """The page as the browser shows it if that may add a form; otherwise as it was sent."""
    if has_scripts(page) and hides_forms(page, detect_interfaces(page, spider.form_model)):
        with suppress(FetchFailed):
            tab = browser_of(spider).tab(job)
            try:
                return (await with_search_open(tab, await tab.show(page))).page
            finally:
                await tab.close()
    return page


async def with_search_open(tab: Tab, view: View) -> View:
    """Press the button that brings up the search box, if the page shows no box without it."""
    openers = await tab.usable(search_openers(view.page)[:5])
    boxes = [box for box in view.page.root.iter("input") if box.get("type", "text") in _BOXES]
    if not openers or await tab.usable(boxes[:10]):
        return view
    opened = await tab.press(openers[0], {})
    return opened._replace(answers=view.answers + opened.answers)
