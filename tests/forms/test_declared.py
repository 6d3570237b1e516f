import json

import pytest

from deepweb_spiders.forms.declared import (
    declared_interfaces,
    opensearch_interface,
    opensearch_links,
)
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Page
from tests.support.forms import URL, form_in

SITE = "http://site.example"


def query(interface, words="green 茶"):
    (attribute,) = interface.attributes
    assert interface.submittable
    assert attribute.role == "keyword"
    return submission(interface.form, {attribute.controls[0]: words})


def json_ld(target):
    action = {"@type": "SearchAction", "target": target, "query-input": "required name=words"}
    data = {"@graph": [{"@type": "WebSite", "potentialAction": [action]}]}
    return Page(URL, f"<script type=application/ld+json>{json.dumps(data)}</script>")


def description(inside):
    namespace = "http://a9.com/-/spec/opensearch/1.1/"
    root = f'<OpenSearchDescription xmlns="{namespace}">{inside}</OpenSearchDescription>'
    return Page(f"{SITE}/search.xml", f'<?xml version="1.0" encoding="UTF-8"?>{root}')


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (f"{SITE}/find?q={{words}}&in=all", "/find?q=green+%E8%8C%B6&in=all"),
        ({"urlTemplate": "/find/{words}/"}, "/find/green%20%E8%8C%B6/"),
        (["android-app://x/{words}", "/?q=title:%7Bwords%7D"], "/?q=title%3Agreen+%E8%8C%B6"),
    ],
)
def test_search_action(target, expected):
    (interface,) = declared_interfaces(json_ld(target))
    assert query(interface).url == SITE + expected


def test_search_action_in_microdata():
    html = """<div itemscope itemtype=https://schema.org/SearchAction>
        <meta itemprop=target content="/s?k={term}"><input itemprop=query-input name=term></div>"""
    (interface,) = declared_interfaces(Page(URL, html))
    assert query(interface, "a").url == f"{SITE}/s?k=a"


def test_a_declared_search_has_the_signature_of_the_site_s_own_form():
    (interface,) = declared_interfaces(json_ld("/find?q={words}"))
    own = form_in("<form action=/find><input type=search name=q><button>Search</button></form>")
    assert interface.form.signature == own.signature


def test_a_declaration_cannot_make_a_command_safe():
    (interface,) = declared_interfaces(json_ld("/w?action=delete&title={words}"))
    assert not interface.submittable


@pytest.mark.parametrize("target", [None, 7, "/no-placeholder", "/#/find/{words}", "//[x/{words}"])
def test_unusable_search_actions(target):
    assert declared_interfaces(json_ld(target)) == []


def test_opensearch():
    link = "<link rel=search type=application/opensearchdescription+xml href=/search.xml>"
    assert opensearch_links(Page(URL, link * 2)) == [f"{SITE}/search.xml"]
    interface = opensearch_interface(
        description("""<InputEncoding>GBK</InputEncoding>
        <Url type="application/x-suggestions+json" template="/hint?q={searchTerms}"/>
        <Url type="text/html" template="/s?q={searchTerms}&amp;p={startPage}&amp;n={count?}"/>""")
    )
    assert query(interface).url == f"{SITE}/s?q=green+%B2%E8&p=1"


def test_opensearch_by_post():
    url = """<Url type="text/html" method="post" template="/s">
        <Param name="k" value="{searchTerms}"/></Url>"""
    request = query(opensearch_interface(description(url)), "a")
    assert (request.method, request.url, request.body) == ("POST", f"{SITE}/s", b"k=a")


@pytest.mark.parametrize("text", ["", "Not found", "<html><p>Not found"])
def test_what_is_no_description(text):
    assert opensearch_interface(Page(URL, text)) is None
