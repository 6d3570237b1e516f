"""How the peers read a page by selectors and store its rows."""

from __future__ import annotations

from functools import partial

from lxml import etree
from parsel import Selector
from pymongo import MongoClient, UpdateOne

BATCH = 1000
# Our column names, and the classes that the peers are told hold them.
FIELDS = {
    "author": "author",
    "published": "year",
    "pages": "length",
    "summary": "summary",
    "price": "price",
}


def make_row(url: str, texts: list[str], fields: dict[str, str]) -> dict:
    """A record as we store it, less the notes on where and when it was seen."""
    price = {"amount": float(fields["price"][1:]), "currency": "USD"}
    values = {"published": int(fields["published"]), "pages": int(fields["pages"]), "price": price}
    text = " ".join(" ".join(texts).split())
    return {"url": url, "title": fields["title"], "text": text, "fields": fields, "values": values}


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


def row_by_selectors(book: Selector, origin: str) -> dict:
    fields = {column: book.css(f".{name}::text").get() for column, name in FIELDS.items()}
    fields["title"] = book.css("h3 a::text").get()
    fields["image"] = origin + book.css("img::attr(src)").get()
    url = origin + book.css("h3 a::attr(href)").get()
    return make_row(url, list(book.root.itertext()), fields)


def by_selectors(page: Selector, origin: str, seen: set[str]) -> tuple[list[dict], list[str]]:
    """A page's rows and unseen links."""
    rows = [row_by_selectors(book, origin) for book in page.css("li.result")]
    return rows, _unseen(page.xpath("//a/@href").getall(), origin, seen)


_compiled = partial(etree.XPath, smart_strings=False)
_BOOKS, _HREFS = _compiled("//li[@class='result']"), _compiled("//a/@href")
_TITLE, _IMAGE, _TEXTS = map(_compiled, (".//h3/a", "string(.//img/@src)", ".//text()"))
_CELLS = {column: _compiled(f"string(.//*[@class='{name}'])") for column, name in FIELDS.items()}


def by_bare_xpath(page: Selector, origin: str, seen: set[str]) -> tuple[list[dict], list[str]]:
    """The same with no selector objects: compiled XPath on the bare tree."""
    rows = []
    for book in _BOOKS(page.root):
        link = _TITLE(book)[0]
        fields = {column: cell(book) for column, cell in _CELLS.items()}
        fields |= {"title": link.text, "image": origin + _IMAGE(book)}
        rows.append(make_row(origin + link.get("href"), _TEXTS(book), fields))
    return rows, _unseen(_HREFS(page.root), origin, seen)


def _unseen(references: list[str], origin: str, seen: set[str]) -> list[str]:
    links = {origin + href for href in references if href.startswith("/search")} - seen
    seen |= links
    return sorted(links)


def origin_of(url: str) -> str:
    return url[: url.index("/", len("http://"))]
