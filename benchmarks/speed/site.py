"""A catalogue whose result pages are as heavy as real ones: 38 KB, 20 records and 80 links."""

from __future__ import annotations

from functools import lru_cache
from random import Random

from deepweb_spiders.demo.server import Request, Response

PAGE_SIZE = 20
_SYLLABLES = [c + v for c in "bcdfghklmnprstv" for v in "aeiou"]
_FORM = (
    '<form action="/search" role="search"><label for="q">Search the catalogue</label>'
    '<input id="q" type="search" name="q"><button>Search</button></form>'
)
_RECORD = """
<li class="result"><div class="cover"><img src="/covers/{n}.jpg" alt="" width="90"></div>
  <div class="body"><h3 class="title"><a href="/book/{n}">{title}</a></h3>
    <p class="byline">by <span class="author">{author}</span></p>
    <dl class="facts"><dt>Published</dt><dd class="year">{year}</dd>
      <dt>Pages</dt><dd class="length">{length}</dd></dl>
    <p class="summary">{summary}</p>
    <div class="offer"><span class="price">${price}</span></div></div></li>"""


class Catalogue:
    def __init__(self, pages: int, seed: int) -> None:
        random = Random(seed)
        words = ["".join(random.choices(_SYLLABLES, k=random.randint(2, 4))) for _ in range(20_000)]

        def text(length: int) -> str:
            return " ".join(random.choices(words, k=length))

        self.pages = pages
        self.books = [
            {
                "n": n,
                "title": text(4).title(),
                "author": text(2).title(),
                "year": random.randint(1950, 2025),
                "length": random.randint(80, 900),
                "summary": text(random.randint(20, 40)),
                "price": f"{random.uniform(3, 90):.2f}",
            }
            for n in range(pages * PAGE_SIZE)
        ]
        rules = "".join(
            f".{word}{{margin:{n % 9}px;color:#{n:03}}}" for n, word in enumerate(words[:380])
        )
        notes = "".join(
            f'<div class="note"><h4>{text(2)}</h4><p><span>{text(9)}</span></p></div>'
            for _ in range(68)
        )
        self._head = f"<!doctype html><html><head><title>Books</title><style>{rules}</style></head>"
        self._foot = f"<footer>{notes}</footer></body></html>"
        self._render = lru_cache(maxsize=None)(self._results)
        for page in range(1, pages + 1):
            self._render("", page)

    def __call__(self, request: Request) -> Response:
        asked = request.parameters()
        if request.path == "/search":
            return Response(self._render(asked.get("q", "").lower(), int(asked.get("page", 1))))
        if request.path == "/":
            return Response(self._page('<p>Welcome. <a href="/search?q=&page=1">All books</a></p>'))
        return Response("Not found", 404)

    def _page(self, main: str) -> bytes:
        return f"{self._head}<body><header>{_FORM}</header><main>{main}</main>{self._foot}".encode()

    def _results(self, query: str, page: int) -> bytes:
        found = [b for b in self.books if query in b["summary"].split()] if query else self.books
        if not found:
            return self._page("<p>No results found.</p>")
        last = -(-len(found) // PAGE_SIZE)

        def link(number: int, text: object, more: str = "") -> str:
            return f'<li><a href="/search?q={query}&amp;page={number}"{more}>{text}</a></li>'

        pager = "".join(
            link(n, n) for n in range(max(page - 4, 1), min(page + 5, last) + 1) if n != page
        )
        pager += link(page + 1, "Next", ' rel="next"') if page < last else ""
        shelves = "".join(link(1 + n * last // 50, f"Shelf {n + 1}") for n in range(50))
        books = found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        return self._page(
            f"<aside><ul>{shelves}</ul></aside><p>{len(found)} results</p>"
            f'<ol class="results">{"".join(_RECORD.format(**book) for book in books)}</ol>'
            f'<nav class="pagination"><ul>{pager}</ul></nav>'
        )
