"""Searching a subject in the console, in real Chromium."""

from playwright.sync_api import expect

from deepweb_spiders.demo.catalogs import Catalog, make_items
from deepweb_spiders.demo.server import serve
from tests.support.commands import deepweb


def test_a_subject_is_searched_in_the_store_and_then_at_its_sites(tab, start_console, monkeypatch):
    monkeypatch.setenv("DOWNLOAD_DELAY", "0")
    books = make_items(60)
    new = books[0]._replace(id=99, title="<script>alert(1)</script> Atlas", price=12.5)

    def north(stock):
        return Catalog("North", stock, asks=("title", "subject", "price"), lists_all=True)

    south = Catalog(
        "South",
        books[20:],
        asks=("author", "price_range"),
        lists_all=True,
        labels={"price": "Cost"},
    )
    wanted = [book for book in books if 10 <= book.price <= 20]
    with serve(north(books[:40])) as first, serve(south) as second:
        deepweb("harvest", first.url, second.url)
        first.site = north([*books[:40], new])
        tab.goto(start_console() + "subjects")
        tab.get_by_role("link", name="books").click()
        tab.locator("[name^='from.']:is([name$=price], [name$=cost])").fill("cheap")
        tab.get_by_role("button", name="Search").click()
        expect(tab.get_by_role("alert")).to_contain_text("needs a number")
        tab.locator("[value=cheap]").fill("10")
        tab.locator("[name^='to.']:is([name$=price], [name$=cost])").fill("20")
        tab.get_by_role("button", name="Search").click()
        expect(tab.locator("#answer h2").first).to_have_text(f"{len(wanted)} results in the store")
        shared = next(book for book in wanted if book in books[20:40])
        expect(tab.locator("#results tr", has_text=shared.title).get_by_role("link")).to_have_count(
            2
        )
        tab.get_by_role("button", name="Ask the sites now").click()
        expect(tab.locator("#answer h2").first).to_have_text(
            f"{len(wanted) + 1} results from the sites"
        )
    expect(tab.locator("#results")).to_contain_text(new.title)
    expect(tab.locator("#sources .badge")).to_have_text(["asked", "asked"])
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
