"""Result pages to 99% of real applications: two published methods, and `deepweb harvest`.

python -m benchmarks.applications SERVE APP...

SERVE is the scorer's program that starts an application. The baselines get the keyword form, the
record reader and the largest page size for nothing; only their result pages are counted.
"""

from __future__ import annotations

import asyncio
import sys
import tempfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

from benchmarks.baselines import adaptive, fixed_list, pages_to_reach
from benchmarks.scorer.harvest_scores import serving
from benchmarks.scorer.product import deepweb, read_jsonl
from deepweb_spiders.cli.output import print_table
from deepweb_spiders.forms.serialize import interface_from_data
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.harvest.exchange import Answer, Step
from deepweb_spiders.harvest.terms import NONSENSE, probe_words
from deepweb_spiders.page.page import Page
from deepweb_spiders.spiders.sources.result_pages import ResultPages
from deepweb_spiders.store.open import open_store

MOST_PAGES = 3000


class KeywordForm:
    """Sends one term after another, with no spider around it."""

    has_session = False

    def __init__(self, document: dict) -> None:
        interface = interface_from_data(document["interface"])
        self._form, self._controls = interface.form, Controls(interface)
        self._opener = build_opener(HTTPCookieProcessor())
        self._pages = ResultPages(self, None)
        self._offers_larger = False
        self.search(NONSENSE[0], 1, "no results")

    def search(self, term: str, page: int, purpose: str = "harvest") -> Answer:
        values = {**self._controls.widest, self._controls.main_box.name: term}
        move = "first" if page == 1 else "larger" if self._offers_larger else "next"
        step = Step(term, purpose, values, move, page, words=[term])
        fetched = asyncio.run(self._pages.fetch(step))
        answer = self._pages.answer(step, fetched, self._pages.read(step, fetched))
        self._offers_larger = answer.offers_larger
        return answer

    def other_options(self, page: Page) -> dict:
        return {}

    def request(self, values):
        return submission(self._form, values)

    async def first_page(self, values, retries=None) -> Page:
        return await self.page(self.request(values))

    async def page(self, request, retries=None) -> Page:
        sent = Request(request.url, request.body or None, dict(request.headers))
        try:
            with self._opener.open(sent) as got:
                return Page.from_bytes(got.url, got.read(), got.headers["Content-Type"])
        except HTTPError:
            return Page(request.url, "")


def compare(serve: str, app: str, scratch: Path) -> list[object]:
    truth, log, store = scratch / "truth", scratch / "log", scratch / "store.db"
    with serving(serve, app, "--truth", truth, "--log", log) as url:
        size = len(read_jsonl(truth))
        deepweb("harvest", url, "--delay", "0", "--store", store)
        requests = len(log.read_text("latin-1").splitlines())
        with open_store(store) as opened:
            forms = list(opened.find("interfaces", {"verdict": "database"}))
        curve = next(form["curve"] for form in forms if form.get("curve"))
        ours = next((pages for pages, held in curve if held >= 0.99 * size), "never")
        words = probe_words([forms[0]["page_text"]])
        others = [
            pages_to_reach(method(KeywordForm(forms[0]).search, words), size, MOST_PAGES)
            for method in (fixed_list, adaptive)
        ]
    return [app, size, *others, ours, requests]


def main(serve: str, *apps: str) -> None:
    rows = []
    for app in apps:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(compare(serve, app, Path(scratch)))
    columns = [
        "application",
        "records",
        "fixed list",
        "adaptive",
        "ours",
        "all requests, to its stop",
    ]
    print_table(columns, rows, "Result pages to 99% of the records")


if __name__ == "__main__":
    main(*sys.argv[1:])
