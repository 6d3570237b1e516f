import json
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweb_spiders.page.values import (
    ColumnType,
    column_type,
    parse_count,
    parse_date,
    parse_duration,
    parse_number,
    parse_price,
    typed_value,
)

NOW = datetime(2024, 3, 2, 1, 30)
seeded = settings(derandomize=True, max_examples=150, deadline=None)


def money(amount, currency):
    return {"amount": amount, "currency": currency}


def read(texts, name=""):
    kind = ColumnType(*json.loads(json.dumps(column_type(texts, name))))
    return kind.name, [typed_value(text, kind, NOW) for text in texts]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("integer", {"3.5万": 35000, "1.2億": 120000000, "1.2M": 1200000, "987": 987}),
        ("integer", {"12K views": 12000, "1 view": 1, "1,234 views": 1234}),
        ("integer", {"1 reply": 1, "2 replies": 2, "n/a": None, "": None}),
        ("integer", {"3.5万次播放": 35000, "１２０次播放": 120}),
        ("integer", {"980": 980, "1.250": 1250, "2.300": 2300}),
        ("integer", {"1\xa0234": 1234, "12,34,567": 1234567, "-5": -5, "6005": 6005}),
        ("integer", {"5 m": 5, "12 m": 12}),
        ("number", {"3.350": 3.35, "3.35": 3.35}),
        ("number", {"1.234": 1234, "3,35": 3.35, "1,250": 1.25}),
        ("number", {"4.5": 4.5, "12.10": 12.1}),
        ("number", {"4.5/5": 4.5, "3/5": 3}),
        ("number", {"12.5%": 12.5, "−3%": -3}),
        ("price", {"1.234,56 €": money(1234.56, "EUR"), "1.200 €": money(1200, "EUR")}),
        ("price", {"-$100": money(-100, "USD"), "$9.99": money(9.99, "USD")}),
        ("price", {"$3.350": money(3.35, "USD"), "$3.35": money(3.35, "USD")}),
        ("price", {"3.5万元": money(35000, "CNY"), "￥12.50": money(12.5, "CNY")}),
        ("price", {"£5": money(5, "GBP"), "Free": money(0, "GBP")}),
        ("price", {"$5 CAD": money(5, "CAD"), "HK$1.2M": money(1200000, "HKD")}),
        ("date", {"2012年": "2012", "2013年6月": "2013-06", "3天前": "2024-02-28"}),
        ("date", {"03/04/2020": "2020-04-03", "25/04/2020": "2020-04-25"}),
        ("date", {"03/04/2020": "2020-03-04", "04/25/20": "2020-04-25"}),
        ("date", {"03.04.2020": "2020-04-03", "1999": "1999", "May 2001": "2001-05"}),
        ("date", {"Fri, 3 Apr 2020 10:00:00 GMT": "2020-04-03", "April 3rd, 2020": "2020-04-03"}),
        ("date", {"2020-04-03T23:10:00+02:00": "2020-04-03", "2020/4/3 9:05": "2020-04-03"}),
        ("date", {"2 hours ago": "2024-03-01", "a year ago": "2023", "3个月前": "2023-12"}),
        ("date", {"昨天 12:30": "2024-03-01", "两周前": "2024-02-17", "2月3日": "2024-02-03"}),
        ("date", {"3. März 2020": "2020-03-03", "5 de enero de 2021": "2021-01-05"}),
        ("date", {"vor 3 Tagen": "2024-02-28", "二〇一二年三月五日": "2012-03-05"}),
        ("duration", {"12:34": 754, "1:02:03": 3723, "PT1M53S": 113}),
        ("duration", {"1h 30m": 5400, "45 min": 2700, "1小时5分": 3900}),
    ],
)
def test_a_column_is_read_by_what_all_its_cells_show(name, cells):
    assert read(list(cells)) == (name, list(cells.values()))


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["00123", "45678"], ""),
        (["9780306406157", "9781861972712"], ""),
        (["90210", "10001"], "zipCode"),
        (["1984", "2001"], "Title"),
        (["1.2.10", "2.4.11", "10.1.12"], ""),
        (["12 KB", "3 MB", "1 GB"], ""),
        (["12 Main St", "4 Elm Road", "9 High Street"], ""),
        (["Room 1", "Room 2"], ""),
        (["09:30", "14:00", "18:45"], ""),
        (["09:31", "14:02"], "Departure"),
        (["$5 - $10", "$7 - $9"], ""),
        (["10.0.0.1", "10.0.0.2"], ""),
        (["2020-13-45", "2020-02-30"], ""),
        (["1st", "2nd", "4th"], ""),
        ([], ""),
    ],
)
def test_codes_and_mixtures_stay_text(texts, name):
    assert read(texts, name) == ("text", [None] * len(texts))


def test_a_name_settles_bare_figures():
    assert read(["12.50"], "Price") == ("price", [money(12.5, None)])
    assert read(["20200403"], "upload_date") == ("date", ["2020-04-03"])
    assert read(["10:00", "12:30", "03:15"], "Duration") == ("duration", [600, 750, 195])


def test_a_later_cell_of_another_kind_has_no_value():
    pages = column_type(["12 pages", "300 pages"])
    assert [typed_value(t, pages) for t in ("7 pages", "7 discs", "007", "many")] == [
        7,
        *[None] * 3,
    ]
    assert typed_value("3 days ago", column_type(["3 days ago"]), now=None) is None


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_number, "Rated 4.5 of 5", 4.5),
        (parse_number, "-1.234,5", -1234.5),
        (parse_number, "1.5e3", 1500),
        (parse_number, "三百二十", 320),
        (parse_number, "mp3", None),
        (parse_number, "1.2.3", None),
        (parse_count, "播放：3.5万", 35000),
        (parse_count, "1万2345", 12345),
        (parse_count, "1.2m views", 1200000),
        (parse_count, "1.234 Aufrufe", 1234),
        (parse_count, "1,234,567 views", 1234567),
        (parse_count, "No comments", 0),
        (parse_count, "4.5", None),
        (parse_price, "2 for only $12.99!", money(12.99, "USD")),
        (parse_price, "EUR 12,-", money(12, "EUR")),
        (parse_price, "ask us", None),
        (parse_duration, "Length: 3:05", 185),
        (parse_duration, "P0DT1H0M2.5S", 3602.5),
        (parse_duration, "113", 113),
        (parse_duration, "10:30 pm", None),
        (parse_date, "Uploaded on Sept. 5, 2019 by Ann", "2019-09-05"),
        (parse_date, "Fri Apr 3 10:00:00 UTC 2020", "2020-04-03"),
        (parse_date, "2020-04-03T10:00:00Z", "2020-04-03"),
        (parse_date, "发布于2013年6月2日 12:00", "2013-06-02"),
        *[(parse_date, text, None) for text in ("4.5", "6005", "12:34", "00123")],
    ],
)
def test_single_values(parse, text, value):
    assert parse(text) == value


def test_the_order_of_day_and_month_can_be_given():
    assert parse_date("03/04/2020", day_first=True) == "2020-04-03"
    assert parse_date("03.04.2020", day_first=False) == "2020-03-04"


@seeded
@given(st.integers(0, 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_survives_any_grouping(cents, marks):
    written = f"{cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", marks))
    assert read([f"{written} €"]) == ("price", [money(cents / 100, "EUR")])


@seeded
@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from(
        ["%Y-%m-%d", "%d %B %Y", "%a, %b %d, %Y", "%Y年%m月%d日", "%d.%m.%Y", "%m/%d/%Y"]
    ),
)
def test_any_date_survives_any_spelling(day, spelling):
    assert read([day.strftime(spelling)]) == ("date", [day.isoformat()])


PIECES = [
    *"0123456789.,:-/ $€万亿年月日前十半²٣e",
    "9" * 20,
    "ago",
    "days",
    "May",
    "PT",
    "h",
    "K",
    "2020",
]


@settings(seeded, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_gives_json_or_nothing(text):
    kinds = [ColumnType(name) for name in ("number", "price", "date", "duration")]
    values = [typed_value(text, kind, NOW) for kind in [*kinds, column_type([text])]]
    values += [parse(text) for parse in (parse_number, parse_count, parse_price, parse_duration)]
    values.append(parse_date(text, NOW))
    assert json.loads(json.dumps(values, allow_nan=False)) == values
