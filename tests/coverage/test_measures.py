"""Shares, ranks, addresses and hosts."""

import networkx
import numpy as np
import pytest

from deepweb_spiders.coverage.addresses import address_key
from deepweb_spiders.coverage.hosts import address_blocks, draw_hosts
from deepweb_spiders.coverage.ranks import hits, link_matrix, pagerank
from deepweb_spiders.coverage.shares import Count, mean_share, share_of
from deepweb_spiders.coverage.topics import topic_match
from deepweb_spiders.errors import InputError

# Meng, Yan and Li (2003): the pages held and the pages sampled, and the mean of their shares.
PAPER = {
    "table 2": (
        [26732, 87562, 67178, 273066, 74370],
        [66891, 211629, 154314, 723866, 174078],
        41.1,
    ),
    "table 3": ([1542, 4032, 4754, 17717, 3456], [3523, 8497, 8702, 33436, 8408], 48.0),
    "table 7": (
        [958, 956, 578, 312, 772, 514, 793, 651],
        [1671, 1701, 1532, 1040, 1508, 1428, 1859, 1961],
        43.0,
    ),
    "table 8": (
        [943, 930, 385, 301, 692, 631, 927, 1052],
        [1400, 1572, 1124, 930, 1197, 1047, 1581, 1985],
        52.9,
    ),
}


@pytest.mark.parametrize("table", PAPER)
def test_the_means_of_the_paper(table):
    held, pages, mean = PAPER[table]
    share = mean_share(list(map(Count, held, pages)))
    assert round(100 * share.estimate, 1) == mean
    assert share.low < share.estimate - 0.02 and share.high > share.estimate + 0.02


def test_samples_that_agree_by_chance_keep_an_interval():
    assert share_of(Count(81, 263))[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert mean_share([Count(5, 10), Count(5, 10), Count(0, 0)]) == share_of(Count(10, 20))
    assert mean_share([Count(0, 0)]) is None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_weighted", [False, True])
def test_ranks_agree_with_networkx(seed, is_weighted):
    graph = networkx.DiGraph(networkx.scale_free_graph(400, seed=seed))
    sources, targets = zip(*graph.edges, strict=True)
    weights = np.random.default_rng(seed).uniform(1, 4, len(sources)) if is_weighted else None
    if is_weighted:
        graph.add_weighted_edges_from(zip(sources, targets, weights, strict=True))
    links = link_matrix(400, sources, targets, weights)
    theirs = networkx.pagerank(graph, tol=1e-12, max_iter=500), *networkx.hits(graph)
    for ours, scores in zip((pagerank(links), *hits(links)), theirs, strict=True):
        assert ours == pytest.approx([scores[page] for page in range(400)], abs=1e-7)


def test_a_repeated_link_counts_once_and_no_links_rank_evenly():
    assert pagerank(link_matrix(3, [0, 0, 0], [1, 1, 2]))[1:].std() == 0
    assert list(pagerank(link_matrix(2, [], []))) == [0.5, 0.5]
    assert not np.any(hits(link_matrix(2, [], [])))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("http://a.test", "HTTPS://WWW.A.test:443/#top"),
        ("http://a.test/b?x=1&y=2", "http://a.test:80/c/../b?y=2&utm_source=z&x=1"),
        ("http://a.test/~b/é", "http://a.test/%7eb/%C3%A9;jsessionid=12"),
    ],
)
def test_spellings_of_one_address(one, other):
    assert address_key(one) == address_key(other)


def test_different_addresses():
    paths = ["/b", "/B", "/b/", "/b?x=1", "/b?x=2", ":8080/b"]
    assert len({address_key(f"http://a.test{path}") for path in paths}) == len(paths)


def test_topics_match_whole_words_and_chinese():
    assert topic_match("Sea chart", "Charts of the sea") == 1
    assert topic_match("sea chart", "Search the chart") == 0.5
    assert topic_match("股票", "今日股票行情") == 1


def test_hosts_are_drawn_once_each_from_lists_and_ranges():
    blocks = address_blocks(["192.0.2.0/30", "192.0.2.2 - 192.0.2.5"])
    homes, population = draw_hosts(["https://a.test/", "https://a.test/"], blocks, 8080, 99, 0)
    assert population == 7
    assert sorted(homes) == [*(f"http://192.0.2.{n}:8080/" for n in range(6)), "https://a.test/"]


def test_a_large_range_is_drawn_evenly_and_repeatably():
    blocks = address_blocks(["10.0.0.0/8"])
    homes, population = draw_hosts([], blocks, 80, 1000, 1)
    assert population == 2**24 and homes == draw_hosts([], blocks, 80, 1000, 1)[0]
    assert 440 < sum(int(home.split(".")[1]) < 128 for home in homes) < 560


@pytest.mark.parametrize("text", ["", "a.test", "192.0.2.9-192.0.2.1", "192.0.2.0/33", "::1/64"])
def test_a_bad_range_is_named(text):
    with pytest.raises(InputError, match="is not an IPv4 range"):
        address_blocks([text])
