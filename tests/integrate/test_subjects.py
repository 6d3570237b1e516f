"""Grouping sources by subject, and one interface for each."""

import pytest

from deepweb_spiders.demo.items import make_items
from deepweb_spiders.errors import InputError
from deepweb_spiders.integrate.schema.model import Corrections, Subject
from deepweb_spiders.integrate.schema.placing import place_sources
from deepweb_spiders.integrate.schema.unify import unify
from tests.support.commands import deepweb, json_lines
from tests.support.subjects import book_rows, box, form, menu, pair, source

GRAPES = ("Merlot", "Riesling", "Syrah", "Malbec")
SOILS = ("Clay", "Chalk", "Sand", "Loam")


def wines(n):
    return source(
        f"wine{n}",
        box("Winery", "w"),
        menu(("Grape", "Variety")[n % 2], "g", *GRAPES),
        box("Vintage", "v"),
        text="Wines from every vineyard and cellar",
    )


def plants(n):
    return source(
        f"plant{n}",
        box("Botanical name", "b"),
        menu("Soil", "s", *SOILS),
        box(("Flower colour", "Colour of flower")[n % 2], "c"),
        text="Plants, seeds and bulbs for borders",
    )


def placed(sources, corrections=None, earlier=None):
    groups = place_sources(sources, corrections or Corrections(), earlier or {})
    return {name: [member.id for member in group] for name, group in groups.items()}


def controls(subject, name):
    return {member.source: member.controls for member in subject.field_named(name).members}


@pytest.mark.parametrize("count", [1, 2, 3, 12])
def test_subjects_are_found_and_named_however_many_sources_there_are(count):
    assert placed([make(n) for n in range(count) for make in (wines, plants)]) == {
        "wines": [f"wine{n}" for n in range(count)],
        "plants": [f"plant{n}" for n in range(count)],
    }


@pytest.mark.parametrize("count", [2, 5, 30])
def test_sources_of_one_subject_stay_together(count):
    assert list(placed([wines(n) for n in range(count)])) == ["wines"]


def test_records_group_forms_that_have_only_a_keyword_box():
    books, chinese = make_items(200), make_items(200, language="zh")
    stocks = {"a": books[:100], "b": chinese[:100], "c": books[100:], "d": chinese[100:]}
    sources = [source(n, box("Search", "q"), rows=book_rows(n, s)) for n, s in stocks.items()]
    assert sorted(placed(sources).values()) == [["a", "c"], ["b", "d"]]


def test_probe_words_and_moves_outrank_the_grouping_and_names_last():
    sources = [*map(wines, range(3)), *map(plants, range(3))]
    said = Corrections({"drinks": ["merlot", "vineyards", "absinthe"]}, placed={"wine2": "gifts"})
    assert placed(sources, said, {"plant0": "garden"}) == {
        "drinks": ["wine0", "wine1"],
        "gifts": ["wine2"],
        "garden": ["plant0", "plant1", "plant2"],
    }


def test_attributes_are_matched_by_their_values_and_the_values_are_merged():
    other = source("x", menu("Made from", "m", *GRAPES[1:], "Gamay"), box("Winery name", "n"))
    subject = unify("wines", [wines(0), wines(1), other], {})
    assert controls(subject, "grape") == {"wine0": ["g"], "wine1": ["g"], "x": ["m"]}
    assert controls(subject, "winery")["x"] == ["n"]
    assert subject.field_named("made from").values == [*GRAPES, "Gamay"]
    assert Subject.from_data(subject.to_data()) == subject
    with pytest.raises(InputError, match=r"no attribute 'colour'; it has .*winery"):
        subject.field_named("colour")


def test_questions_that_share_forms_are_not_synonyms():
    towns = ("Oslo", "Lima", "Pune", "Cork")
    sources = [
        source(f"s{n}", menu("Born in", "b", *towns), menu("Buried in", "d", *towns)) for n in "123"
    ]
    assert [field.name for field in unify("people", sources, {}).fields] == ["born_in", "buried_in"]


def test_one_attribute_matches_a_range_and_a_date_in_parts():
    months = "January February March April May June July August".split()
    parts = (
        "<fieldset><legend>Date sold</legend>"
        + menu("", "day", *map(str, range(1, 32)))
        + menu("", "month", *months, "September", "October", "November", "December")
        + menu("", "year", "2019", "2020", "2021")
        + "</fieldset>"
    )
    one = source("one", menu("Price", "p", "Under $10", "$10 - $20", "Over $20"), parts)
    two = source(
        "two", pair("Price", "price"), '<label>Date sold <input type="date" name="d"></label>'
    )
    subject = unify("sales", [one, two], {})
    assert controls(subject, "price") == {"one": ["p"], "two": ["price_min", "price_max"]}
    assert controls(subject, "date_sold") == {"one": ["day", "month", "year"], "two": ["d"]}


def test_a_name_known_at_one_source_labels_the_nameless_column_of_another():
    books = make_items(120)
    subjects = sorted({book.subject for book in books})
    named = source(
        "named", box("Search", "q"), rows=book_rows("named", books[:80], subject="text_3")
    )
    bare_rows = book_rows("bare", books[40:], author="text_1", subject="text_2", price="number_1")
    bare = source("bare", menu("Shelf", "s", *subjects), box("Author", "a"), rows=bare_rows)
    subject = unify("books", [named, bare], {})
    columns = {column.name: column.members for column in subject.columns()}
    assert columns["author"] == {"named": "author", "bare": "text_1"}
    assert columns["price"] == {"named": "price", "bare": "number_1"}
    assert columns["shelf"] == {"named": "text_3", "bare": "text_2"}
    assert controls(subject, "author") == {"named": [], "bare": ["a"]}


def test_a_search_box_is_for_keywords_unless_a_column_has_its_name():
    labels = {"any": "Find a book", "own": "Find an author"}
    sources = [
        source(n, box(text, "x"), rows=book_rows(n, make_items(20))) for n, text in labels.items()
    ]
    subject = unify("books", sources, {})
    assert controls(subject, "keywords") == {"any": ["x"]}
    assert controls(subject, "author") == {"any": [], "own": ["x"]}


def test_a_match_can_be_made_and_unmade():
    said = {"wine0": {"vintage": "winery"}, "wine1": {"variety": "style"}}
    subject = unify("wines", [wines(0), wines(1)], said)
    assert controls(subject, "winery") == {"wine0": ["w", "v"], "wine1": ["w"]}
    assert controls(subject, "style") == {"wine1": ["g"]}
    assert controls(subject, "grape") == {"wine0": ["g"]}


def test_the_command_reads_saved_pages_and_says_which_it_left_out(tmp_path):
    (tmp_path / "a.html").write_text(form(box("Winery", "w"), box("Vintage", "v")))
    (tmp_path / "b.html").write_text(form(box("Winery name", "n")), encoding="utf-16")
    (tmp_path / "c.html").write_text("<p>No form here</p>")
    done = deepweb("integrate", "a.html", "b.html", "c.html", "--domain", "wines", "--json")
    (subject,) = json_lines(done.stdout)
    assert (subject["domain"], len(subject["sources"])) == ("wines", 2)
    assert [member["controls"] for member in subject["attributes"][0]["members"]] == [["w"], ["n"]]
    assert "c.html has no search form" in done.stderr
