"""Records and paging from the command line."""

import pytest

from tests.support.commands import deepweb, json_lines
from tests.support.result_pages import books, page, table

SHOWN = books(4)
HTML = page(f'<p>52 results</p>{table(SHOWN)}<a href="?page=2">Next</a>').html


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "hits.html").write_text(HTML, encoding="utf-8")
    return tmp_path / "hits.html"


def test_json_has_the_records_the_next_page_and_the_total(saved):
    done = deepweb("inspect", saved, "--only", "records", "--only", "paging", "--json")
    (report,) = json_lines(done.stdout)
    assert report["total"] == 52
    assert report["next"].endswith("?page=2")
    assert [record["fields"]["author"] for record in report["records"]] == [b.author for b in SHOWN]
    assert report["records"][0]["values"]["year"] == SHOWN[0].year


def test_people_get_a_table(saved):
    shown = deepweb("inspect", saved, "--only", "records").stdout
    assert "Records: 4" in shown
    assert all(book.price in shown for book in SHOWN)


def test_a_page_nested_past_the_limit_is_a_failure_and_the_rest_goes_on(saved, tmp_path):
    (tmp_path / "deep.html").write_text("<div>" * 5000)
    done = deepweb("inspect", tmp_path / "deep.html", saved, "--only", "records", "--json")
    deep, usual = json_lines(done.stdout)
    assert "deeper than" in deep["error"]
    assert len(usual["records"]) == 4
