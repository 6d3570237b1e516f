import pytest

from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.scripts import load_script, script_from_text
from deepweb_spiders.scripts.definitions import model_text
from tests.support.commands import deepweb
from tests.support.script_runs import boded, fields_of, links_of, run_script

PAPER = """<TABLE><TR><TD>Title: </TD><TD><B>On Models</B></TD></TR>
<TR><TD>Abstract: </TD><TD><I>Short.</I></TD></TR>
<TR><TD>Authors: </TD><TD><A href="wu.html">Wu</A> <A href="su.html">Su</A></TD></TR>
<TR><TD>Publisher: </TD><TD>SEKE</TD></TR></TABLE>"""
FROM_ZERO = """<PAGE name="Paper">
  <VAR name="Title" xpath="//TR[0]/TD[1]/B[0]" />
  <VAR name="Abstract" xpath="//TR[1]/TD[1]/I[0]" />
  <VAR name="Publisher" xpath="//TR[position() = 3]/TD[last()]" />
  <FOREACH name="Authors" xpath="//TR[2]/TD[1]/A">
    <VAR name="AuthorName" xpath="." />
    <EVENT name="LinkToAuthor" xpath="." page="Author" type="OnClick" />
  </FOREACH>
</PAGE>
<PAGE name="Author"/>
<CLASS name="Author"><FIELD name="AuthorName" type="string" length="20" /></CLASS>
<CLASS name="Paper" key="Title" >
  <FIELD name="Title" type="string" length="50" /><FIELD name="Abstract" type="string" />
  <FIELD name="Publisher" type=" string" length="100" />
</CLASS>
<MAP script="Test"><PAGE name="Paper" class="Paper">
  <VAR name="Title" field="Title" />
  <FOREACH name="Authors" class="Author" parentrelation="Paper">
    <VAR name="AuthorName" field="AuthorName" />
  </FOREACH>
</PAGE></MAP>"""
CATEGORIES = {
    "/": '<TABLE><TR><TD><A HREF="db.html">Databases</A></TD></TR></TABLE>',
    "/db.html": '<TABLE><TR><TD><A href="de.html">Data Extraction</A></TD></TR></TABLE>',
}
SUBJECTS = """<PAGE Name="Sub"><FOREACH Name="SubCat" xpath="//TD/A">
  <VAR name="SubCatName" xpath="./text()"/><VAR name="Link" xpath="@HREF"/></FOREACH></PAGE>"""


def in_page(body):
    return boded(f'<PAGE name="Start">\n{body}</PAGE>')


@pytest.mark.parametrize(
    ("event", "follows"),
    [
        ('<EVENT name="Down" xpath="." service="Sub" type="OnClick" />', True),
        ('<EVENT name="Down" xpath="." page="Sub" type="Info" />', False),
        (
            '<EVENT name="Down" xpath="." page="Sub" type="Info" />'
            '<BODEDLET name="BODEDB" code="saveDB" archive="db.dll" value="Down" />',
            True,
        ),
    ],
)
def test_the_papers_spelling_runs(store, event, follows):
    main = f"""<PAGE Name="Start"> . . . <FOREACH Name="MainCat" from="" xpath="//TD/A">
      <VAR name="MainCatName" xpath="./text()" />{event}</FOREACH></PAGE>"""
    run_script(store, boded(main + SUBJECTS, attributes='Name="CSArchive"'), CATEGORIES)
    assert fields_of(store, "MainCat") == [{"MainCatName": "Databases"}]
    assert links_of(store) == ([("Databases", "Data Extraction")] if follows else [])


def test_positions_count_from_zero_when_asked(store):
    text = boded(FROM_ZERO, "Paper", 'name="Test" positions-from="0"')
    run_script(store, text, {"/": PAPER, "/wu.html": "", "/su.html": ""})
    paper = {"Title": "On Models", "Abstract": "Short.", "Publisher": "SEKE"}
    assert fields_of(store, "Paper") == [paper]
    assert links_of(store) == [("On Models", "Su"), ("On Models", "Wu")]


def test_literals_keep_their_case_and_from_changes_the_start(store):
    body = """<VAR name="Head" xpath="//H1"/>
      <FOREACH name="Row" xpath="//LI[@CLASS='Big']"><VAR name="Size" xpath="count(B)"/>
      <VAR name="Part" from="Head" xpath="I"/><VAR name="All" xpath="B" multiple="yes"/>
      </FOREACH>"""
    page = "<h1>A <i>b</i></h1><li class=Big><b>1</b><b>2</b><li class=big><b>3</b>"
    run_script(store, in_page(body), {"/": page})
    assert fields_of(store, "Row") == [{"Size": "2", "Part": "b", "All": ["1", "2"]}]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (boded(FROM_ZERO, "Paper"), 3, 'positions-from="0"'),
        (in_page('<EVENT xpath="." page="Strat"/>'), 3, "no PAGE named 'Strat'; did you mean"),
        (in_page('<VAR name="A" xpath="//td["/>'), 3, "bad XPath"),
        (in_page('<VAR name="A" xpath="//td[ends-with(., 1)]"/>'), 3, "no function ends-with()"),
        (in_page('<VAR name="A" xpath="//td[$x]"/>'), 3, "variables"),
        (in_page('<FOREACH name="A" xpath="count(//a)"/>'), 3, "not nodes"),
        (in_page('<VAR name="A" xpth="."/>'), 3, "did you mean 'xpath'"),
        (in_page('<VAR name="A"/>'), 3, "needs the attribute xpath"),
        (in_page('<VAR name="a.b" xpath="."/>'), 3, "is no name"),
        (in_page('<VAR name="A" xpath="."/>\n<VAR name="A" xpath="."/>'), 4, "two parts"),
        (in_page('<VAR name="A" from="B" xpath="."/>'), 3, "names no VAR"),
        (in_page('<EVENT xpath="." page="Start" type="Hover"/>'), 3, "no EVENT type"),
        (in_page('<EVENT xpath="." page="Start"><INPUT name="q"/></EVENT>'), 3, "exactly one"),
        (in_page('<BODEDLET code="saveDB" value="Down"/>'), 3, "names no EVENT"),
        (in_page("<LOOP/>"), 3, "cannot hold LOOP"),
        (in_page('<VAR name="A" xpath=".">'), 3, "broken XML"),
        (in_page('<VAR name="A" xpath="a?b=1&c=2"/>'), 3, "write & as &amp;"),
        ('<!DOCTYPE x [\n<!ENTITY a "b">]>' + in_page(""), 2, "entity declarations"),
        ('<BODED name="A"><PAGE name="B"/></BODED>', 1, "no INIT"),
        ('<BODED name="A"><INIT page="B" url="file:///a"/><PAGE name="B"/></BODED>', 1, "http"),
        ("", 1, "broken XML"),
        (
            boded('<PAGE name="Start"/>\n<CLASS name="A" key="Name"><FIELD name="AName"/></CLASS>'),
            3,
            "the key 'Name' names no field of A",
        ),
        (
            boded(FROM_ZERO.replace("[0]", "").replace('field="Title"', 'field="T"'), "Paper"),
            18,
            "no field 'T'",
        ),
        (
            boded(FROM_ZERO.replace("[0]", "").replace('tion="Paper"', 'tion="X"'), "Paper"),
            19,
            "no class",
        ),
        (boded(FROM_ZERO.replace("[0]", "").replace(" string", "colour"), "Paper"), 15, "no type"),
        (
            boded('<PAGE name="Start"><VAR name="A" xpath="//td[b and concat(1)]"/></PAGE>'),
            2,
            "arguments",
        ),
        (boded('<PAGE name="Start"><VAR name="A" xpath="//td[a | 1]"/></PAGE>'), 2, "invalid type"),
        pytest.param(
            boded(f'<PAGE name="Start"><VAR name="A" xpath="a[{"9" * 5000}]"/></PAGE>'),
            2,
            "longer than",
            id="long",
        ),
        (boded('<PAGE name="Start"/>\n<MAP script="Other"/>'), 3, "no MAP is for"),
    ],
)
def test_a_faulty_script_is_refused_with_its_line(text, line, cause):
    with pytest.raises(InputError) as refusal:
        script_from_text(text, "s.xml")
    assert str(refusal.value).startswith(f"s.xml, line {line}: ")
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("prefix", "encoding"),
    [
        ("", "utf-8-sig"),
        ('<?xml version="1.0" encoding="UTF-8"?>', "utf-16"),
        ('\r\n<?xml version="1.0" encoding="Big5"?>\r\n<!-- <!ENTITY -->', "big5"),
    ],
)
def test_files_as_people_save_them(tmp_path, prefix, encoding):
    path = tmp_path / "script.xml"
    path.write_bytes((prefix + in_page('<var NAME="標題" XPath="//h1"/>')).encode(encoding))
    assert list(load_script(path).classes["Start"].fields) == ["標題"]


def test_the_printed_model_can_be_edited_and_given_back(tmp_path):
    text = ARCHIVE_SCRIPT.read_text()
    bare = tmp_path / "bare.xml"
    bare.write_text(text[: text.index("<CLASS")] + "</BODED>")
    printed = deepweb("model", bare).stdout
    assert list(load_script(bare).classes) == ["MainCat", "SubCat", "Paper", "Author"]
    edited = printed.replace('<CLASS name="Paper">', '<CLASS name="Paper" key="Title">')
    (tmp_path / "model.xml").write_text(edited)
    script = load_script(bare, tmp_path / "model.xml")
    assert script.classes["Paper"].key == ("Title",)
    assert model_text(script) == edited


def test_a_model_file_needs_no_root_and_overrules_the_scripts_own(tmp_path):
    (tmp_path / "model.xml").write_text(
        '<CLASS name="MainCat" key="Name"><FIELD name="Name"/></CLASS>\n'
        '<CLASS name="Paper"><FIELD name="Title"/></CLASS>'
    )
    classes = load_script(ARCHIVE_SCRIPT, tmp_path / "model.xml").classes
    assert (classes["MainCat"].key, classes["Paper"].key) == (("Name",), ())
    assert classes["SubCat"].key == ()


def test_a_pages_map_may_stand_alone_as_in_the_paper(tmp_path):
    (tmp_path / "model.xml").write_text('<PAGE name="Paper" class="Article"/>')
    assert (
        load_script(ARCHIVE_SCRIPT, tmp_path / "model.xml").pages["Paper"].class_name == "Article"
    )
