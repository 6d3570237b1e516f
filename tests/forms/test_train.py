import gzip
import json
from pathlib import Path

import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.form_model import load_form_model
from deepweb_spiders.files.labelled_forms import read_examples
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.training import cross_validate, train
from deepweb_spiders.page.page import Page
from tests.support.commands import deepweb, json_lines
from tests.support.forms import URL

ODD = "<form action=/zork>Blorp <input name=blorp><button>Frobnicate</button></form>"
LOGIN = (
    "<form method=post><input name=user><input type=password name=pw><button>Log in</button></form>"
)


def write_labels(*kinds, sites=1):
    Path("page.html.gz").write_bytes(gzip.compress((ODD + LOGIN).encode()))
    forms = [{"index": index, "kind": kind} for index, kind in enumerate(kinds)]
    rows = [
        {"page": "page.html.gz", "url": f"site{n}.example", "forms": forms} for n in range(sites)
    ]
    Path("labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return Path("labels.jsonl")


def verdicts(model=None):
    return [(i.kind, i.submittable) for i in detect_interfaces(Page(URL, ODD + LOGIN), model)]


def test_one_labelled_form_is_learned_on_top_of_the_packaged_model(tmp_path):
    assert verdicts()[0] != ("search", True)
    done = deepweb("train", write_labels("search"), "-o", "mine.json", "--credit", "Us.", "--json")
    model = load_form_model(tmp_path / "mine.json")
    assert json_lines(done.stdout) == [{"forms": 1, "domains": 1}]
    assert verdicts(model) == [("search", True), ("login", False)]
    assert model.credit.endswith("Lopuhin. Us.")


def test_no_model_makes_a_password_form_safe():
    model = train(list(read_examples(write_labels("search", "search", sites=3))))
    assert verdicts(model)[1] == ("search", False)


def test_cross_validation_by_domain():
    examples = list(read_examples(write_labels("Search", "login", sites=4)))
    figures = {"search_f1": 1, "accuracy": 1, "unsafe": 0, "submittable": 1}
    assert cross_validate(examples, 4) == figures
    with pytest.raises(InputError, match="5 folds from pages of 4 domains"):
        cross_validate(examples, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "line 2: Invalid JSON"),
        ('{"page": "page.html.gz"}', "line 2: forms: Field required"),
        ('{"page": "gone.html", "forms": []}', "line 2: cannot read gone.html"),
        ('{"page": "page.html.gz", "forms": [{"index": 2, "kind": "search"}]}', "has no form 2"),
        ('{"page": "page.html.gz", "forms": [{"index": 0, "kind": "find"}]}', "should be 'search'"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    path = write_labels("search")
    path.write_text(f"{path.read_text()}\n{line}")
    with pytest.raises(InputError, match=cause):
        list(read_examples(path))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1]", "not a form model"),
        ('{"format": 1, "weights": {"bias": [1]}}', "not a form model"),
        ('{"format": 0, "weights": {"bias": [0, 0, 0, 0, 0, 0, 0, 0]}}', "another release"),
    ],
)
def test_a_bad_model_is_refused(tmp_path, text, cause):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_form_model(tmp_path / "model.json")
