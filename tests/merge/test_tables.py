from pathlib import Path

import pytest

from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.files.tables import read_table, read_tables

CLEAN = 'id,title,year\n7,"Sea, Sky",1999\n8,Café,2004\n'
SAVED = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": "id\ttitle\tyear\n7\tSea, Sky\t1999\n8\tCafé\t2004\n".encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "semicolons": "id;title;year\n7;Sea, Sky;1999\n8;Café;2004".encode(),
    "declared separator": "sep=|\nid|title|year\n7|Sea, Sky|1999\n8|Café|2004\n".encode(),
    "title rows": f"My books,,\n,,\n{CLEAN}\n,,\n".encode(),
    "comments": f"# exported today\n{CLEAN}# the end\n".encode(),
    "padding": 'id, title, year,,\n7, "Sea, Sky", 1999 ,,\n8, Café , 2004,,\n'.encode(),
    "repeated header": CLEAN.replace("8,", "id,title,year\n8,").encode(),
}


def read(content, *id_columns):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(Path("t.csv"), id_columns)


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    fields = [{"title": "Sea, Sky", "year": "1999"}, {"title": "Café", "year": "2004"}]
    assert [(row.id, row.fields) for row in read(SAVED[way], "id")] == [
        *zip("78", fields, strict=True)
    ]
    assert read(SAVED[way]) == read(CLEAN)


def test_rows_are_numbered_without_an_id_column():
    assert [row.id for row in read(CLEAN)] == ["1", "2"]


def test_columns_with_one_name_or_none_are_all_kept():
    (row,) = read("name,name,,x\na,b,c,d\n")
    assert row.fields == {"name": "a", "name (2)": "b", "column 3": "c", "x": "d"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("key,title\n1,a\n", "has no column id; its columns are 'key, title'"),
        ("id,title\n1,a\n1,b\n", "line 3 repeats the id '1'"),
        ("id,title\n1,a\n,b\n", "line 3 has no id"),
        ("id,title\n1,a\n2,b,c\n3,d\n", "line 3: 3 cells under 2 column names"),
        ('id,title\n1,"a\n2,b\n3,c\n', "line 2: a quote is opened"),
        ('id,title\n1,"a\n2,b', "line 2: a quote is opened"),
        ('id,title\n1,"a\n2,b\n3,"c"\n', "line 2: a quote is opened"),
        ("id,title\n1,Café\n".encode("cp1252"), "line 2: not utf-8"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content, "id")


def test_quoted_line_breaks_and_inch_marks_are_text():
    rows = read('id,title\n1,"one, two\nthree, four\n"\n2,a 12" record\n3,"Jaws" on tape\n', "id")
    assert [row.text("title") for row in rows[:2]] == ["one, two\nthree, four", 'a 12" record']
    assert "Jaws" in rows[2].text("title")


def test_too_many_columns_are_refused():
    with pytest.raises(LimitError, match="1,001 columns"):
        read(",".join(f"c{number}" for number in range(1001)))


def test_one_file_named_twice_is_refused():
    read(CLEAN)
    with pytest.raises(InputError, match="named twice"):
        read_tables([Path("t.csv"), Path("t.csv").resolve()])
