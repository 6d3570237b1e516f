"""Harvests of sites that need JavaScript, with no option that says so."""

import os
from collections import Counter
from pathlib import Path

import pytest

from deepweb_spiders.demo.scripted_sites import KINDS, ScriptedSite
from deepweb_spiders.demo.server import Response, serve
from tests.support.commands import deepweb, json_lines

SIZE = 24


def harvest(url, *options, **more):
    return deepweb("harvest", url, "--delay", 0, "-o", "out.jsonl", *options, **more)


@pytest.mark.parametrize("kind", KINDS)
def test_every_record_is_harvested_once(kind, chromium):
    site = ScriptedSite(kind, SIZE)
    with serve(site) as server:
        said = harvest(server.url).stdout
    records = json_lines(Path("out.jsonl").read_text())
    assert sorted((record["url"], record["title"]) for record in records) == [
        (f"{server.url}bird/{item['id']}", item["name"]) for item in site.items
    ]
    assert all("Lives in" in record["text"] for record in records)
    assert f"after {len(server.log)} requests" in said
    asked = Counter(request.path for request in server.log)
    assert asked["/site.js"] == 1
    assert all(count == 1 for path, count in asked.items() if path.startswith(("/bird", "/index")))
    assert asked["/"] <= 2
    if kind in ("app", "feed", "typed"):  # the JSON holds more than the page shows
        spans = {record["title"]: record["values"]["wingspan"] for record in records}
        assert spans == {item["name"]: item["wingspan"] for item in site.items}
    if kind in ("app", "feed"):  # later queries need no page at all
        assert all(request.path.startswith("/api/") for request in server.log[-5:])


def test_the_budget_is_exact_and_the_harvest_resumes(chromium):
    with serve(ScriptedSite("app", SIZE)) as server:
        assert "stopped" in harvest(server.url, "--max-requests", 8).stdout
        assert len(server.log) == 8
        harvest(server.url)
    assert len(json_lines(Path("out.jsonl").read_text())) == SIZE


@pytest.mark.parametrize("kind", ["app", "index"])
def test_without_the_extra_it_says_how_to_install_it(kind):
    Path("sitecustomize.py").write_text("import sys\nsys.modules['scrapy_playwright'] = None")
    paths = os.pathsep.join(filter(None, [os.getcwd(), os.environ.get("PYTHONPATH")]))
    with serve(ScriptedSite(kind)) as server:
        done = harvest(server.url, env={**os.environ, "PYTHONPATH": paths})
    assert "need JavaScript" in done.stderr
    assert "pip install '.[browser]'" in done.stderr


def test_a_site_whose_scripts_add_nothing_gets_no_browser():
    birds = ScriptedSite("more", 8)

    def site(request):
        return Response("", 500) if request.path == "/site.js" else birds(request)

    with serve(site) as server:
        harvest(server.url)
    assert len(json_lines(Path("out.jsonl").read_text())) == 8
    assert "/site.js" not in {request.path for request in server.log}
