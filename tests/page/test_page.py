import pytest

from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text, words
from deepweb_spiders.page.urls import canonical, in_scope, seed_address, site_of


def test_text_keeps_highlighted_words_whole_and_leaves_out_what_is_hidden():
    html = "<p>da<b>ta</b>base<script>x</script></p><p hidden>no</p>end<br>图书"
    text = visible_text(Page("http://a.example/", html).root)
    assert words(text) == ["database", "end", "图", "书"]


def test_links_resolve_against_the_base():
    html = '<base href="/b/"><a href="c#x">C</a><a href="mailto:a@b">m</a><iframe src="f">'
    found = [link.url for link in links(Page("http://a.example/", html))]
    assert found == ["http://a.example/b/c", "http://a.example/b/f"]


def test_a_page_nested_too_deeply_is_refused_not_cut():
    with pytest.raises(LimitError, match="deeper"):
        visible_text(Page("http://a.example/", "<div>" * 5000 + "lost").root)


def test_canonical_form_drops_sessions_and_tracking():
    noisy = "http://A.example:80/p;jsessionid=1F?b=2&utm_source=x&a=1&sid=7#top"
    assert canonical(noisy) == "http://a.example/p?a=1&b=2&sid=7"


@pytest.mark.parametrize(
    ("url", "seed", "inside"),
    [
        ("https://db.example.co.uk/", "https://www.example.co.uk/", True),
        ("https://other.co.uk/", "https://example.co.uk/", False),
        ("https://b.github.io/", "https://a.github.io/", False),
        ("http://127.0.0.1:81/", "http://127.0.0.1:80/", False),
    ],
)
def test_scope_is_theregistrable_domain(url, seed, inside):
    assert in_scope(url, site_of(seed)) is inside


def test_a_seed_gets_its_scheme():
    assert seed_address(" example.org ") == "https://example.org/"
    assert seed_address("127.0.0.1:8000") == "http://127.0.0.1:8000/"


@pytest.mark.parametrize("typed", ["", "http://", "ftp://a.org", "not a host", "a.org:port"])
def test_a_malformed_seed_is_refused(typed):
    with pytest.raises(InputError, match="not a web address"):
        seed_address(typed)
