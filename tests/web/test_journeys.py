"""What people do in the console, in real Chromium."""

import csv
import re
import threading
from pathlib import Path

from playwright.sync_api import expect

from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.catalogs import demo_sites
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.demo.video import VideoSite
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb, json_lines
from tests.support.fleet import start_worker
from tests.support.stores import book_shops, record, south
from tests.support.walker import tree

SECTIONS = ["Harvest", "Sources", "Records", "Subjects", "Workbench", "Objects", "Coverage"]


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def follow(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()


def first_column(tab):
    return tab.locator("table.data tbody td:first-child")


def test_every_section_of_an_empty_store_says_what_to_do_and_fits_a_phone(tab, start_console):
    address, loaded = start_console(), []
    tab.on("request", lambda request: loaded.append(request.url))
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(address)
    for section in SECTIONS:
        follow(tab, section)
        expect(tab.locator("nav [aria-current=page]")).to_have_text(section)
        expect(tab.locator(".empty")).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert all(url.startswith(address) for url in loaded)


def test_a_harvest_is_started_watched_stopped_and_resumed(tab, start_console):
    shop, released = demo_sites()["bookshop"], threading.Event()

    def held_at_its_second_page(request):
        if request.parameters().get("page") == "2":
            released.wait(120)
        return shop(request)

    def start():
        tab.get_by_label("Address").fill(site.url)
        tab.get_by_label("Seconds between requests").fill("0")
        press(tab, "Start")

    with serve(held_at_its_second_page) as site:
        tab.goto(start_console())
        start()
        state = tab.locator("#jobs .badge")
        expect(tab.locator("#workers")).to_contain_text(site.url.split("/")[2])
        expect(state).to_have_text("running")
        press(tab, "Stop")
        expect(state).to_have_text("stopped")
        released.set()
        start()
        expect(state).to_have_text("finished")
    expect(tab.locator("#failures")).to_contain_text("No page has failed")

    follow(tab, "Sources")
    tab.locator("tbody tr", has_text="database").get_by_role("link").first.click()
    expect(tab.locator(".figure", has_text="Estimated coverage")).to_contain_text("100%")
    expect(tab.get_by_role("img", name=f"{len(shop.items)} records in")).to_be_visible()
    expect(tab.locator("section", has_text="Its form")).to_contain_text("GET")
    follow(tab, "See the records")
    expect(tab.get_by_role("status").last).to_contain_text(f"of {len(shop.items)}")


def test_a_crawl_of_another_process_is_shown_and_stopped(tab, start_console):
    address = start_console()
    with serve(tree(10**6)) as site, start_worker("-a", f"start_urls={site.url}") as worker:
        try:
            tab.goto(address)
            press(tab, "Stop")
            expect(tab.locator("#jobs")).to_contain_text("it was told to stop")
            assert worker.wait(60) == 0
        finally:
            worker.kill()


def test_a_harvest_that_fails_says_why(tab, start_console):
    with serve(lambda request: Response("", 404)) as site:
        tab.goto(start_console())
        tab.get_by_label("Address").fill(site.url)
        press(tab, "Start")
        expect(tab.locator("#jobs .badge")).to_have_text("failed")
    expect(tab.locator("#failures")).to_contain_text("404")


def test_records_are_paged_sorted_filtered_renamed_and_exported(tab, start_console, store_url):
    with open_store(store_url) as store:
        store.write([*book_shops(), *(south(f"x{n}", f"Book {n}", 100 + n) for n in range(60))])
    tab.goto(start_console("--store", store_url) + "data/records")
    tab.get_by_label("Source").select_option("south")
    expect(tab.get_by_role("status").last).to_contain_text("1 to 50 of 62")
    follow(tab, "Next")
    expect(first_column(tab)).to_have_count(12)

    tab.get_by_text("Rename", exact=True).click()
    tab.get_by_label("Column").select_option("No. 2")
    tab.get_by_label("New name").fill("price")
    press(tab, "Rename for good")
    follow(tab, "price")
    expect(first_column(tab).first).to_have_text("老人与海")
    tab.locator("th[aria-sort] a").click()
    expect(first_column(tab).first).to_have_text("Book 59")

    tab.get_by_label("Filter price").fill("..100")
    tab.keyboard.press("Enter")
    expect(first_column(tab)).to_have_text(["Book 0", "深层网络数据集成", "老人与海"])
    tab.get_by_label("Search the text").fill("网络")
    press(tab, "Filter")
    expect(first_column(tab)).to_have_text(["深层网络数据集成"])

    tab.get_by_text("Export", exact=True).click()
    with tab.expect_download() as download:
        follow(tab, "CSV")
    rows = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert [(row["title"], row["price"]) for row in rows] == [("深层网络数据集成", "30")]


def test_scraped_text_stays_text_and_only_web_addresses_are_links(tab, start_console):
    markup = '"><script>alert(1)</script><img src=x onerror=alert(2)>'
    with open_store("deepweb.db") as store:
        fields = {markup: markup, "link": "javascript:alert(3)"}
        source = {"title": markup, "url": "data:text/html,x", "site": "shop.example"}
        store.write(
            [
                record("a", "shop", fields, {}, url=" JavaScript:alert(4)"),
                Write("interfaces", "shop", source),
            ]
        )
    address = start_console()
    for page in ("sources", "sources/shop", "data/records", "data/records/document?key=a"):
        tab.goto(address + page)
        expect(tab.locator("main")).to_contain_text(markup)
        expect(tab.locator("main img, main script, main a:not([href^='/'])")).to_have_count(0)


def open_in_workbench(tab, address):
    tab.get_by_label("Page address").fill(address)
    with tab.expect_navigation():
        press(tab, "Open page")
    return tab.frame_locator("#preview")


def test_a_previewed_page_runs_nothing_and_loads_nothing(tab, start_console):
    busy = """<link rel=stylesheet href=/a.css><style>@import '/b.css'</style>
        <script src=/c.js></script>
        <body background=/d.png onload=alert(1)><script>alert(2)</script><img src=/e.png>
        <iframe src=/f></iframe><video poster=/g.png></video><svg><image href=/h.png /></svg>
        <p style="background: url(/i.png)">&lt;b&gt; <a href=/j onclick=alert(3)>A link</a>"""
    with serve(lambda request: Response(busy if request.path == "/" else "")) as site:
        tab.goto(start_console() + "workbench")
        preview = open_in_workbench(tab, site.url)
        preview.get_by_text("A link").click()
        expect(tab.get_by_label("Value").first).to_have_value("A link")
        expect(preview.locator("p")).to_have_text("<b> A link")
        assert {request.path for request in site.log} <= {"/", "/robots.txt"}


def test_a_template_is_learned_from_a_click_and_a_paste_previewed_and_saved(tab, start_console):
    clips = VideoSite()
    example, other = clips.videos[1], clips.videos[2]
    with serve(clips) as site:
        tab.goto(start_console() + "workbench")
        open_in_workbench(tab, f"{site.url}watch/v2")
        preview = open_in_workbench(tab, f"{site.url}watch/v1")
        preview.get_by_role("heading", name=example.title).click()
        tab.keyboard.type("title")
        tab.get_by_label("Field name").nth(1).fill("uploadedBy")
        tab.get_by_label("Value").nth(1).fill(example.uploader)
        press(tab, "Learn a template")
        previewed = tab.locator("#readings tr", has_text="preview").locator("td")
        expect(previewed).to_contain_text([other.title, other.uploader])

        tab.get_by_label("File name").fill("../clips")
        press(tab, "Save the template")
        expect(tab.get_by_role("alert")).to_contain_text("a file name takes")
        tab.get_by_label("File name").fill("clips")
        press(tab, "Save the template")
        expect(tab.locator(".notice")).to_have_text("Saved templates/clips.yaml")
        options = ["--only", "metadata", "--template", "templates/clips.yaml", "--json"]
        (line,) = json_lines(deepweb("inspect", f"{site.url}watch/v7", *options).stdout)
    assert line["metadata"]["uploadedBy"] == clips.videos[7].uploader


def test_picks_on_a_saved_page_draft_a_script_that_runs(tab, start_console):
    rows = "".join(f"<li><b>Book {n}</b> <i>Author {n}</i></li>" for n in range(5))
    html = f"<h1>Books</h1><ul>{rows}</ul>"
    Path("saved.html").write_text(html)
    with serve(lambda request: Response(html)) as site:
        tab.goto(start_console() + "workbench")
        tab.get_by_label("or a saved page").set_input_files("saved.html")
        preview = open_in_workbench(tab, site.url)
        for text, name in (("Book 2", "Title"), ("Author 2", "Writer")):
            preview.get_by_text(text).click()
            tab.keyboard.type(name)
        press(tab, "Draft a script")
        tab.get_by_label("File name").fill("books")
        press(tab, "Save the script")
        expect(tab.locator(".notice")).to_contain_text("deepweb run templates/books.boded")
        deepweb("run", "templates/books.boded", "--delay", "0", "-o", "books.jsonl")
    found = [line["fields"] for line in json_lines(Path("books.jsonl").read_text())]
    assert all({"Title": f"Book {n}", "Writer": f"Author {n}"} in found for n in range(5))


def test_objects_lead_to_their_relations(tab, start_console):
    archive = Archive(papers=8)
    paper = archive.papers[0]
    with serve(archive) as site:
        deepweb("run", ARCHIVE_SCRIPT, "--url", site.url, "--delay", "0")
    tab.goto(start_console() + "objects")
    follow(tab, "Paper")
    tab.locator("tbody tr", has_text=paper.title).get_by_text("Details").click()
    follow(tab, paper.authors[0].name)
    expect(tab.get_by_role("heading", level=1)).to_have_text(paper.authors[0].name)
    expect(tab.locator("section", has_text=re.compile("Belongs to Paper"))).to_contain_text(
        paper.title
    )
