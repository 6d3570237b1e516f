"""Result pages in many layouts, made from known books."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from deepweb_spiders.page.page import Page

SITE = "https://books.example"
NOW = datetime(2024, 3, 2)
_WORDS = """amber bridge candle desert engine forest garden harbour island journey kingdom lantern
    meadow night ocean palace quarry river shadow tower valley winter yellow zephyr""".split()
_GIVEN = "Ada Bo Carla Dev Emil Fay Gus Hana Ivo June".split()
_FAMILY = "Abara Brandt Costa Dumas Eng Faro Gill Holm Ito Jung Kerr".split()


class Book(NamedTuple):
    id: int
    title: str
    author: str
    year: int
    price: str
    summary: str

    @property
    def url(self) -> str:
        return f"{SITE}/book/{self.id}"

    @property
    def link(self) -> str:
        return f'<a href="/book/{self.id}">{self.title}</a>'


def books(count: int, seed: int = 0) -> list[Book]:
    random = Random(seed)
    return [
        Book(
            1000 * seed + 7 * number + 11,
            " ".join(random.sample(_WORDS, random.randint(3, 4))).title(),
            f"{random.choice(_GIVEN)} {random.choice(_FAMILY)}",
            random.randint(1950, 2020),
            f"${random.randint(3, 90)}.{random.choice(['50', '99', '25'])}",
            " ".join(random.choices(_WORDS, k=random.randint(12, 22))).capitalize() + ".",
        )
        for number in range(count)
    ]


def links(folder: str, *names: str) -> str:
    items = (f'<li><a href="/{folder}/{name.split()[0]}">{name}</a></li>' for name in names)
    return f"<ul>{''.join(items)}</ul>"


_MENU = links("about", "Home", "Browse", "New arrivals", "Help", "Contact", "Sign in")
_FACETS = links("shelf", *(f"{word.title()} ({n * 13 + 2})" for n, word in enumerate(_WORDS[:12])))
_POPULAR = "".join(f"<li>{b.link}<p>{b.author}, {b.price}</p></li>" for b in books(5, 99))


def page(main: str, query: str = "", head: str = "", more: str = "") -> Page:
    """A page with a menu, a search box, facets, recommendations and a footer around `main`."""
    html = f"""<!doctype html><html><head><title>Books</title>{head}</head><body>
    <div id="top"><a href="/">The Book Room</a><nav>{_MENU}</nav>
    <form action="/search"><input name="q" value="{query}"><button>Search</button></form></div>
    <div class="sidebar"><h3>Shelves</h3>{_FACETS}<h3>Popular now</h3><ul>{_POPULAR}</ul></div>
    <div id="content"><h1>Catalogue</h1>{main}</div>
    <div class="footer">{links("legal", "Terms of use", "Privacy", "Imprint")}
    <p>© 2024 The Book Room. Open 9 to 5 on weekdays.</p></div></body></html>"""
    return Page(f"{SITE}/search?q={query}{more}", html, fetched_at=NOW)


Layout = Callable[[Sequence[Book]], str]


def each(record: str, around: str = "{}") -> Layout:
    return lambda shown: around.format("".join(record.format(b=book) for book in shown))


def grouped(size: int, group: Layout, around: str = "{}") -> Layout:
    """Groups of records. Each "@" becomes a word that differs from group to group."""
    return lambda shown: around.format(
        "".join(
            group(shown[at : at + size]).replace("@", _WORDS[at % len(_WORDS)].title())
            for at in range(0, len(shown), size)
        )
    )


_ROW = "<tr><td>{b.link}</td><td>{b.author}</td><td>{b.year}</td><td>{b.price}</td></tr>"
_HEAD = "<tr><th>Title</th><th>Author</th><th>Year</th><th>Price</th></tr>"
_CARD = (
    '<div class="book"><h3>{b.link}</h3><span class="author">{b.author}</span>'
    '<p class="summary">{b.summary}</p><span class="price">{b.price}</span></div>'
)
_TILE = '<img src="/cover/{b.id}.jpg"><p>{b.link}</p><p>{b.price}</p>'
_ADVERT = '<div class="sponsor"><a href="https://ads.example/@">Try @ tea today</a></div>'
table = each(_ROW, f"<table>{_HEAD}{{}}</table>")
cards = each(_CARD, "<div>{}</div>")

LAYOUTS: dict[str, Layout] = {
    "table": table,
    "cards": cards,
    "table with plain headings": each(_ROW, f"<table>{_HEAD.replace('th>', 'td>')}{{}}</table>"),
    "table with row headings": each(
        _ROW.replace("<td>{b.link}</td>", '<th scope="row">{b.link}</th>'),
        f"<table><thead>{_HEAD}</thead><tbody>{{}}</tbody></table>",
    ),
    "table with unclosed tags": each(
        "<tr><td><font size=2>{b.link}<td>{b.author}<td>{b.year}", "<table>{}</table>"
    ),
    "table split by headings": grouped(
        4, each(_ROW, '<tr><td colspan="4"><b>@</b></td></tr>{}'), f"<table>{_HEAD}{{}}</table>"
    ),
    "a table for each record": each(
        "<table><tr><td>Title:</td><td>{b.link}</td></tr><tr><td>Author:</td><td>{b.author}</td>"
        "</tr><tr><td>Year:</td><td>{b.year}</td></tr></table><br>"
    ),
    "two rows for each record": each(
        '<tr><td>{b.link}</td><td>{b.price}</td></tr><tr><td colspan="2">{b.summary}</td></tr>',
        "<table>{}</table>",
    ),
    "three like rows for each record": each(
        "<tr><td><b>{b.link}</b></td></tr><tr><td>{b.summary}</td></tr>"
        "<tr><td><i>{b.author}, {b.year}</i></td></tr>",
        "<table>{}</table>",
    ),
    "grid of blocks": grouped(
        3, each(f'<div class="col">{_TILE}</div>', '<div class="row">{}</div>')
    ),
    "grid of cells": grouped(3, each(f"<td>{_TILE}</td>", "<tr>{}</tr>"), "<table>{}</table>"),
    "definitions": each("<dt>{b.link}</dt><dd>{b.summary}</dd>", "<dl>{}</dl>"),
    "headings and paragraphs": each(
        "<h3>{b.link}</h3><p>{b.summary}</p><p>{b.author}, {b.year}</p>", "<div>{}</div>"
    ),
    "split by rules": each("{b.link}<br>{b.author}, {b.year}<br>{b.summary}<hr>", "<div>{}</div>"),
    "split by blank lines": each("{b.link}<br>{b.summary}<br>{b.price}<br><br>", "<div>{}</div>"),
    "split by line breaks": each("{b.link} by {b.author} ({b.year})<br>", "<div>{}</div>"),
    "paragraphs": each("<p>{b.link}<br>{b.summary}<br><small>{b.author}</small></p>"),
    "plain list": each("<li>{b.link}<p>{b.summary}</p></li>", "<ol>{}</ol>"),
    "titles alone": each("<li>{b.link}</li>", '<ul class="results">{}</ul>'),
    "cards that are links": each(
        '<a class="x1k" href="/book/{b.id}"><h4>{b.title}</h4><div>{b.author}</div>'
        "<div>{b.price}</div></a>",
        "<section>{}</section>",
    ),
    "custom elements": each(
        "<book-hit><h2>{b.link}</h2><div>{b.summary}</div></book-hit>", "<hit-set>{}</hit-set>"
    ),
    "split by headings": grouped(4, each(_CARD, "<h2>@</h2><div>{}</div>")),
    "split by advertisements": grouped(4, each(_CARD, "{}" + _ADVERT), "<div>{}</div>"),
    "lists within records": each(
        "<article><h3>{b.link}</h3><p>{b.summary}</p>"
        + links("tag", "Paper back", "Large print", "Signed copy")
        + "</article>",
    ),
}
