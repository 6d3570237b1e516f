import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.server import Response
from deepweb_spiders.store.open import open_store
from tests.support.script_runs import assert_holds_archive, boded, fields_of, links_of, run_script

ROWS = """<PAGE name="Start"><VAR name="Shop" xpath="//h1"/>
  <FOREACH name="Item" xpath="//li"><VAR name="Price" xpath="b"/>
  <EVENT xpath="a[1]" page="Specs"/><EVENT xpath="a[2]" page="About"/></FOREACH></PAGE>
  <PAGE name="Specs"><VAR name="Weight" xpath="//p"/></PAGE>
  <PAGE name="About"><VAR name="Code" xpath="//p"/></PAGE>
  <CLASS name="Item" {key}>
  <FIELD name="Code"/><FIELD name="Weight"/><FIELD name="Price"/></CLASS>"""
SHOP = {
    "/": "<h1>Shop</h1><li><b>5</b><a href=s1>s</a><a href=a1>a</a>"
    "<li><b>5</b><a href=s2>s</a><a href=a2>a</a>",
    "/s1": "<p>1 kg", "/a1": "<p>A", "/s2": "<p>2 kg", "/a2": "<p>B",
}  # fmt: skip
LIST = """<PAGE name="Start"><VAR name="Heading" xpath="//h1"/>
  <FOREACH name="Row" xpath="//li"><VAR name="Text" xpath="."/></FOREACH>
  <EVENT xpath="//a[.='NEXT']" {how}/></PAGE>"""


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(papers=st.integers(1, 120), seed=st.integers(0, 999), order=st.integers(0, 999))
def test_any_archive_in_any_order_gives_exactly_its_objects(tmp_path_factory, papers, seed, order):
    archive = Archive(papers, seed)
    with open_store(str(tmp_path_factory.mktemp("run") / "store.db")) as store:
        fetched = run_script(store, ARCHIVE_SCRIPT.read_text(), archive, seed=order)
        assert_holds_archive(store, archive)
    assert len(fetched) == len(set(fetched))


@pytest.mark.parametrize("key", ["", 'key="Code"'])
def test_one_object_spread_over_a_row_and_sibling_pages(store, key):
    run_script(store, boded(ROWS.format(key=key)), SHOP)
    assert fields_of(store, "Item") == [
        {"Code": "A", "Weight": "1 kg", "Price": "5"},
        {"Code": "B", "Weight": "2 kg", "Price": "5"},
    ]
    assert [container for container, _ in links_of(store)] == ["Shop", "Shop"]


def test_a_missing_key_is_reported_and_the_object_kept(store):
    run_script(store, boded(ROWS.format(key='key="Code"')), {**SHOP, "/a1": "", "/a2": ""})
    items = list(store.find("objects", {"class": "Item"}))
    assert sorted(item["fields"]["Weight"] for item in items) == ["1 kg", "2 kg"]
    assert all("key" in item["problems"]["Code"] for item in items)


def test_rows_that_link_to_one_writer_stay_apart(store):
    body = """<PAGE name="Start"><FOREACH name="Review" xpath="//li"><VAR name="Text" xpath="q"/>
      <VAR name="Name" xpath="a"/><EVENT xpath="a" page="Person"/></FOREACH></PAGE>
      <PAGE name="Person"><VAR name="Name" xpath="//h1"/></PAGE>"""
    rows = "<li><q>Good</q><a href=ada>Ada</a><li><q>Bad</q><a href=ada>Ada</a>"
    assert run_script(store, boded(body), {"/": rows, "/ada": "<h1>Ada"}) == ["/", "/ada"]
    assert links_of(store) == [("Bad", "Ada"), ("Good", "Ada")]


def test_rows_with_no_link_are_keyed_by_content(store):
    run_script(store, boded(LIST.format(how='type="Next"')), {"/": "<li>a<li>b<li>a<li>"})
    assert fields_of(store, "Row") == [{"Text": "a"}, {"Text": "b"}]


@pytest.mark.parametrize("how", ['type="Next"', 'page="Start" type="OnClick"'])
@pytest.mark.parametrize("beyond", ["", "<li>2", "<li>0"])
def test_next_pages_continue_one_object_and_end(store, how, beyond):
    def site(request):
        number = int(request.parameters().get("p", 0))
        rows = f"<li>{number}" if number < 3 else beyond
        return Response(f"<h1>All</h1>Page {number}<ul>{rows}</ul><a href=?p={number + 1}>NEXT</a>")

    assert len(run_script(store, boded(LIST.format(how=how)), site)) <= 5
    assert links_of(store) == [("All", "0"), ("All", "1"), ("All", "2")]


def test_a_chain_of_pages_that_say_different_things_is_several_objects(store):
    pages = {"/": "<h1>One</h1><a href=2>NEXT</a>", "/2": "<h1>Two</h1><a href=/>NEXT</a>"}
    run_script(store, boded(LIST.format(how='page="Start"')), pages)
    assert fields_of(store, "Start") == [{"Heading": "One"}, {"Heading": "Two"}]


def test_parentrelation_reaches_past_the_nearest_object(store):
    mapping = '<MAP><PAGE name="Paper" parentrelation="MainCat"/></MAP></BODED>'
    archive = Archive(12)
    run_script(store, ARCHIVE_SCRIPT.read_text().replace("</BODED>", mapping), archive)
    holders = {
        one["container_class"] for one in store.find("relations", {"element_class": "Paper"})
    }
    assert holders == {"MainCat"}
    assert {(s.category, p.title) for s in archive.subjects for p in s.papers} <= set(
        links_of(store)
    )


def test_a_value_that_fails_is_reported_and_kept_whole(store):
    body = """<PAGE name="Start"><VAR name="A" xpath="//h1"/><VAR name="B" xpath="//h2"/>
      <VAR name="C" xpath="//h3"/><VAR name="D" xpath="//h4"/></PAGE>
      <CLASS name="Start"><FIELD name="A" length="3"/><FIELD name="B" type="integer"/>
      <FIELD name="C" type="integer"/><FIELD name="D" type="date"/></CLASS>"""
    run_script(
        store, boded(body), {"/": "<h1>Too long</h1><h2>n/a</h2><h3>1,200</h3><h4>3 May 2005"}
    )
    [found] = store.find("objects")
    assert found["fields"] == {"A": "Too long", "B": "n/a", "C": "1,200", "D": "3 May 2005"}
    assert found["values"] == {"C": 1200, "D": "2005-05-03"}
    assert list(found["problems"]) == ["A", "B"]


def test_two_sites_merge_by_key_and_each_value_keeps_its_source(store_url):
    book = '<CLASS name="Book" key="ISBN"><FIELD name="ISBN"/><FIELD name="Price"/></CLASS>'
    page = (
        '<PAGE name="Start"><VAR name="ISBN" xpath="//h1"/><VAR name="Price" xpath="//p"/></PAGE>'
    )
    with open_store(store_url) as store:
        for name, price in (("b", "$6"), ("a", "$5")):
            text = boded(page + book, attributes=f'name="{name}"')
            run_script(store, text, {"/": f"<h1>0-1</h1><p>{price}"}, site=f"{name}.example")
        [found] = store.find("objects")
    prices = {source["site"]: source["fields"]["Price"] for source in found["sources"].values()}
    assert prices == {"a.example": "$5", "b.example": "$6"}
    assert found["fields"] == {"ISBN": "0-1", "Price": "$5"}


def test_a_second_pass_updates_values_and_marks_what_is_gone(store):
    script = boded(ROWS.format(key='key="Code"'))
    run_script(store, script, SHOP)
    run_script(store, script, {**SHOP, "/": SHOP["/"].rpartition("<li>")[0], "/s1": "<p>3 kg"})
    assert fields_of(store, "Item") == [{"Code": "A", "Weight": "3 kg", "Price": "5"}]
    assert links_of(store) == [("Shop", "A")]
    run_script(store, script, SHOP)
    assert links_of(store) == [("Shop", "A"), ("Shop", "B")]


def test_a_bodedlet_changes_and_skips_rows(store):
    def shout(call):
        return call.variables["Text"] != call.value and {"Text": call.variables["Text"].upper()}

    body = LIST.format(how='type="Next"').replace(
        "</FOREACH>", '<BODEDLET code="shout" value="b"/></FOREACH>'
    )
    run_script(store, boded(body), {"/": "<li>a<li>b"}, functions={"shout": shout})
    assert fields_of(store, "Row") == [{"Text": "A"}]


def test_links_that_write_are_not_followed(store):
    body = """<PAGE name="Start"><FOREACH name="L" xpath="//a">
      <EVENT xpath="." page="P"/></FOREACH></PAGE><PAGE name="P"/>"""
    pages = {
        "/": "<a href=/logout>Log out</a><a href=/p1.html>Deleting from B-trees</a>",
        "/p1.html": "",
    }
    assert run_script(store, boded(body), pages) == ["/", "/p1.html"]
