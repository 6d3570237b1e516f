import pytest

from deepweb_spiders.demo.archive import Archive
from deepweb_spiders.demo.server import Request
from deepweb_spiders.errors import InputError
from deepweb_spiders.page.page import Page
from deepweb_spiders.scripts.draft import draft_script
from tests.support.script_runs import fields_of, run_script

ARCHIVE = Archive(150)


def html(target):
    return ARCHIVE(Request("GET", target, {}, b"", 0)).body


def draft(text, **picks):
    return draft_script(Page("http://site.example/", text), picks)


def test_values_of_one_row_give_every_row_of_every_page(store):
    papers = ARCHIVE.subjects[0].papers
    script = draft(html("/sub0.html"), Title=papers[1].title, Publisher=papers[1].publisher)
    pages = {f"/sub0-{part}.html": html(f"/sub0-{part}.html") for part in range(9)}
    assert len(run_script(store, script, {"/": html("/sub0.html"), **pages})) > 1
    found = {(row["Title"], row["Publisher"]) for row in fields_of(store, "Item")}
    assert found == {(paper.title, paper.publisher) for paper in papers}


@pytest.mark.parametrize("names", [("title", "publisher"), ("publisher",)])
def test_values_of_a_detail_page_are_found_by_their_labels(store, names):
    first, other = ARCHIVE.papers[:2]
    script = draft(html("/paper0.html"), **{name: getattr(first, name) for name in names})
    moved = html("/paper1.html").replace("<TABLE>", "<TABLE><TR><TD>New: <TD><B>x</B>")
    run_script(store, script, {"/": moved})
    assert fields_of(store, "Start") == [{name: getattr(other, name) for name in names}]


def test_cards_are_told_by_their_classes(store):
    cards = "".join(
        f'<div class="card c{n}0">{"<span>New</span>" * (n == 2)}<h3><a href=/{n}>Item {n}</a></h3>'
        f'<span class="price">${n}</span></div>'
        for n in range(4)
    )
    page = f'<div class="menu"><h3><a href=/>Home</a></h3></div><main>{cards}</main>'
    run_script(store, draft(page, Name="Item 0", Price="$0"), {"/": page})
    assert fields_of(store, "Item") == [{"Name": f"Item {n}", "Price": f"${n}"} for n in range(4)]


def test_a_value_that_is_not_there_is_named():
    with pytest.raises(InputError, match="'Nowhere'"):
        draft("<p>Here</p>", Name="Nowhere")
