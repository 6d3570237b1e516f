# ruff: noqa: E501
import json
from pathlib import Path

import pytest

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.metadata import page_metadata
from deepweb_spiders.templates.shipped import shipped_sites, shipped_template

WANTED = {
    "title": "Otters - a film",
    "uploadedBy": "Ann",
    "uploadedTime": "2020-04-03",
    "category": "Nature",
    "hits": 1234,
    "numOfComments": 5,
    "durationSeconds": 75,
}
JSON_LD = """<script type="application/ld+json">{"@graph": [{"@id": "#ann", "name": "Ann"},
{"@type": "ItemList", "itemListElement": [{"@type": "VideoObject", "name": "Other"}]},
{"@type": "VideoObject", "name": "Otters - a film", "author": {"@id": "#ann"}, "genre": ["Nature"],
 "uploadDate": "2020-04-03T23:30:00-08:00", "duration": "PT1M15S", "interactionStatistic": [
 {"interactionType": "https://schema.org/LikeAction", "userInteractionCount": 9},
 {"interactionType": {"@type": "WatchAction"}, "userInteractionCount": 1234},
 {"interactionType": "CommentAction", "userInteractionCount": "5"}],}]}</script>"""
MICRODATA = """<div itemscope itemtype="http://schema.org/VideoObject">
<p itemprop="author" itemscope><b itemprop="name">Ann</b></p><h1 itemprop="name">Otters - a film</h1>
<time itemprop="uploadDate" datetime="2020-04-03">then</time><a itemprop="genre" href="/n">Nature</a>
<meta itemprop="interactionCount" content="UserLikes:9"><meta itemprop="duration" content="PT75S">
<meta itemprop="interactionCount" content="UserPlays:1234">
<meta itemprop="interactionCount" content="UserComments:5"></div>"""
PLAYER = """<meta property="og:title" content="Otters - a film | Clips"><script>state = {
"next": [{"title": "Other", "views": 1}], "video": {"title": "Otters - a film", "pubdate": 1585900000,
"owner": {"id": 4, "name": "Ann"}, "category": "Nature", "duration_ms": 75000,
"stats": {"view_count": 1234, "comments": 5}}}</script>"""
SHOWN = """<title>Otters - a film - Watch it here</title><h1>Otters - a film</h1>
<div class="related"><p>99 views</p><a rel="author">Bo</a></div>
<p>Uploaded on <b>Apr 03, 2020</b> by <a rel="author">Ann</a></p><p><b>1,234</b> views</p>
<h3>Comments (5)</h3><dl><dt>Category:</dt><dd>Nature</dd><dt>Duration</dt><dd>1:15</dd></dl>"""


def metadata(html):
    return page_metadata(Page("https://clips.example/v/1", html))


@pytest.mark.parametrize("html", [JSON_LD, MICRODATA, PLAYER, SHOWN], ids=range(4))
def test_each_source_alone_gives_the_fields(html):
    found = metadata(html)
    assert {name: found.get(name) for name in WANTED} == WANTED


def test_open_graph_with_a_description_that_is_cut_short():
    found = metadata("""<meta property="og:description" content="Two otters go for a…">
    <meta name="description" content="Two otters go for a swim &amp; a nap.">
    <meta property="og:image" content="/a.jpg"><meta property="video:duration" content="0">
    <meta property="article:author" content="https://social.example/ann">
    <meta property="video:tag" content="a"><meta property="video:tag" content="b">""")
    assert found == {
        "url": "https://clips.example/v/1",
        "description": "Two otters go for a swim & a nap.",
        "thumbnail": "https://clips.example/a.jpg",
        "tags": ["a", "b"],
    }


@pytest.mark.parametrize(
    "script", ["[" * 5000, '{"a":' * 5000, 'x={"title":"\\ud800"', "({a:" * 9000], ids=range(4)
)
def test_broken_json_is_passed_over(script):
    html = f'<title>T</title><script type="application/ld+json">{script}</script>'
    assert metadata(html)["title"] == "T"


@pytest.mark.parametrize("site", shipped_sites())
def test_a_shipped_template_reads_its_example(site):
    """The example's first line is a comment with the address and the fields that it holds."""
    comment, html = (
        (Path(__file__).with_name("shipped") / f"{site}.html").read_text().split("\n", 1)
    )
    expected = json.loads(comment.removeprefix("<!--").removesuffix("-->"))
    assert page_metadata(Page(expected["url"], html)).items() >= expected.items()
    assert (
        shipped_template(expected["url"]).kind_of(expected["url"]).fields.keys() < expected.keys()
    )
