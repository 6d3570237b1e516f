"""One page, with nothing else known about its source."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.mine import mine_records
from tests.support.result_pages import LAYOUTS, SITE, books, cards, each, links, page, table


def found(records):
    return [(record.url, record.title) for record in records]


def wanted(shown):
    return [(book.url, book.title) for book in shown]


@pytest.mark.parametrize("count", [2, 7, 18])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_main_list_is_found_in_every_layout(layout, count):
    shown = books(count, seed=count)
    assert found(mine_records(page(LAYOUTS[layout](shown)))) == wanted(shown)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_that_is_the_whole_page_is_found(layout):
    shown = books(9)
    assert found(mine_records(Page(SITE, LAYOUTS[layout](shown)))) == wanted(shown)


@pytest.mark.parametrize("layout", ["table", "cards", "plain list", "grid of blocks"])
def test_one_hit_is_preferred_to_the_recommendations_beside_it(layout):
    shown = books(1)
    assert found(mine_records(page(f"<p>1 result</p>{LAYOUTS[layout](shown)}"))) == wanted(shown)


@pytest.mark.parametrize(
    "notice",
    ["No results found for <b>zzz</b>.", "没有找到相关结果", "Keine Treffer", "0 results"],
)
@pytest.mark.parametrize(
    "filler",
    [
        "",
        "<ul><li>Check your spelling.</li><li>Try other words.</li><li>Try fewer words.</li></ul>",
        f'<div class="recommended"><h2>You may also like</h2>{cards(books(4))}</div>',
    ],
    ids=["alone", "advice", "recommendations"],
)
def test_a_page_with_no_hits_has_no_records(notice, filler):
    assert mine_records(page(f"<p>{notice}</p>{filler}", "zzz")) == []


@pytest.mark.parametrize(
    "aside", ["You have no items in your cart.", "Can't find what you are looking for?"]
)
def test_an_empty_basket_or_an_offer_of_help_does_not_hide_a_hit(aside):
    shown = books(1)
    assert found(mine_records(page(f"<p>{aside}</p>{cards(shown)}"))) == wanted(shown)


def test_a_record_may_say_that_nothing_was_found():
    shown = books(8)
    shown[2] = shown[2]._replace(summary="The inquiry found no records of the voyage.")
    assert found(mine_records(page(cards(shown)))) == wanted(shown)


def test_rows_with_repeated_and_missing_prices_stay_aligned():
    prices = [f"${5 + number % 5}.00" for number in range(18)]
    prices[2] = ""
    shown = [book._replace(price=price) for book, price in zip(books(18), prices, strict=True)]
    for layout in (table, lambda some: cards(some).replace('<span class="price"></span>', "")):
        records = mine_records(page(layout(shown)))
        assert [r.fields.get("price", "") for r in records] == prices
        assert [r.fields["author"] for r in records] == [book.author for book in shown]


@pytest.mark.parametrize("mark", ["b", "em", "mark", 'span class="hl"', 'font color="red"'])
def test_highlighting_within_a_word_leaves_it_whole(mark):
    shown = [
        b._replace(title=f"{b.title} Moonlight", summary=f"Honeymoons. {b.summary}")
        for b in books(6)
    ]
    html = cards(shown)
    for word in ("Moon", "moon"):
        html = html.replace(word, f"<{mark}>{word}</{mark.split()[0]}>")
    records = mine_records(page(html, "moon"))
    assert [(r.fields["title"], r.fields["summary"]) for r in records] == [
        (book.title, book.summary) for book in shown
    ]


def test_a_list_within_a_record_is_one_field():
    shown, tags = books(6), ["Signed", "Boxed", "Rare", "Used"]
    html = "".join(
        f'<article><h3>{b.link}</h3><p>{b.summary}</p><div class="tags">'
        f"{links('tag', *tags[: 1 + n % 4])}</div></article>"
        for n, b in enumerate(shown)
    )
    assert [r.fields["tags"] for r in mine_records(page(html))] == [
        tags[: 1 + n % 4] for n in range(6)
    ]


def test_a_title_with_an_element_for_each_word_is_one_text():
    shown = [book._replace(title=f"The {book.title}") for book in books(6)]
    split = [
        b._replace(title=" ".join(f"<span>{w}</span>" for w in b.title.split())) for b in shown
    ]
    assert found(mine_records(page(cards(split)))) == wanted(shown)


def test_hidden_text_is_left_out():
    html = cards(books(5)).replace(
        "</h3>", '</h3><p style="display: none">x1</p><script>x2</script>'
    )
    assert [r.text for r in mine_records(page(html))] == [
        f"{b.title} {b.author} {b.summary} {b.price}" for b in books(5)
    ]


def test_a_title_that_is_bare_text_has_a_name():
    layout = each(
        '<a href="/f/{b.id}.pdf">{b.id}</a> {b.title} against {b.author}<br>', "<p>{}</p>"
    )
    record = mine_records(Page(SITE, layout(books(12))))[0]
    assert record.fields["title"] == record.title
    assert "" not in record.fields


_MARKUPS = {
    "classes": '<div class="{name}">{value}</div>',
    "labels": "<p><b>{name}:</b> {value}</p>",
    "definitions": "<dl><dt>{name}</dt><dd>{value}</dd></dl>",
    "microdata": '<span class="x-{name}" itemprop="{name}">{value}</span> ',
}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 900), st.integers(6, 30), st.sampled_from(list(_MARKUPS)))
def test_whichever_fields_are_missing_every_value_is_in_its_own_column(seed, count, markup):
    random, shown = Random(seed), books(count, seed)
    names = random.sample(["author", "year", "price", "summary"], 4)
    rows = [{n: str(getattr(b, n)) for n in names if random.random() < 0.8} for b in shown]
    html = "".join(
        f'<li class="hit"><h3>{book.link}</h3>'
        + "".join(_MARKUPS[markup].format(name=name, value=value) for name, value in row.items())
        + "</li>"
        for book, row in zip(shown, rows, strict=True)
    )
    records = mine_records(page(f"<ol>{html}</ol>"))
    assert [record.fields for record in records] == [
        {"title": book.title} | row for book, row in zip(shown, rows, strict=True)
    ]


def test_fields_with_the_same_markup_are_aligned_by_their_look():
    shown = books(12)
    rows = [[b.author, str(b.year), b.price] for b in shown]
    del rows[3][0], rows[5][1], rows[8][2]
    html = "".join(
        f"<li><h3>{book.link}</h3>{''.join(f'<p>{text}</p>' for text in row)}</li>"
        for book, row in zip(shown, rows, strict=True)
    )
    records = mine_records(page(f"<ol>{html}</ol>"))
    assert [n for n, r in enumerate(records) if r.fields.get("year") != str(shown[n].year)] == [5]
    assert [n for n, r in enumerate(records) if r.fields.get("price") != shown[n].price] == [8]


@pytest.mark.parametrize("depth", [300, 1500])
def test_deep_nesting_within_a_record_loses_no_text(depth):
    html = cards(books(6)).replace("</h3>", f"</h3>{'<div>' * depth}deep{'</div>' * depth}")
    records = mine_records(page(html))
    assert found(records) == wanted(books(6))
    assert all("deep" in record.text for record in records)
