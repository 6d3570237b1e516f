from pathlib import Path

import pytest

from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.files.template_folder import TemplateFolder
from deepweb_spiders.frontier.task import link_task
from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.apply import apply_kind
from deepweb_spiders.templates.metadata import page_metadata
from deepweb_spiders.templates.model import PageKind, Template
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.rows import describe, row_changes
from pipelines.templates import TemplateExtraction
from pipelines.validation import Validation

URL = "https://clips.example/watch/a1"
HTML = r"""<meta property="og:title" content="Declared"><meta property="og:image" content="/a.jpg">
<h1>
  Fish &amp; <em>chips</em></h1>
<p>播放：3.5万</p><p><b>Empty:</b></p><p><b>Authors</b>: <a>Ann</a> <a>Bo</a></p>
<i>one</i><i>three</i><i>two</i><i>one</i><u>n/a</u><u>$1,200.50</u><s>03/04/2020</s>
<script>var cfg = {"stats": {"views": 12}, "by": "Zo\u00eb", "tags": [{"n": "a"}, {"n": "b"}]};
player({loose: {key: 'value'}})</script><div data-props='{"deep": {"id": 7}}'></div>"""


def read(spec, html=HTML):
    return apply_kind(PageKind(url=".*", fields={"f": spec}), Reading(Page(URL, html)))


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("<h1>(.+?)</h1>", "Fish & chips"),
        ('"by": "(.+?)"', "Zoë"),
        ({"css": "h1 em::text"}, "chips"),
        ({"css": "meta[property='og:image']", "type": "url"}, "https://clips.example/a.jpg"),
        ({"xpath": "count(//i)"}, "4"),
        ({"anchor": "播放", "type": "integer"}, 35000),
        ({"anchor": "Author:"}, "Ann"),
        ({"anchor": "Author", "xpath": "../a", "select": "any"}, ["Ann", "Bo"]),
        ({"css": "h1", "select": "any"}, "Fish & chips"),
        ({"json": "stats.views", "type": "integer"}, 12),
        ({"json": "cfg.tags.n", "select": "all"}, ["a", "b"]),
        ({"json": "tags[1].n"}, "b"),
        ({"json": "loose.key"}, "value"),
        ({"json": "deep.id"}, "7"),
        ({"css": "i", "select": "all"}, ["one", "three", "two"]),
        ({"css": "i", "select": "last", "limit": 3}, "two"),
        ({"css": "i", "select": "longest"}, "three"),
        ({"css": "i", "select": "join", "separator": "/"}, "one/three/two/one"),
        ({"css": "h1", "keep": r"& (\w+)"}, "chips"),
        ({"css": "h1", "split": "&", "select": "all"}, ["Fish", "chips"]),
        ({"css": "u", "type": "price"}, {"amount": 1200.5, "currency": "USD"}),
        ({"css": "s", "type": "date", "day_first": True}, "2020-04-03"),
        ({"css": "s", "type": "date", "day_first": False}, "2020-03-04"),
        ({"css": "i", "validate": {"min_length": 4}}, "three"),
        ({"rules": [{"css": "h9"}, {"css": "h1"}, {"json": "views"}], "type": "integer"}, 12),
        ({"either": [{"css": "h9"}, {"css": "em"}, {"css": "s"}], "select": "all"}, ["chips"]),
        ({"together": [{"css": "em"}, {"css": "s"}], "select": "all"}, ["chips", "03/04/2020"]),
    ],
)
def test_rules(spec, value):
    assert read(spec).values == {"f": value}


def test_a_label_with_no_value_does_not_take_the_next_label():
    assert read({"anchor": "Size:"}, "<p>Size:</p><p>Colour:</p><p>red</p>").values == {}


@pytest.mark.parametrize(
    ("language", "date"), [("", "2020-03-04"), ("en-US", "2020-03-04"), ("fr", "2020-04-03")]
)
def test_the_language_of_a_page_settles_day_and_month(language, date):
    html = f"<html lang='{language}'><s>03/04/2020</s>"
    assert read({"css": "s", "type": "date"}, html).values == {"f": date}


def test_a_page_that_no_template_covers_is_not_parsed():
    Path("t.yaml").write_text("site: clips.example\npages: [{url: /watch/.+, fields: {title: x}}]")
    for folder in (None, TemplateFolder.load("t.yaml")):
        for url in ("https://clips.example/about", "https://other.example/watch/a1"):
            visit = Visit(link_task("clips.example", url), Page(url, HTML))
            Validation().process_item(TemplateExtraction(folder).process_item(visit))
            assert (visit.described, visit.writes) == (None, [])
            assert "root" not in vars(visit.page)


def test_an_invalid_value_is_a_problem_and_no_value():
    extraction = read({"json": "views", "type": "integer", "validate": {"max": 10}})
    assert (extraction.values, extraction.problems) == ({}, {"f": "'12' is more than 10"})


def test_a_runaway_pattern_costs_only_its_field():
    kind = PageKind(url=".*", fields={"slow": r"<p>(?:a|aa)+(b)\1", "quick": {"css": "h1"}})
    extraction = apply_kind(kind, Reading(Page(URL, f"<h1>x</h1><p>{'a' * 80}c b")))
    assert extraction.values == {"quick": "x"}
    assert "ran for more than" in extraction.problems["slow"]


def test_embedded_metadata_fills_in_for_videos_only():
    def fields(collection):
        kind = {"url": "/other", "collection": collection, "fields": {"hits": {"json": "views"}}}
        return page_metadata(Page(URL, HTML), Template(site="x.example", pages=[kind]))

    assert fields("videos").items() >= {"hits": 12, "title": "Declared", "url": URL}.items()
    assert fields("products") == {"hits": 12}


def test_a_stand_in_never_replaces_what_a_rule_gave():
    kind = PageKind(url=".*", fields={"title": {"css": "h2"}, "hits": {"json": "views"}})
    changes = row_changes(describe(Page(URL, HTML), kind), {"title": "Ruled", "hits": 500})
    assert "title" not in changes
    assert (changes["hits"], changes["previous.hits"]) == (12, 500)


@pytest.mark.parametrize(
    ("declared", "own"),
    [("/watch/a1", URL), ("/", f"{URL}?list=2"), ("/watch/b2", f"{URL}?list=2")],
)
def test_a_row_takes_the_canonical_address_only_if_it_is_its_own(declared, own):
    page = Page(f"{URL}?list=2", f'<link rel="canonical" href="{declared}"><video></video>')
    assert describe(page, None).url == own
