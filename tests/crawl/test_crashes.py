"""Each spider, cut off at the worst moment: its rows are stored, and nothing is acknowledged."""

from contextlib import suppress

import pytest

from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.catalogs import demo_sites
from deepweb_spiders.demo.server import serve
from deepweb_spiders.demo.video import VideoSite
from deepweb_spiders.errors import StoreError
from deepweb_spiders.frontier.sqlite import SqliteFrontier
from deepweb_spiders.spiders.form_finder import FormFinder
from deepweb_spiders.spiders.harvester import Harvester
from deepweb_spiders.spiders.script import ScriptSpider
from deepweb_spiders.spiders.video import VideoSpider
from tests.support.walker import tree

COMPARED = ("_id", "verdict", "title", "fields", "gone_at")
CASES = {
    "form_finder": (FormFinder, {}, lambda: demo_sites()["library"], ["interfaces"]),
    "harvester": (Harvester, {}, lambda: demo_sites()["library"], ["records"]),
    "details": (Harvester, {"details": True}, lambda: demo_sites()["press"], ["records"]),
    "video": (VideoSpider, {}, lambda: VideoSite(20), ["videos"]),
    "script": (
        ScriptSpider,
        {"script": str(ARCHIVE_SCRIPT)},
        lambda: Archive(12),
        ["objects", "relations"],
    ),
}


def test_a_pass_that_crashes_in_its_first_commit_is_not_counted(crawl, monkeypatch):
    def crashing(frontier, changes):
        raise StoreError("crashed")

    with serve(tree(3)) as server:
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="crashed"):
            patch.setattr(SqliteFrontier, "commit", crashing)
            crawl(server.url)
        outcome = crawl(server.url)
    assert (outcome.rows, outcome.jobs[0].pass_number) == (6, 1)


@pytest.mark.parametrize("case", CASES)
def test_a_crash_between_the_store_and_the_frontier_loses_nothing(crawl, stored, monkeypatch, case):
    spider, arguments, make_site, collections = CASES[case]
    commit = SqliteFrontier.commit

    def crash_after(requests):
        def crashing(frontier, changes):
            if len(server.log) >= requests:
                raise StoreError("crashed")
            commit(frontier, changes)

        monkeypatch.setattr(SqliteFrontier, "commit", crashing)

    def crawled_into(store, **options):
        crawl(server.url, spider, arguments, store=store, **options)
        found = (row for collection in collections for row in stored(collection, store))
        return {row["_id"]: list(map(row.get, COMPARED)) for row in found}

    with serve(make_site()) as server:
        expected = crawled_into("undisturbed.db")
        step = len(server.log) // 4
        # So little may be left for the second run that it ends before its crash.
        for outcome in (pytest.raises(StoreError, match="crashed"), suppress(StoreError)):
            crash_after(len(server.log) + step)
            with outcome:
                crawled_into("crashed.db", delay=0.005, DEEPWEB_FLUSH_SECONDS=0.02)
        monkeypatch.setattr(SqliteFrontier, "commit", commit)
        assert crawled_into("crashed.db") == expected != {}
