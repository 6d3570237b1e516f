"""Typed values: numbers, prices, dates and durations, read singly or by their column's type."""

from deepweb_spiders.page.values.columns import TEXT, ColumnType, Value, column_type, typed_value
from deepweb_spiders.page.values.dates import parse_date
from deepweb_spiders.page.values.durations import parse_duration
from deepweb_spiders.page.values.numbers import parse_count, parse_number
from deepweb_spiders.page.values.prices import parse_price

__all__ = [
    "TEXT",
    "ColumnType",
    "Value",
    "column_type",
    "parse_count",
    "parse_date",
    "parse_duration",
    "parse_number",
    "parse_price",
    "typed_value",
]
