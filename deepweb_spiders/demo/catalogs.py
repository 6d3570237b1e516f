"""Book catalogues behind search forms: one configurable site, and the demo's five."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from html import escape

from deepweb_spiders.demo import catalog_pages as pages
from deepweb_spiders.demo.catalog_design import Design, Query
from deepweb_spiders.demo.catalog_results import ResultLists, unpacked
from deepweb_spiders.demo.catalog_search import Engine
from deepweb_spiders.demo.items import Item, make_items
from deepweb_spiders.demo.server import Request, Response

__all__ = ["Catalog", "Item", "demo_sites", "make_items"]


@dataclass
class _Session:
    tokens: dict[str, float] = field(default_factory=dict)  # when each was given out
    query: Query | None = None


@dataclass(eq=False)
class Catalog(Design):
    """A `Site` built from a `Design`. `writes` lists the logins, messages and logouts it got."""

    def __post_init__(self) -> None:
        self.writes: list[Request] = []
        self._engine = Engine(self)
        self._lists = ResultLists(self)
        self._sessions: dict[str, _Session] = {}
        self._details = {f"/book/{item.id}": item for item in self.items}

    def __call__(self, request: Request) -> Response:
        path = request.path
        if path == "/robots.txt":
            return Response(self.robots, headers={"Content-Type": "text/plain"})
        key, headers = "", {}
        if self.session and (key := request.cookies.get("session", "")) not in self._sessions:
            key = secrets.token_hex(8)
            self._sessions[key] = _Session()
            headers["Set-Cookie"] = f"session={key}; Path=/; HttpOnly"
        session = self._sessions.get(key) or _Session()
        if path == "/results":
            status, html = self._results(request, session)
        else:
            status, html = self._page(request, session)
        if status == 303:
            headers["Location"] = "/results"
        return Response(html, status, headers, self.charset)

    def _page(self, request: Request, session: _Session) -> tuple[int, str]:
        path, say = request.path, self.say
        find = f'<p><a href="/search">{say["find"]}</a></p>'
        if item := self._details.get(path):
            return 200, pages.detail(self, item)
        if path == "/logout" or (request.method == "POST" and path in ("/login", "/contact")):
            self.writes.append(request)
            session.query = None
            return self._notice(200, "thanks")
        if path == "/":
            ways_in = {"two links": f'<p><a href="/collections">{say["collections"]}</a></p>'}
            way_in = self._form(request, session) if self.form_at == "home" else find
            heading, content = (
                escape(self.name),
                pages.welcome(self) + ways_in.get(self.form_at, way_in),
            )
        elif path == "/collections":
            heading, content = say["collections"], pages.welcome(self) + find
        elif path == "/search":
            frame = f'<iframe src="/form" title="{say["find"]}"></iframe>'
            heading = say["find"]
            content = frame if self.form_at == "frame" else self._form(request, session)
        elif path == "/form":
            return 200, pages.document(self, say["find"], self._form(request, session))
        elif path == "/login":
            heading, content = say["login"], pages.login_form(self)
        elif path == "/contact":
            heading, content = say["contact"], pages.contact_form(self)
        else:
            return self._notice(404, "missing")
        return 200, pages.framed(self, heading, content)

    def _form(self, request: Request, session: _Session, query: Query = ()) -> str:
        token = secrets.token_hex(16) if self.session else ""
        session.tokens[token] = request.received_at
        return pages.search_form(self, query, token)

    def _results(self, request: Request, session: _Session) -> tuple[int, str]:
        parameters = unpacked(request.parameters(self.charset))
        query = self._engine.query(parameters)
        if self.session:
            if request.method == "POST" and "__VIEWSTATE" not in parameters:
                given = session.tokens.get(parameters.get("csrf_token", ""))
                if given is None or request.received_at - given > self.token_seconds:
                    return self._notice(403, "expired")
                session.query = query
                return 303, ""
            if session.query is None:
                return self._notice(200, "expired")
            query = session.query
        if query or self.lists_all:
            content = self._lists.render(query, self._engine.search(query), parameters)
        else:
            content = f"<p>{self.say['ask']}</p>"
        form = self._form(request, session, query) if self.form_at == "home" else ""
        return 200, pages.framed(self, self.say["results"], form + content)

    def _notice(self, status: int, wording: str) -> tuple[int, str]:
        return status, pages.framed(self, escape(self.name), f"<p>{self.say[wording]}</p>")


def demo_sites() -> dict[str, Catalog]:
    """Fresh sites. The English ones each share some of their books with the next."""
    books = make_items(400)
    return {
        "bookshop": Catalog("Harbour Books", books[:150], page_size=10, page_sizes=(10, 25, 50)),
        "library": Catalog(
            "Fenwick Town Library",
            books[100:240],
            asks=("title", "author", "subject"),
            session=True,
            form_at="two links",
            layout="rows",
            paging="postback",
            page_size=20,
            lists_all=True,
            labels={"title": "Book title", "author": "Author name", "subject": "Category"},
            colour="#2f6b4f",
        ),
        "market": Catalog(
            "Second Chapter Market",
            books[180:340],
            asks=("subject", "price", "year"),
            form_at="frame",
            layout="cards",
            paging="buttons",
            page_size=12,
            cap=36,
            lists_all=True,
            labels={"subject": "Genre", "price": "Price range", "year": "Publication year"},
            colour="#9a4a1f",
        ),
        "press": Catalog(
            "Lantern Press",
            books[300:],
            asks=("keyword", "author", "price_range"),
            form_at="link",
            layout="cards",
            paging="cursor",
            page_size=15,
            shows_total=False,
            labels={"keyword": "Search for", "author": "Writer", "year": "Published"},
            colour="#5b3f8c",
        ),
        "shudian": Catalog(
            "青溪书店",
            make_items(120, language="zh"),
            asks=("keyword", "subject"),
            form_at="link",
            page_size=15,
            language="zh",
            charset="gbk",
            colour="#a3262a",
        ),
    }
