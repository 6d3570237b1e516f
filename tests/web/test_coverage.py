"""Measuring coverage in the console, in real Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from deepweb_spiders.store.base import Write
from deepweb_spiders.store.open import open_store
from tests.support.webs import served_web

TITLE = "<script>alert(1)</script> Books"


def test_a_store_is_measured_and_its_report_is_read_and_downloaded(tab, start_console):
    with served_web("zipf", 80, 1) as (web, server):
        site = server.url.split("/")[2]
        pages = [{"url": web.url(n), "site": site, "status": 200} for n in range(20)]
        source = {"site": site, "url": server.url, "title": TITLE, "records": 8, "coverage": 0.8}
        with open_store("deepweb.db") as store:
            store.write(Write("pages", page["url"], page) for page in pages)
            store.write([Write("interfaces", "books", source)])
        tab.goto(start_console() + "coverage")

        def measure(address):
            tab.get_by_label("Addresses to sample from").fill(address)
            tab.get_by_label("Seconds between requests").fill("0")
            tab.get_by_role("button", name="Measure").click()

        measure(f"{server.url}nowhere")
        expect(tab.get_by_role("alert")).to_contain_text("HTTP 404")
        measure(web.url(0))
        expect(tab.locator("#reports [data-label='Pages held']")).to_contain_text("25%")
    tab.locator("#reports").get_by_role("link", name=site).click()
    report = tab.frame_locator("iframe")
    expect(report.locator(".verdict")).to_contain_text("25.0% of all pages")
    expect(report.get_by_role("rowheader", name=TITLE)).to_be_visible()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    download.value.save_as("saved.html")

    loaded = []
    tab.on("request", lambda request: loaded.append(request.url))
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(address := Path("saved.html").resolve().as_uri())
    expect(tab.get_by_role("img", name="PageRank threshold")).to_be_visible()
    assert loaded == [address] and tab.evaluate("document.documentElement.scrollWidth") <= 360
