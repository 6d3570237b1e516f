import itertools

import pytest

from deepweb_spiders.demo.catalogs import Catalog, demo_sites, make_items
from deepweb_spiders.demo.server import Request
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.records.offers import page_size_offers
from deepweb_spiders.records.paging import Pager, Total, read_paging

HOME = "http://books.example"


class Visitor:
    def __init__(self, site):
        self.site, self.cookie, self.clock = site, "", 0

    def send(self, request):
        target = request.url.removeprefix(HOME)
        answer = self.site(
            Request(request.method, target, {"cookie": self.cookie}, request.body, self.clock)
        )
        self.cookie = answer.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        if answer.status == 303:
            return self.get(answer.headers["Location"])
        body = answer.body.encode(answer.charset)
        return Page.from_bytes(request.url, body, status=answer.status)

    def get(self, path):
        return self.send(HttpRequest(HOME + path))

    def form(self):
        return detect_interfaces(self.get("/form"))[0].form

    def titles(self, request):
        pager, titles = Pager(), []
        while request:
            page = self.send(request)
            titles += [link.text for link in links(page) if "/book/" in link.url]
            paging = pager.read(page)
            assert paging == read_paging(page)
            request = paging.next
        return titles


@pytest.mark.parametrize("language", ["en", "zh"])
def test_items_are_repeatable_and_distinct(language):
    items = make_items(3000, 1, language)
    assert len({item.title for item in items}) == 3000
    assert items[:50] == make_items(50, 1, language) != make_items(50, 2, language)


@pytest.mark.parametrize(
    ("paging", "session", "language"),
    list(
        itertools.product(["links", "buttons", "postback", "cursor"], [False, True], ["en", "zh"])
    ),
)
def test_every_kind_of_paging_leads_through_a_whole_query(paging, session, language):
    items = make_items(200, language=language)
    site = Catalog(
        "Shop", items, ["subject"], session, paging=paging, page_size=4, language=language,
        charset="gbk",
    )  # fmt: skip
    visitor, subject = Visitor(site), items[0].subject
    request = submission(visitor.form(), {"subject": subject})
    wanted = [item.title for item in items if item.subject == subject]
    assert visitor.titles(request) == wanted
    assert read_paging(visitor.send(request)).total == Total(len(wanted))
    assert site.writes == []


def test_words_and_ranges_filter_together():
    items = make_items(300)
    visitor = Visitor(Catalog("Shop", items, ["keyword", "price", "year"]))
    request = submission(visitor.form(), {"q": "RIVER", "price": "3", "year_max": "2010"})
    wanted = [
        i.title for i in items if "River" in i.title and 15 <= i.price < 20 and i.year <= 2010
    ]
    assert visitor.titles(request) == wanted != []
    assert visitor.titles(submission(visitor.form())) == []


def test_a_cap_cuts_the_list_and_not_the_total():
    visitor = Visitor(Catalog("Shop", make_items(90), cap=25, lists_all=True, page_sizes=[50]))
    first = visitor.get("/results")
    [(size, larger)] = page_size_offers(first)
    assert (size, read_paging(first).total) == (50, Total(90))
    assert len(visitor.titles(larger)) == 25


def test_a_token_expires_and_belongs_to_its_session():
    site = Catalog("Shop", make_items(30), session=True, token_seconds=60)
    visitor = Visitor(site)
    request = submission(visitor.form(), {"q": "the"})
    assert Visitor(site).send(request).status == 403
    assert visitor.send(request).status == 200
    visitor.clock = 61
    assert visitor.send(request).status == 403


def test_a_query_stays_text():
    page = Visitor(Catalog("Shop", make_items(5))).get('/results?q="><script>x</script>')
    assert page.root.xpath("//input/@value") == ['"><script>x</script>']


@pytest.mark.parametrize("name", demo_sites())
def test_each_demo_site_has_one_search_a_login_and_a_contact_form(name):
    site = demo_sites()[name]
    visitor, paths, kinds = Visitor(site), ["/"], []
    for path in paths:
        page = visitor.get(path)
        kinds += [(found.kind, found.submittable) for found in detect_interfaces(page)]
        linked = (link.url.removeprefix(HOME) for link in links(page))
        paths += [other for other in linked if other not in paths]
    assert sorted(kinds) == [("contact", False), ("login", False), ("search", True)]
    assert [request.path for request in site.writes] == ["/logout"]
    assert visitor.get(f"/book/{site.items[0].id}").title.startswith(site.items[0].title)
