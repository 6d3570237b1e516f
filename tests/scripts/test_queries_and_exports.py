import sqlite3
from contextlib import closing
from pathlib import Path

import lxml.html
import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.files import static_site
from deepweb_spiders.files.relational import export_ddl, export_relational
from deepweb_spiders.files.static_site import export_site
from deepweb_spiders.store.objects import find_objects, read_object
from tests.support.commands import deepweb, json_lines
from tests.support.script_runs import boded, run_script

BOOKS = """<PAGE name="Start"><FOREACH name="Order" xpath="//li">
  <VAR name="Title" xpath="h2"/><VAR name="title" xpath="h3"/><VAR name="Year" xpath="i"/>
  <VAR name="Price" xpath="b"/><VAR name="Tags" xpath="em" multiple="yes"/>
  <FOREACH name="Cover" xpath="img"><VAR name="Image" xpath="@src"/></FOREACH>
  <FOREACH name="Writers" xpath="p"><VAR name="Name" xpath="."/></FOREACH>
  <FOREACH name="Editors" xpath="q"><VAR name="Name" xpath="."/></FOREACH></FOREACH></PAGE>
  <CLASS name="Order" key="Title"><FIELD name="Title"/><FIELD name="Year" type="integer"/>
  <FIELD name="Price" type="price"/></CLASS><CLASS name="Person"><FIELD name="Name"/></CLASS>"""
SHELF = """<li><h2>A &lt;script&gt;</h2><h3>a</h3><i>1999</i><b>$5</b><em>x</em><em>y</em>
  <img src=a.png><p>Ada</p><p>Bo</p><q>Cy</q>
  <li><h2>B</h2><i>2005</i><b>$12</b><img src=b.png><p>Ada</p><q>Cy</q>
  <li><h2>C</h2><i>soon</i><q>Bo</q>"""


@pytest.fixture
def books(store):
    run_script(store, boded(BOOKS), {"/": SHELF})


def labels(store, *question):
    return sorted(one["label"] for one in find_objects(store, question[0], question[1:]))


def test_the_papers_of_an_author_within_a_category(archive):
    author = archive.authors[0]
    within = {p for s in archive.subjects if s.category == "Databases" for p in s.papers}
    expected = sorted(paper.title for paper in author.papers if paper in within)
    asked = deepweb(
        "objects", "Paper", f"Author.Email={author.email}", "MainCat=Databases", "--json"
    )
    assert [line["label"] for line in json_lines(asked.stdout)] == expected
    assert 0 < len(expected) < len(author.papers)


def test_an_explicit_route_finds_co_authors(store, archive):
    author = archive.authors[0]
    expected = {other.name for paper in author.papers for other in paper.authors}
    assert labels(store, "Author", f"Paper/Author.Email={author.email}") == sorted(expected)


def test_conditions_use_types_and_the_names_of_relations(store, books):
    assert labels(store, "Order", "Year>=2000") == ["B"]
    assert labels(store, "Order", "Price<$10", "Tags=y") == ["A <script>"]
    assert labels(store, "Order", "Person=Bo") == ["A <script>", "C"]
    assert labels(store, "Order", "Editors.Name~b") == ["C"]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (("Ordr",), "did you mean 'Order'"),
        (("Order", "Yaer=1"), "did you mean 'Year'"),
        (("Order", "Person.Age=1"), "no field 'Age'"),
        (("Order", "Year>soon"), "not of type integer"),
        (("Order", "Ada"), "no condition"),
    ],
)
def test_a_bad_question_names_its_fault(store, books, question, cause):
    with pytest.raises(InputError, match=cause):
        labels(store, *question)


def test_an_object_with_its_relations(store, books):
    [bo] = find_objects(store, "Person", ["Name=Bo"])
    related = read_object(store, bo["_id"]).related
    assert {(r.name, r.contained, r.objects[0]["label"]) for r in related} == {
        ("Writers", False, "A <script>"),
        ("Editors", False, "C"),
    }
    assert "Editors" in deepweb("objects", bo["_id"]).stdout
    counts = {
        line["class"]: line["objects"] for line in json_lines(deepweb("objects", "--json").stdout)
    }
    assert counts == {"Order": 3, "Person": 3, "Cover": 2}


def test_the_archive_as_tables(store, archive):
    assert export_relational(store, Path("out.sqlite")) == 3 + 7 + 90 + 30
    with closing(sqlite3.connect("out.sqlite")) as database:
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        written = database.execute(
            "SELECT Title, Email FROM Paper p JOIN Paper_Author ON Paper_id = p._id "
            "JOIN Author a ON Author_id = a._id"
        ).fetchall()
        placed = database.execute(
            "SELECT s.Name, m.Name FROM SubCat s JOIN MainCat m ON s.MainCat_id = m._id"
        ).fetchall()
    assert {name for (name,) in tables} == {
        "MainCat", "SubCat", "Paper", "Author", "SubCat_Paper", "Paper_Author", "_sources"
    }  # fmt: skip
    assert sorted(written) == sorted((p.title, a.email) for p in archive.papers for a in p.authors)
    assert sorted(placed) == sorted(
        (subject.name, subject.category) for subject in archive.subjects
    )


def test_each_kind_of_relation_and_value_has_its_place(store, books):
    export_relational(store, Path("out.sqlite"))
    export_ddl(store, Path("out.sql"))
    ddl = Path("out.sql").read_text()
    assert '"Order_id" TEXT UNIQUE REFERENCES "Order"' in ddl
    assert '"Editors_id" TEXT REFERENCES "Person"' in ddl
    assert 'CREATE TABLE "Order_Writers"' in ddl
    with (
        closing(sqlite3.connect("out.sqlite")) as database,
        closing(sqlite3.connect(":memory:")) as empty,
    ):
        empty.executescript(ddl)
        schema = "SELECT sql FROM sqlite_schema"
        assert empty.execute(schema).fetchall() == database.execute(schema).fetchall()
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        rows = database.execute(
            'SELECT Year, Price, Price_currency, title_2 FROM "Order" ORDER BY Title'
        )
        assert list(rows) == [
            (1999, 5, "USD", "a"),
            (2005, 12, "USD", None),
            ("soon", None, None, None),
        ]
        assert database.execute("SELECT Tags FROM Order_Tags").fetchall() == [("x",), ("y",)]


def test_an_export_replaces_an_export_but_no_other_database(store, books):
    export_relational(store, Path("out.sqlite"))
    assert export_relational(store, Path("out.sqlite")) == 8
    with closing(sqlite3.connect("mine.sqlite")) as database:
        database.execute("CREATE TABLE precious (x)")
    with pytest.raises(InputError, match="no earlier export"):
        export_relational(store, Path("mine.sqlite"))


def reachable_files(folder):
    """Follow every link from the home page; a broken one raises."""
    seen, waiting = set(), [(folder / "index.html").resolve()]
    while waiting:
        page = waiting.pop()
        if page not in seen:
            seen.add(page)
            links = lxml.html.fromstring(page.read_bytes()).xpath("//@href")
            waiting += [(page.parent / link).resolve() for link in links]
    return seen


def test_the_regenerated_site_has_every_object_and_no_broken_link(store, archive, monkeypatch):
    monkeypatch.setattr(static_site, "OBJECTS_PER_LIST", 25)
    export_site(store, Path("site"))
    monkeypatch.setattr(static_site, "OBJECTS_PER_LIST", 40)
    assert export_site(store, Path("site")) == 130
    pages = {page.resolve() for page in Path("site").rglob("*.*") if page.name[0] != "."}
    assert reachable_files(Path("site")) == pages
    assert len(pages) == 130 + 6 + 2


def test_templates_can_be_overridden_and_text_stays_text(store, books):
    Path("mine/static").mkdir(parents=True)
    Path("mine/static/site.css").write_text("body {}")
    Path("mine/Person.object.html").write_text("{{ fields.Name }}: {{ related | length }}")
    export_site(store, Path("site"), Path("mine"))
    assert "Bo: 2" in {page.read_text() for page in Path("site/person").iterdir()}
    assert Path("site/static/site.css").read_text() == "body {}"
    assert "A &lt;script&gt;" in Path("site/order/index.html").read_text()


@pytest.mark.parametrize(
    "template", ["\n{% if %}", "\n{{ a.b.c }}", "\n{{ label.__class__.__mro__ }}"]
)
def test_a_faulty_template_is_named_with_its_line(store, books, template):
    Path("mine").mkdir()
    Path("mine/object.html").write_text(template)
    with pytest.raises(InputError, match=r"object\.html, line 2: "):
        export_site(store, Path("site"), Path("mine"))


def test_a_folder_of_other_files_is_left_alone(store, books):
    with pytest.raises(InputError, match="holds other files"):
        export_site(store, Path())
