"""How the peers read a page by selectors and store its rows."""

from __future__ import annotations

from lxml import etree
from parsel import Selector
from pymongo import MongoClient, UpdateOne

BATCH = 1000
FIELDS = ("author", "year", "length", "summary", "price")


def typed(row: dict) -> dict:
    values = {
        "year": int(row["year"]),
        "length": int(row["length"]),
        "price": float(row["price"][1:]),
    }
    return {**row, **values}


class Rows:
    """Idempotent, journalled upserts, as ours are."""

    def __init__(self, mongo_url: str, batch: int) -> None:
        self.collection = MongoClient(mongo_url, journal=True).get_database()["records"]
        self.batch, self.waiting = batch, []

    def add(self, rows: list[dict]) -> None:
        self.waiting += [UpdateOne({"_id": r["url"]}, {"$set": r}, upsert=True) for r in rows]
        if len(self.waiting) >= self.batch:
            self.flush()

    def flush(self) -> None:
        if self.waiting:
            self.collection.bulk_write(self.waiting, ordered=False)
        self.waiting = []


def by_selectors(page: Selector, origin: str, seen: set[str]) -> tuple[list[dict], list[str]]:
    """A page's rows and unseen links."""
    rows = []
    for book in page.css("li.result"):
        row = {field: book.css(f".{field}::text").get() for field in FIELDS}
        link = book.css("h3 a")[0].root
        rows.append(typed({**row, "title": link.text, "url": origin + link.get("href")}))
    return rows, _unseen(page.xpath("//a/@href").getall(), origin, seen)


_BOOKS = etree.XPath("//li[@class='result']")
_HREFS = etree.XPath("//a/@href", smart_strings=False)
_TITLE = etree.XPath(".//h3/a")
_CELLS = {f: etree.XPath(f"string(.//*[@class='{f}'])", smart_strings=False) for f in FIELDS}


def by_bare_xpath(page: Selector, origin: str, seen: set[str]) -> tuple[list[dict], list[str]]:
    """The same with no selector objects: compiled XPath on the bare tree."""
    rows = []
    for book in _BOOKS(page.root):
        link = _TITLE(book)[0]
        row = {field: cell(book) for field, cell in _CELLS.items()}
        rows.append(typed({**row, "title": link.text, "url": origin + link.get("href")}))
    return rows, _unseen(_HREFS(page.root), origin, seen)


def _unseen(references: list[str], origin: str, seen: set[str]) -> list[str]:
    links = {origin + href for href in references if href.startswith("/search")} - seen
    seen |= links
    return sorted(links)


def origin_of(url: str) -> str:
    return url[: url.index("/", len("http://"))]
