"""A request in the terms of one form."""

from itertools import combinations, pairwise
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweb_spiders.errors import InputError
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.schema.model import Field, Member
from deepweb_spiders.integrate.schema.unify import unify
from deepweb_spiders.integrate.search.bands import Band, cover, read_band
from deepweb_spiders.integrate.search.translation import Translator
from deepweb_spiders.integrate.search.wishes import joined, meets, read_wish
from deepweb_spiders.store.criteria import Criterion
from tests.support.subjects import box, menu, pair, source

BANDS = menu("Price", "p", "Under $10", "$10 - $20", "$20 - $40", "Over $40")
amounts = st.integers(0, 240).map(lambda halves: halves / 2)


def sent(questions, *conditions):
    """What each submission fills in."""
    shop = source("shop", *questions)
    subject = unify("things", [shop], {})
    criteria = map(Criterion.parse, conditions)
    wishes = joined([read_wish(subject.field_named(c.name), c.sign, c.operand) for c in criteria])
    keywords = subject.field_named("keywords")
    translator = Translator("shop", shop.interface, Controls(shop.interface), keywords)
    return [
        {**one.bound, **one.typed}
        | {name: v for axis, *ends in one.spans for name, v in axis.between(*ends).items() if v}
        for one in translator.translate(wishes)
    ]


@pytest.mark.parametrize(
    ("label", "band"),
    [
        ("Under $10", Band(-inf, 10, True)),
        ("$10 and under", Band(-inf, 10)),
        ("Up to 1,500", Band(-inf, 1500)),
        ("$1,000 - $2,499.99 (17)", Band(1000, 2499.99)),
        ("10k to 20k", Band(10_000, 20_000)),
        ("10-20万", Band(100_000, 200_000)),
        ("10.000 € bis 20.000 €", Band(10_000, 20_000)),
        ("50+", Band(50, inf)),
        ("4 stars & up", Band(4, inf)),
        ("10元以下", Band(-inf, 10)),
        ("3万以上", Band(30_000, inf)),
        ("1990s", Band(1990, 1999)),
        ("Before 1950", Band(-inf, 1950, True)),
        ("Bargains", None),
    ],
)
def test_an_option_is_read_as_a_range(label, band):
    assert read_band(label) == band


@settings(max_examples=150)
@given(st.sets(st.integers(2, 100), min_size=2, max_size=7), amounts, amounts, st.booleans())
def test_the_bands_sent_hold_every_amount_of_the_range_whoever_owns_an_edge(edges, a, b, upward):
    ends, (low, high) = sorted(edges), sorted((a, b))
    labels = [f"Up to ${ends[0]}", *(f"${x} - ${y}" for x, y in pairwise(ends)), f"${ends[-1]}+"]
    asked = {int(one["p"]) for one in sent([menu("Price", "p", *labels)], f"price={low}..{high}")}

    def option(amount, is_upward):
        return 1 + sum(amount >= end if is_upward else amount > end for end in ends)

    wanted = [n / 4 for n in range(int(low * 4), int(high * 4) + 1)]
    assert {option(amount, upward) for amount in wanted} <= asked
    assert asked == {option(amount, way) for amount in wanted for way in (True, False)}


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.integers(1, 12), st.integers(1, 8)), min_size=1, max_size=7), st.data()
)
def test_no_fewer_overlapping_bands_cover_the_range(starts_and_widths, data):
    bands = [Band(10 * start, 10 * (start + width)) for start, width in starts_and_widths]
    low = data.draw(st.integers(1, 15)) * 10 + 3
    high = low + data.draw(st.integers(0, 8)) * 10 + 2

    def covers(some):
        return all(any(b.low <= x <= b.high for b in some) for x in range(low, high + 1))

    sizes = (n for n in range(1, 8) if any(map(covers, combinations(bands, n))))
    places = cover(bands, low, high, lambda _: True)
    assert (places and len(places)) == next(sizes, None)
    assert places is None or covers([bands[at] for at in places])


def test_a_band_that_only_touches_is_left_out_when_the_source_has_nothing_on_the_edge():
    bands = [Band(-inf, 10, True), Band(10, 20), Band(20, 40), Band(40, inf)]
    assert cover(bands, 10, 20, lambda _: False) == [1]
    assert cover(bands, 10, 20, lambda _: True) == [1, 2]


def stops(name, label):
    options = "".join(f"<option value={n}>${n}</option>" for n in (10, 20, 50))
    return f'<label>{label} <select name={name}><option value="">Any{options}</select></label>'


@pytest.mark.parametrize(
    ("questions", "conditions", "expected"),
    [
        ([BANDS], ["price=12..35"], [{"p": "2"}, {"p": "3"}]),
        ([BANDS], ["price<10"], [{"p": "1"}]),
        ([BANDS], ["price>12", "price<=15"], [{"p": "2"}]),
        (
            [menu("Price", "p", "$0 - $9.99", "$10 - $19.99")],
            ["price=..15"],
            [{"p": "1"}, {"p": "2"}],
        ),
        ([menu("Price", "p", "$0 - $10", "$10 - $20")], ["price=15..30"], []),
        (
            [menu("Highest price (max)", "p", "$10", "$20", "$50")],
            ["highest_price_max=5..15"],
            [{"p": "2"}],
        ),
        ([menu("Price", "p", "$10", "$20", "$50")], ["price=5..25"], []),
        ([menu("Year", "y", "2001", "2002", "2003")], ["year=2002.."], [{"y": "2"}, {"y": "3"}]),
        ([pair("Price", "p")], ["price=9.5..30.2"], [{"p_min": "9", "p_max": "31"}]),
        ([pair("Price", "p")], ["price=$1,000.."], [{"p_min": "1000"}]),
        ([stops("lo", "Min price"), stops("hi", "Max price")], ["price=15..60"], [{"lo": "10"}]),
        ([box("Max price", "top")], ["max_price=5..20"], [{"top": "20"}]),
        (
            [pair("Date", "d", "date")],
            ["date=2019..2020-02"],
            [{"d_min": "2019-01-01", "d_max": "2020-02-29"}],
        ),
        (
            [menu("Genre", "g", "Fiction", "Science Fiction", "Art"), BANDS],
            ["genre=fiction|ART", "price=50.."],
            [{"g": "1", "p": "4"}, {"g": "3", "p": "4"}],
        ),
        (
            [box("Keywords", "q"), box("Author", "a")],
            ["author=poe", "keywords=raven"],
            [{"a": "poe", "q": "raven"}],
        ),
        ([box("Keywords", "q"), box("Author", "a")], ["author!=poe"], []),
    ],
)
def test_a_request_is_put_in_the_forms_own_terms(questions, conditions, expected):
    assert sent(questions, *conditions) == expected


def field(name, kind):
    return Field(name, name, kind, [], [Member("shop", "", column=name)])


def test_records_are_held_to_the_exact_request():
    row = Row("shop", "1", {"title": "Café 河流的故事", "sold": "2020"}, {"sold": 2020})

    def verdict(name, kind, sign, operand):
        return meets(row, [read_wish(field(name, kind), sign, operand)])

    assert verdict("title", "text", "=", "河流 CAFE")
    assert verdict("title", "text", "~", "caf")
    assert verdict("title", "text", "=", "caf") is verdict("title", "text", "=", "流河") is False
    assert verdict("sold", "date", "<=", "2020")
    assert verdict("sold", "number", "<", "2020") is False
    assert verdict("price", "number", "=", "1..2") is None
    unseen = read_wish(field("price", "number"), "=", "1..2")
    assert meets(row, [unseen], vouched=[unseen])


@pytest.mark.parametrize(
    ("kind", "sign", "operand", "message"),
    [
        ("number", "=", "cheap", "needs a number"),
        ("number", "=", "10-30", "needs a number.*10..30"),
        ("number", "=", "..", "needs a value"),
        ("number", "=", "30..10", "is empty"),
        ("date", "=", "2020-13", "needs a date"),
        ("text", "=", "1..2", "holds text"),
        ("text", "<", "m", "holds text"),
    ],
)
def test_a_condition_that_cannot_be_met_is_refused(kind, sign, operand, message):
    with pytest.raises(InputError, match=message):
        joined([read_wish(field("it", kind), sign, operand)])


@settings(max_examples=400)
@given(
    st.sampled_from(["number", "date", "text", "choice"]),
    st.sampled_from(["=", "<", ">", ">=", "!=", "~"]),
    st.lists(st.sampled_from([*"019-.|$e 万²٣", "..", "2020", "9" * 30, "e999"]), max_size=6),
)
def test_any_condition_is_translated_or_refused_in_one_line(kind, sign, pieces):
    shop = source("shop", pair("Price", "p"), pair("Date", "d", "date"), BANDS, box("Search", "q"))
    translator = Translator("shop", shop.interface, Controls(shop.interface), field("q", "text"))
    for controls in (["p_min", "p_max"], ["d_min", "d_max"], ["p"]):
        asked = Field("it", "it", kind, [], [Member("shop", "", controls=controls)])
        try:
            wishes = joined([read_wish(asked, sign, "".join(pieces))])
        except InputError as error:
            assert "\n" not in str(error)
        else:
            spans = [span for one in translator.translate(wishes) for span in one.spans]
            assert all(axis.between(*ends) for axis, *ends in spans)
