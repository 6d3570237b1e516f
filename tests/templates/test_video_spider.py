import shutil
from collections import Counter
from pathlib import Path

import pytest

from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.demo.video import TEMPLATE, VideoSite
from deepweb_spiders.demo.video_pages import first_design
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb, json_lines


@pytest.fixture
def folder():
    Path("templates").mkdir()
    return Path(shutil.copy(TEMPLATE, "templates")).parent


def crawl(*arguments, store="deepweb.db"):
    return deepweb("video", *arguments, "--delay", 0, "--store", store)


def stored(collection, store="deepweb.db"):
    with open_store(store) as opened:
        return list(opened.find(collection))


def assert_all_true(site, server, store="deepweb.db"):
    rows = {row["url"]: row for row in stored("videos", store)}
    assert len(rows) == len(site.videos)
    for video in site.videos:
        expected, row = video.row(server.url), rows[server.url + video.path[1:]]
        assert {name: row.get(name) for name in expected} == expected


def test_a_second_crawl_repairs_every_field_after_a_redesign(folder, store_url):
    site = VideoSite(size=40)
    every, site.size = site.videos, 30
    site.videos = every[:30]
    with serve(site) as server:
        crawl(folder, server.url, store=store_url)
        assert_all_true(site, server, store_url)
        site.videos, site.size, site.redesigned = every, 40, True
        for video in every:
            video.views += video.views // 20
            video.comments += 2
        server.log.clear()
        done = crawl(folder, server.url, store=store_url)
        assert_all_true(site, server, store_url)
    assert "title repaired in templates/video.repaired.yaml" in done.stdout
    assert (folder / "video.yaml").read_text() == TEMPLATE.read_text()
    requests = Counter(request.target for request in server.log)
    assert max(requests.values()) == 1
    assert not any("media" in target for target in requests)


def test_a_redesign_in_the_middle_of_a_crawl_is_repaired(folder):
    site = VideoSite(size=60)

    def changing(request):
        site.redesigned = sum("watch" in seen.path for seen in server.log) > 20
        return site(request)

    with serve(changing) as server:
        crawl(folder, server.url)
        assert_all_true(site, server)


def test_a_rule_that_slips_onto_fixed_text_is_repaired_in_the_same_crawl(folder):
    site = VideoSite(size=40)

    def with_a_banner(request):
        if "watch" not in request.path or sum("watch" in seen.path for seen in server.log) <= 20:
            return site(request)
        video = site.videos[int(request.path.rpartition("v")[2])]
        return Response(first_design(video, []).replace("<div", "<h1 id=b>Clips</h1><div", 1))

    with serve(with_a_banner) as server:
        crawl(folder, server.url)
        assert_all_true(site, server)
    assert [repair["field"] for repair in stored("repairs")] == ["title"]


def test_a_template_that_was_stale_from_the_start_is_called_out(folder):
    with serve(VideoSite(size=6, redesigned=True)) as server:
        said = crawl(folder, server.url).stdout
    assert "title is 'Clips' on all of 6 pages" in said
    assert "no rule found uploadedBy, uploadedTime" in said


def test_a_value_that_changes_with_the_markup_is_never_stored_quietly(folder):
    site = VideoSite(size=2)
    with serve(site) as server:
        for site.redesigned in (False, True):
            deepweb("find", server.url, "--delay", 0, "-s", f"DEEPWEB_TEMPLATES={folder}")
    assert {row["previous"]["title"] for row in stored("videos")} == {v.title for v in site.videos}
    reasons = [
        failure["reason"] for failure in stored("failures") if failure.get("field") == "title"
    ]
    assert len(reasons) == 2
    assert all("to 'Clips' along with the markup" in reason for reason in reasons)


def test_a_runaway_address_pattern_costs_only_its_link():
    Path("t.yaml").write_text(r"""
site: 127.0.0.1
pages: [{url: '/(?:a|aa)+(b)\1'}, {url: '/\d', fields: {title: {css: h1}}}]
""")
    with serve(
        lambda _: Response(f"<h1>T</h1><a href=/{'a' * 80}cb>a</a><a href=/1>1</a>")
    ) as server:
        crawl("t.yaml", server.url)
    assert [row["title"] for row in stored("videos")] == ["T"]
    assert {failure["field"] for failure in stored("failures")} == {"url"}


def test_what_cannot_be_repaired_is_kept_and_reported(folder):
    site = VideoSite(size=8)

    def emptied(request):
        return (
            Response("<h1 class=x>Sign in</h1>")
            if site.redesigned and "watch" in request.path
            else site(request)
        )

    with serve(emptied) as server:
        crawl(folder, server.url)
        site.redesigned = True
        for _ in range(2):  # the distrust must outlast the crawl that raised it
            crawl(folder, server.url)
            assert_all_true(site, server)
    outcomes = {repair["field"]: repair["outcome"] for repair in stored("repairs")}
    assert (outcomes["title"], outcomes["hits"]) == ("withheld", "lost")
    assert {failure["field"] for failure in stored("failures")} == outcomes.keys()


def test_edited_content_is_no_redesign(folder):
    site = VideoSite(size=6)
    with serve(site) as server:
        crawl(folder, server.url)
        for video in site.videos:
            video.title += " (remastered)"
        crawl(folder, server.url)
        assert_all_true(site, server)
    assert stored("repairs") == []
    assert all(row["title"].startswith(row["previous"]["title"]) for row in stored("videos"))
    lines = json_lines(deepweb("template", "check", folder, "--json").stdout)
    assert {line["field"]: line["coverage"] for line in lines}["originatedAt"] == 0.5


def test_with_no_template_pages_that_announce_a_video_are_stored():
    site = VideoSite(size=5)
    with serve(site) as server:
        crawl(server.url, "-o", "videos.jsonl")
    rows = json_lines(Path("videos.jsonl").read_text())
    assert {(row["title"], row["hits"]) for row in rows} == {
        (v.title, v.views) for v in site.videos
    }


def test_other_spiders_apply_templates_and_record_bad_fields():
    Path("shop.yaml").write_text(r"""
site: 127.0.0.1
pages:
  - url: /\d
    collection: products
    fields:
      name: {css: h1, validate: {required: true}}
      slow: '<p>(?:a|aa)+(b)\1'
""")
    pages = {"/": "<a href=/1>1</a><a href=/2>2</a>", "/1": f"<h1>Hat</h1><p>{'a' * 80}c b"}
    with serve(lambda request: Response(pages.get(request.path, "<p>nothing"))) as server:
        deepweb("find", server.url, "--delay", 0, "-s", "DEEPWEB_TEMPLATES=shop.yaml")
    assert [row["name"] for row in stored("products")] == ["Hat"]
    failures = {(failure["url"][-2:], failure["field"]) for failure in stored("failures")}
    assert failures == {("/1", "slow"), ("/2", "name")}


def test_a_mistake_stops_the_crawl_before_any_request(folder):
    (folder / "other.yaml").write_text("site: a.example\npages:\n  - url: '('\n")
    with serve(VideoSite()) as server:
        done = deepweb("video", folder, server.url, check=False)
    assert done.stderr.startswith("deepweb: templates/other.yaml, line 3: pages[1].url: not a reg")
    assert (done.returncode, server.log) == (1, [])
