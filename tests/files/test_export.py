import csv
import json
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl
import pytest
from pyarrow import parquet

from deepweb_spiders.errors import InputError
from deepweb_spiders.files import export_xlsx
from deepweb_spiders.files.export import FORMATS, check_output, export
from deepweb_spiders.store.open import open_store

SEEN = datetime(2024, 5, 1, 8, 30, 0, 125_000, tzinfo=UTC)
BOOKS = [
    {
        "_id": "a",
        "url": "https://shop.example/a",
        "title": "own title",
        "first_seen": SEEN,
        "fields": {"title": '海, "x"\ny', "price": "-$1.50", "day": "2020-04-03", "code": "00123"},
        "values": {"price": {"amount": -1.5, "currency": "USD"}, "day": "2020-04-03"},
    },
    {
        "_id": "b",
        "url": None,
        "fields": {"title": "B", "price": "2 €", "by": ["Ann", "Bo"], "year": "2012"},
        "values": {"price": {"amount": 2, "currency": "EUR"}, "year": 2012},
    },
]
HEADER = ["title", "price", "price currency", "price text", "day", "code", "by", "year"]
HEADER += ["url", "_title", "first_seen", "_id"]


def written(documents, name):
    assert export(lambda: documents, Path(name), "records") == len(documents)
    return name


def csv_rows(documents):
    with open(written(documents, "out.csv"), encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_has_a_column_for_each_field():
    header, first, second = csv_rows(BOOKS)
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbftitle,")
    assert header == HEADER
    assert first[:6] == ['海, "x"\ny', "-1.5", "USD", "'-$1.50", "2020-04-03", "00123"]
    assert first[-2] == "2024-05-01 08:30:00"
    assert second[6:9] == ["Ann; Bo", "2012", ""]


def test_xlsx_has_real_numbers_and_dates():
    header, first, second = openpyxl.load_workbook(written(BOOKS, "out.xlsx"))["records"].values
    assert list(header) == HEADER
    assert first[1:6] == (-1.5, "USD", "-$1.50", datetime(2020, 4, 3), "00123")
    assert (first[-2], second[7]) == (SEEN.replace(tzinfo=None), 2012)


def test_parquet_has_typed_columns():
    first, second = parquet.read_table(written(BOOKS, "out.parquet")).to_pylist()
    assert list(first) == HEADER
    assert (first["price"], first["day"], first["first_seen"]) == (-1.5, date(2020, 4, 3), SEEN)
    assert (second["by"], second["year"], second["day"]) == (["Ann", "Bo"], 2012, None)


def test_json_holds_whole_documents():
    lines = Path(written(BOOKS, "out.jsonl")).read_text().splitlines()
    assert json.loads(lines[1]) == BOOKS[1]
    assert json.loads(Path(written(BOOKS, "out.JSON")).read_text()) == list(map(json.loads, lines))


def test_a_column_of_mixed_values_loses_none():
    cells = [("1", 1), ("2.5", 2.5), ("n/a", None), (str(2**62 + 1), 2**62 + 1)]
    documents = [{"fields": {"n": text}, "values": {"n": value}} for text, value in cells]
    table = parquet.read_table(written(documents, "out.parquet")).to_pydict()
    assert table == {"n": ["1", "2.5", None, str(2**62 + 1)], "n text": [t for t, _ in cells]}


def test_scraped_text_never_becomes_a_formula():
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "{=1}", "<r>x</r>", "-5"]
    documents = [{"fields": {"=name": text}} for text in texts]
    expected = ["'=name", *(f"'{text}" for text in texts[:7]), *texts[7:]]
    assert [cell for (cell,) in csv_rows(documents)] == expected
    cells = openpyxl.load_workbook(written(documents, "out.xlsx")).active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=name", *texts]]


def test_xlsx_cuts_nothing(monkeypatch):
    monkeypatch.setattr(export_xlsx, "ROWS_PER_SHEET", 2)
    documents = [{"text": "ab" * 20_000, "n": 10**17 + number} for number in range(3)]
    sheets = openpyxl.load_workbook(written(documents, "out.xlsx")).worksheets
    rows = [row for sheet in sheets for row in list(sheet.values)[1:]]
    assert [sheet.title for sheet in sheets] == ["records", "records 2"]
    assert [{"text": "".join(row[:-1]), "n": int(row[-1])} for row in rows] == documents


@pytest.mark.parametrize("extension", FORMATS)
def test_a_failed_export_leaves_the_old_file_and_no_litter(extension, tmp_path):
    path = Path(written([], f"out.{extension}"))
    before = path.read_bytes()

    def failing():
        yield BOOKS[0]
        raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match="No space left"):
        export(failing, path, "records")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [tmp_path / path])


def test_an_output_that_cannot_be_written_is_refused_early():
    Path("folder.csv").mkdir()
    open_store("store.json").close()
    with pytest.raises(InputError, match="it is a deepweb store"):
        check_output(Path("store.json"))
    for name, cause in {
        "x.txt": "format",
        "no/x.csv": "no folder",
        "folder.csv": "a folder",
    }.items():
        with pytest.raises(InputError, match=cause):
            check_output(Path(name))
