import pytest

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.apply import apply_kind
from deepweb_spiders.templates.model import PageKind
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.repair import repair_kind
from deepweb_spiders.templates.rows import describe, row_changes

KIND = PageKind(url=".*", collection="items", fields={"maker": "<p>(.+?)</p>"})
MAKERS = ["Acme", "Bolt", "Cog", "Dyn", "Elm", "Fay", "Gum"]


def page(layout, maker):
    return Page(f"https://shop.example/{maker}", layout.format(maker, maker.lower()))


def repaired(before, after):
    rows = [row_changes(describe(page(before, maker), KIND), {}) for maker in MAKERS]
    return repair_kind(KIND, [(page(after, row["maker"]), row) for row in rows])


@pytest.mark.parametrize(
    "after",
    [
        "<p>red {1}</p><p>{0}</p>",
        "<p>Welcome</p><p>{0}</p><p>red {1}</p>",
        "<div class=new><b>By:</b> {0}</div>",
    ],
)
def test_a_value_that_moved_is_found_again(after):
    kind, findings = repaired("<p>{0}</p><p>red {1}</p>", after)
    assert [finding.outcome for finding in findings] == ["repaired"]
    assert apply_kind(kind, Reading(page(after, "Zed"))).values == {"maker": "Zed"}


@pytest.mark.parametrize(
    ("after", "outcomes"),
    [("<p>{0} Ltd</p>", []), ("<p>Closed</p>", ["withheld"]), ("<br>", ["lost"])],
)
def test_an_edit_is_told_from_a_fault(after, outcomes):
    kind, findings = repaired("<p>{0}</p>", after)
    assert (kind, [finding.outcome for finding in findings]) == (KIND, outcomes)
