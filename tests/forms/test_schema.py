"""Labels, grouping, types and roles."""

import pytest

from deepweb_spiders.forms.summary import interface_summary
from tests.support.forms import interface_in


def search(inside):
    return interface_in(f"<form action=/search>{inside}<button>Search</button></form>")


def labels(inside):
    return {name: a.label for a in search(inside).attributes for name in a.controls}


def menu(name, options):
    return f"<select name={name}>{''.join(f'<option>{o}</option>' for o in options)}</select>"


MONTHS = ["January", "February", "March"]


@pytest.mark.parametrize(
    "inside",
    [
        "<label for=i>Author:</label><p>Surname first</p><input id=i name=x placeholder=Smith>",
        "<input id=i name=x><label for=i>Author *</label>",
        "<label>Author <small>optional</small><input name=x> e.g. Smith</label>",
        "<input name=x aria-label=Author>",
        "<b id=t>Author</b><p>Other words</p><input name=x aria-labelledby=t>",
        "<h2>Find a book</h2><input name=x placeholder=Author>",
        "<input name=x title=Author>",
        "<input name=x value=Author onfocus=this.value=''>",
        "<select name=x><option value=''>-- Author --<option>Eco</select>",
        "<table><tr><td>Title<td><input name=t><tr><td><b>Author</b>:<td><input name=x></table>",
        "<table><tr><th>Title<th>Author<tr><td><input name=t><td><input name=x></table>",
        "<table><tr><td>Title<br><input name=t><td>Author<br><input name=x></table>",
        "Title <input name=t><br>Author <input name=x>",
        "<div>Author</div><div><a href=/h>Help</a></div><div><input name=x></div>",
        "<input type=checkbox name=c> In stock<br>Author <input name=x>",
        "<fieldset><legend>Author</legend><input name=x></fieldset>",
        "<fieldset><legend>Author</legend><select name=x><option value=0>All</select></fieldset>",
        "<input type=checkbox name=c>New <input type=checkbox name=x>Author",
        "Author: <input type=checkbox name=x> Yes",
        "Author: <input type=radio name=x value=1>Eco <input type=radio name=x value=2>Poe",
        "<script>var a</script>Author<input type=hidden name=h><input name=x>",
    ],
)
def test_labels(inside):
    assert labels(inside)["x"] == "Author"


def test_a_group_has_its_caption_its_values_and_its_default():
    (format_,) = search("""<fieldset><legend>Format</legend>
        <label><input type=checkbox name=f value=h>Hardback</label>
        <input type=checkbox name=f value=p checked> Paperback</fieldset>""").attributes
    assert (format_.label, format_.type, format_.default) == ("Format", "multi_choice", "p")
    assert [(o.value, o.label) for o in format_.values] == [("h", "Hardback"), ("p", "Paperback")]


def test_radio_buttons_whose_captions_come_first():
    inside = (
        "<p>Colour:</p>Red <input type=radio name=c value=r> Blue <input type=radio name=c value=b>"
    )
    (colour,) = search(inside).attributes
    assert (colour.label, [o.label for o in colour.values]) == ("Colour", ["Red", "Blue"])


@pytest.mark.parametrize(
    ("inside", "label", "kind", "unit"),
    [
        ("Price: $<input name=a> to $<input name=b>", "Price", "number_range", "$"),
        ("Year from <input name=a> to <input name=b>", "Year", "number_range", ""),
        ("Year <input name=a> - <input name=b>", "Year", "number_range", ""),
        ("Min price <input name=a><p>Max price <input name=b>", "price", "number_range", ""),
        ("Area <input name=area_min> <input name=area_max> m²", "Area", "number_range", "m²"),
        ("Preis von <input name=a> bis <input name=b> €", "Preis", "number_range", "€"),
        ("价格 <input name=a> 至 <input name=b> 元", "价格", "number_range", "元"),
        ("Added <input type=date name=a> <input type=date name=b>", "Added", "date_range", ""),
        (
            f"Year {menu('a', [2001, 2002])} to {menu('b', [2001, 2002])}",
            "Year",
            "number_range",
            "",
        ),
    ],
)
def test_ranges(inside, label, kind, unit):
    (found,) = search(inside).attributes
    assert (found.label, found.type, found.parts, found.unit) == (label, kind, ("min", "max"), unit)


@pytest.mark.parametrize(
    "inside",
    [
        "From <input name=from> To <input name=to>",
        "Min price <input name=a> Max mileage <input name=b>",
        f"Adults {menu('a', [1, 2, 3])} Children {menu('b', [1, 2, 3])}",
        "Name <input name=first> <input name=last>",
    ],
)
def test_neighbours_that_are_no_range(inside):
    assert len(search(inside).attributes) == 2


def test_dates_in_parts():
    def day(end):
        return (
            menu(f"m{end}", MONTHS) + menu(f"d{end}", range(1, 32)) + menu(f"y{end}", [2020, 2021])
        )

    (single,) = search(f"Published {day(1)}").attributes
    assert (single.label, single.type, single.parts) == (
        "Published",
        "date",
        ("month", "day", "year"),
    )
    (both,) = search(f"Published from {day(1)} to {day(2)}").attributes
    assert (both.label, both.type) == ("Published", "date_range")
    assert dict(zip(both.controls, both.parts, strict=True))["y2"] == "max year"


def test_a_range_with_a_caption_at_each_end_is_shown_with_both():
    rows = interface_summary(search("Min price <input name=a><p>Max price <input name=b>"))
    assert [(r["label"], r["controls"], r["parts"], r["range"]) for r in rows["attributes"]] == [
        ("Min price", ["a"], ["min"], "price"),
        ("Max price", ["b"], ["max"], "price"),
    ]


@pytest.mark.parametrize(
    "inside",
    [
        "Title <input name=t><input type=radio name=o value=1>Any word"
        "<input type=radio name=o value=2>All words",
        "Title <select name=o><option value=1>contains<option value=2>starts with</select>"
        "<input name=t>",
    ],
)
def test_an_operator_joins_its_box(inside):
    interface = search(inside)
    (title,) = interface.attributes
    assert (title.label, title.controls, title.parts) == (
        "Title",
        ("t", "o"),
        ("value", "operator"),
    )
    assert [option.value for option in title.operators] == ["1", "2"]
    assert interface.roles["o"] == "operator"
    assert tuple(o for c in interface.form.controls for o in c.options) == title.operators


def test_roles():
    interface = search(f"""<input type=hidden name=authenticity_token value=x>
        <input type=hidden name=section value=books>
        <input type=hidden name=s value=9f86d081884c7d659a2f>
        <p>Author <input name=a><p>Words <input name=q><p>Year <input name=y>
        <p>Genre {menu("g", ["Arts and crafts", "Food and drink"])}
        <p>Shoe size {menu("z", [36, 40, 42])}
        <p>{menu("o", ["Relevance", "Newest", "Title"])}<p>Show {menu("n", [10, 25, 100])}
        <p>Model <select name=m disabled></select><input type=submit name=go value=Go>""")
    assert interface.roles == {
        "authenticity_token": "token",
        "section": "fixed",
        "s": "token",
        "a": "filter",
        "q": "keyword",
        "y": "filter",
        "g": "filter",
        "z": "filter",
        "o": "sort",
        "n": "page_size",
        "m": "fixed",
        "go": "button",
    }


def test_a_prompt_is_no_default():
    boxes = "<input name=q value='Search...'><p>Town <input name=t value=Leeds>"
    assert [attribute.default for attribute in search(boxes).attributes] == ["", "Leeds"]
