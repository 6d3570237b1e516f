"""The Python API, and our pipelines in somebody else's Scrapy project."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from deepweb_spiders import api
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.store.open import open_store
from tests.support.commands import json_lines
from tests.support.services import free_port
from tests.support.stores import book_shops

ROWS = "".join(
    f'<li><a href="/book/{n}">海 book {n}</a> <span class="price">${n}.50</span></li>'
    for n in range(1, 7)
)
PAGE = f"""<meta charset="gbk"><h1>Shop</h1>
    <form action="/find"><label>Title <input name="q"></label><button>Search</button></form>
    <ul>{ROWS}</ul><a rel="next" href="/find?page=2">Next</a>"""
TEMPLATE = """
site: shop.example
pages:
  - url: '.*'
    collection: shops
    fields: {name: '<h1>(.+?)</h1>'}
"""
OWN_SPIDER = """
import scrapy
from deepweb_spiders.scrapy_pipelines import PageItem

class Own(scrapy.Spider):
    name = "own"
    custom_settings = {
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "DEEPWEB_TEMPLATE": "shop.yaml",
        "ITEM_PIPELINES": {
            f"deepweb_spiders.scrapy_pipelines.{name}": order
            for order, name in enumerate(
                ["InterfaceDetection", "ResultWrapping", "TemplateExtraction", "Storage"]
            )
        },
    }

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield PageItem(response, note="mine")
        yield {"other": "item"}
"""


def test_a_page_is_read_from_text_bytes_or_a_file():
    Path("page.html").write_bytes(PAGE.encode("gbk"))
    Path("shop.yaml").write_text(TEMPLATE)
    for page in (PAGE, PAGE.encode("gbk"), Path("page.html")):
        records = api.mine_records(page, "https://shop.example/find")
        assert [record["url"] for record in records] == [
            f"https://shop.example/book/{n}" for n in range(1, 7)
        ]
        assert records[0]["title"] == "海 book 1"
    assert api.next_page(PAGE, "https://shop.example/")["url"] == "https://shop.example/find?page=2"
    assert [(form["kind"], form["controls"]) for form in api.read_forms(PAGE)] == [
        ("search", ["q"])
    ]
    assert api.apply_template(PAGE, "shop.yaml") == {"name": "Shop"}


def test_an_address_is_not_taken_for_html():
    with pytest.raises(api.DeepwebError, match="is not HTML"):
        api.mine_records("https://shop.example/find")


def test_query_and_export():
    with open_store("deepweb.db") as store:
        store.write(book_shops())
    assert api.export(api.query("records", "price<20", sort="price"), "cheap.jsonl") == 2
    assert [line["_id"] for line in json_lines(Path("cheap.jsonl").read_text())] == ["n2", "n1"]


def test_harvest_and_fetch_work_under_a_notebooks_event_loop():
    from deepweb_spiders.demo.catalogs import demo_sites

    catalog = next(iter(demo_sites().values()))

    async def cell(address):
        return api.fetch(address), list(api.harvest(address, delay=0))

    with serve(catalog) as site:
        page, records = asyncio.run(cell(site.url))
    assert (page.url, len(records)) == (site.url, len(catalog.items))


def test_a_failed_harvest_raises_its_cause():
    with pytest.raises(api.DeepwebError, match="cannot crawl"):
        api.harvest(f"http://127.0.0.1:{free_port()}/", settings={"RETRY_TIMES": 0})


def test_our_pipelines_in_another_project():
    Path("own.py").write_text(OWN_SPIDER)
    Path("shop.yaml").write_text(TEMPLATE)
    with serve(lambda request: Response(PAGE, charset="gbk")) as site:
        command = ["runspider", "own.py", "-a", f"url={site.url}", "-o", "items.jsonl"]
        done = subprocess.run(
            [sys.executable, "-m", "scrapy", *command], capture_output=True, text=True
        )
    assert "ERROR" not in done.stderr
    page, other = sorted(json_lines(Path("items.jsonl").read_text()), key=len, reverse=True)
    assert (page["note"], page["metadata"], other) == ("mine", {"name": "Shop"}, {"other": "item"})
    assert (len(page["forms"]), len(page["records"])) == (1, 6)
    assert len(list(api.query("records", "price>3"))) == 4
