"""Small catalogues that work only with JavaScript, each in another way."""

from __future__ import annotations

import json
import random
from html import escape
from pathlib import Path
from typing import Any

from deepweb_spiders.demo.server import Request, Response

PAGE_SIZE = 10
_SCRIPT = Path(__file__).with_name("scripted_sites.js")
_COLOURS = "amber blue crimson golden green grey silver violet".split()
_BIRDS = "finch heron kite lark owl plover robin swift tern wren".split()
_HOMES = "coasts forests gardens marshes meadows mountains".split()
_INTRODUCTION = "<h1>Birds</h1><p>Look up any finch, heron or owl of our coasts and forests.</p>"
_FORM = '<form action="/search"><input name="q" aria-label="Search"><button>Search</button></form>'
_WORKER = """const loading = fetch("/birds.json").then((answer) => answer.json());
onmessage = async ({ data }) => postMessage(
  (await loading).birds.filter((bird) => `${bird.name} ${bird.about}`.includes(data)).slice(0, 5));
"""
_BODIES = {
    # The page is empty until its script draws a box with no form. JSON by page, and a button.
    "app": '<div id="root"></div>',
    # A script takes over the form. JSON by POST and cursor, on scrolling.
    "feed": f'{_INTRODUCTION}{_FORM}<ul id="results"></ul>',
    # The result page searches an index, adds hits one by one, and fetches each for its snippet.
    "index": f'{_INTRODUCTION}{_FORM}<ul id="results"></ul>',
    # A button brings up the box. A web worker searches a JSON list as one types, and Enter opens
    # the best hit.
    "typed": f'{_INTRODUCTION}<button>Search</button><div id="dialog"></div><ul id="results"></ul>',
    # The server sends the first results, and a button fetches more of them as HTML.
    "more": f"{_INTRODUCTION}{_FORM}",
}
KINDS = tuple(_BODIES)


class ScriptedSite:
    def __init__(self, kind: str, size: int = 60) -> None:
        dice = random.Random(size)
        self.kind = kind
        self.items: list[dict[str, Any]] = [
            {
                "id": 1000 + number,
                "name": f"{dice.choice(_COLOURS).title()} {dice.choice(_BIRDS)} no. {number:03}",
                "about": f"Lives in {dice.choice(_HOMES)} and winters in {dice.choice(_HOMES)}.",
                "wingspan": dice.randrange(15, 180),
            }
            for number in range(size)
        ]

    def __call__(self, request: Request) -> Response:
        path, asked = request.path, request.parameters()
        if path == "/site.js":
            return Response(_SCRIPT.read_bytes(), headers={"Content-Type": "text/javascript"})
        if path in ("/", "/search"):
            results = (
                self._first_results(asked["q"]) if self.kind == "more" and "q" in asked else ""
            )
            body = f'<body data-kind="{self.kind}">{_BODIES[self.kind]}{results}'
            return Response(
                f'<!doctype html><title>Birds</title>{body}<script src="/site.js"></script>'
            )
        if path == "/api/birds":
            hits, start = self._hits(asked["text"]), (int(asked.get("page", 1)) - 1) * PAGE_SIZE
            return _json({"meta": {"total": len(hits)}, "data": hits[start : start + PAGE_SIZE]})
        if path == "/api/search":
            return self._feed(json.loads(request.body))
        if path == "/index.json":
            return _json({item["id"]: [item["name"], _words(item)] for item in self.items})
        if path == "/worker.js":
            return Response(_WORKER, headers={"Content-Type": "text/javascript"})
        if path == "/birds.json":
            return _json({"birds": self.items})
        if path == "/rows":
            return Response(_rows(self._hits(asked["q"])[int(asked["from"]) :]))
        for item in self.items:
            if path == f"/bird/{item['id']}":
                return Response(f"<h1>{item['name']}</h1><p>{item['about']}</p>")
        return Response("Not found", 404)

    def _hits(self, text: str) -> list[dict[str, Any]]:
        wanted = set(text.lower().split())
        return [item for item in self.items if wanted and wanted <= set(_words(item))]

    def _feed(self, asked: dict[str, Any]) -> Response:
        hits = self._hits(asked["query"]["text"])
        start = int((asked["after"] or "c0").removeprefix("c"))
        page = [{"score": 1 / len(hits), "bird": item} for item in hits[start : start + PAGE_SIZE]]
        cursor = f"c{start + PAGE_SIZE}" if start + PAGE_SIZE < len(hits) else None
        return _json({"hits": page, "cursor": cursor})

    def _first_results(self, text: str) -> str:
        hits = self._hits(text)
        button = '<button id="more">Load more</button>' if len(hits) > PAGE_SIZE else ""
        notice = "" if hits else f"<p>No results for {escape(text)}.</p>"
        return f'{notice}<ul id="results">{_rows(hits)}</ul>{button}'


def _words(item: dict[str, Any]) -> list[str]:
    return f"{item['name']} {item['about']}".lower().replace(".", "").split()


def _rows(items: list[dict[str, Any]]) -> str:
    row = '<li><a href="/bird/{id}">{name}</a><p>{about}</p></li>'
    return "".join(row.format_map(item) for item in items[:PAGE_SIZE])


def _json(data: object) -> Response:
    return Response(json.dumps(data), headers={"Content-Type": "application/json"})
