"""The sampler and its report on generated webs, with no network."""

import random

import networkx
import pytest

from deepweb_spiders.coverage.report import coverage_report
from deepweb_spiders.coverage.sampled import SampledPage
from tests.support.webs import SHAPES, Web, crawled, generated_web, sampled


def report_of(web, held, **design):
    return coverage_report(sampled(web.answer, web.seeds, held, **design))


@pytest.mark.parametrize("shape", ["zipf", "attached", "mutual", "local"])
def test_a_tenth_of_the_pages_gives_the_coverage_of_biased_crawls(shape):
    web, errors, holds = generated_web(shape, 8000, 100), [], []
    for kind in ("random", "breadth-first", "popular"):
        for share in (0.2, 0.5, 0.8):
            held, truth = crawled(web, kind, share, 100)
            sampler = sampled(web.answer, web.seeds, held, size=800)
            quantity = coverage_report(sampler)["quantity"]
            assert len(sampler.web.asked) <= 800
            errors.append(abs(quantity["estimate"] - truth))
            holds.append(quantity["low"] <= truth <= quantity["high"])
            if kind == "breadth-first":
                assert quantity["breadth_first"]["estimate"] > truth + 0.1
    assert sum(errors) / 9 < 0.035 and sum(error <= 0.05 for error in errors) >= 8
    assert sum(holds) >= 8


def test_a_chain_whose_end_was_not_reached_leaves_the_interval_open():
    web = Web([[0, page + 1] for page in range(5000)], ["http://web.test/"])
    web.links[0].append(1000)
    quantity = report_of(web, map(web.url, range(1000)), size=200)["quantity"]
    assert quantity["low"] <= 0.2 <= quantity["high"]


def test_a_small_web_is_counted_and_ranked_exactly():
    web = generated_web("zipf", 400, 1)
    held, truth = crawled(web, "random", 0.5, 1)
    report = report_of(web, held, missing_pages=10)
    quantity = report["quantity"]
    assert (quantity["method"], quantity["pages"]) == ("census", 400)
    assert quantity["low"] == quantity["estimate"] == quantity["high"] == truth

    graph = networkx.DiGraph(
        (web.url(page), web.url(target))
        for page, targets in enumerate(web.links)
        for target in targets
        if page != target < 400
    )
    measures = {"pagerank": (networkx.pagerank(graph, tol=1e-12), 20)}
    measures["hubs"], measures["authorities"] = ((s, 60) for s in networkx.hits(graph))
    for name, (scores, top) in measures.items():
        best = sorted(scores, key=scores.get, reverse=True)
        assert report["quality"][name]["estimate"] == round(len({*best[:top]} & {*held}) / top, 4)
        if name == "pagerank":
            assert [p["url"] for p in report["missing"]] == [u for u in best if u not in held][:10]
    assert report["quality"]["curve"][-1]["estimate"] == truth


def test_missing_pages_are_live_and_the_curve_falls_for_a_popular_crawl():
    web = generated_web("zipf", 3000, 2)
    for links in web.links[::3]:
        links.append(9999)
    held, _ = crawled(web, "popular", 0.3, 2)
    report = report_of(web, held, size=300)
    missing = [page["url"] for page in report["missing"]]
    assert len(missing) > 15 and not {*missing} & {*held}
    assert not any(web.answer(url).problem for url in missing)
    curve = report["quality"]["curve"]
    assert curve[0]["estimate"] > curve[-1]["estimate"] + 0.2


def test_held_pages_lead_on_where_the_seeds_do_not():
    web = Web([[1], [2], [0], [4], []], ["http://web.test/"])
    assert report_of(web, map(web.url, range(4)))["missing"][0]["url"] == web.url(4)


def test_anchor_text_changes_the_authorities_of_a_topic():
    def answer(url):
        name = url.rpartition("/")[2]
        if name == "":
            return SampledPage(url, links=[(f"{url}hub{n}", "list") for n in range(4)])
        if not name.startswith("hub"):
            return SampledPage(url, topics=["maps"])
        links = [("http://a.test/general", "more")]
        links += [("http://a.test/atlas", "old maps")] * (name != "hub0")
        return SampledPage(url, links=links)

    sampler = sampled(answer, ["http://a.test/"], ["http://a.test/atlas"], topics=["maps", "tea"])
    quality = coverage_report(sampler)["quality"]
    maps, tea = quality["topics"]
    assert maps["anchor_authorities"]["estimate"] == 1 > maps["authorities"]["estimate"]
    assert tea["authorities"] is None and quality["hubs"] == maps["hubs"]


def test_a_page_held_under_an_address_that_redirects_is_held():
    def answer(url):
        if url.endswith("/old"):
            return SampledPage("http://a.test/new")
        return SampledPage(url, links=[("/".join(["http://a.test", n]), "") for n in ("new", "b")])

    report = coverage_report(sampled(answer, ["http://a.test/"], ["http://a.test/old"]))
    assert report["quantity"]["estimate"] == round(1 / 3, 4)


@pytest.mark.parametrize("seed", range(40))
def test_any_web_crawl_and_size_give_ordered_shares(seed):
    rng = random.Random(seed)
    web = generated_web(rng.choice(list(SHAPES)), rng.choice([12, 60, 600]), seed)
    held, _ = crawled(web, "popular", rng.choice([0, 0.01, 0.5, 1]), seed)
    report = report_of(web, held, size=rng.choice([1, 5, 20, 100]), topics=["a"] * (seed % 2))
    for share in (report["quantity"], report["quality"]["pagerank"], *report["quality"]["curve"]):
        assert 0 <= share["low"] <= share["estimate"] <= share["high"] <= 1
