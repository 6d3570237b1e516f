"""The CPU time of mining a page and of reading it with a wrapper, in lxml parses of the same page.

    python -m benchmarks.record_speed FOLDER

FOLDER holds gold.jsonl (page, url) and the gzipped result pages.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

from lxml import etree

from benchmarks.saved_pages import saved_pages
from deepweb_spiders.page.page import Page
from deepweb_spiders.records.mine import mine_records
from deepweb_spiders.records.paging import Pager
from deepweb_spiders.records.reader import SourceReader

WARM_PAGES = 400


def milliseconds(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's best round. The jobs take turns, so that a busy machine slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for number, job in enumerate(jobs):
            start = process_time()
            job()
            best[number] = min(best[number], 1000 * (process_time() - start))
    return best


def parse(page: Page) -> None:
    etree.fromstring(page.html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))


def mine(page: Page) -> None:
    mine_records(Page(page.url, page.html))


def wrap(reader: SourceReader, pager: Pager | None, page: Page) -> None:
    fresh = Page(page.url, page.html)
    reader.read(fresh)
    if pager:
        pager.read(fresh)


def settled_reader(page: Page) -> SourceReader | None:
    """A reader as it is after a source's first pages, made from the one page that there is."""
    reader = SourceReader()
    records = reader.read(page)
    stored = reader.to_data()
    if not records or not stored["wrappers"][0]["confirmed_by"]:
        return None
    stored["wrappers"][0]["confirmed_by"].append("another page")
    reader = SourceReader(stored)
    for _ in range(WARM_PAGES // len(records) + 1):
        reader.read(page)
    return reader


def compare(label: str, times: list[tuple[float, float]]) -> None:
    parsing, working = (sum(column) / len(times) for column in zip(*times, strict=True))
    print(
        f"{label}: {working:.2f} ms a page, {working / parsing:.2f} parses of {parsing:.2f} ms"
        f" (median page {median(work / base for base, work in times):.2f}; {len(times)} pages)"
    )


def table_of(rows: int) -> Page:
    body = "".join(
        f'<tr><td><a href="/item/{n}">Item number {n}</a></td><td>Maker {n % 97}</td>'
        f"<td>${n % 500}.50</td><td>{1990 + n % 30}-03-{1 + n % 28:02}</td></tr>"
        for n in range(rows)
    )
    head = "<tr><th>Name</th><th>Maker</th><th>Price</th><th>Added</th></tr>"
    return Page("https://shop.example/items", f"<h1>Items</h1><table>{head}{body}</table>")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    first_sights, mined, wrapped, paged = [], [], [], []
    mine(table_of(10))
    for _, page in saved_pages(parser.parse_args().folder):
        (first_sight,) = milliseconds(partial(mine, page), rounds=1)
        jobs = [partial(parse, page), partial(mine, page)]
        if reader := settled_reader(page):
            jobs += [partial(wrap, reader, None, page), partial(wrap, reader, Pager(), page)]
        parsing, mining, *wrapping = milliseconds(*jobs)
        first_sights.append((parsing, first_sight))
        mined.append((parsing, mining))
        if wrapping:
            wrapped.append((parsing, wrapping[0]))
            paged.append((parsing, wrapping[1]))
    compare("new page", mined)
    compare("new page, one run with its site's class names not yet cached", first_sights)
    compare("wrapped page", wrapped)
    compare("wrapped page with its next page and total", paged)
    small, large = milliseconds(partial(mine, table_of(1000)), partial(mine, table_of(10_000)))
    print(f"1,000 rows: {small:.0f} ms; 10,000 rows: {large:.0f} ms, {large / small:.1f} times")


if __name__ == "__main__":
    main()
