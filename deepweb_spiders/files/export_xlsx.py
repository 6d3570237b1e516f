"""A table as an Excel workbook, with real numbers and dates, and text that stays text."""

from __future__ import annotations

from datetime import datetime
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from deepweb_spiders.files.export_table import Column, Table, cell_text, check_width

ROWS_PER_SHEET = 1_048_575  # below the header
# Excel holds 32,767 UTF-16 units in a cell, and a character takes at most two.
_SAFE_CELL_LENGTH = 16_383
_EXACT_DIGITS = 10**15
_FIRST_DAY = "1900-03-01"


def write_xlsx(table: Table, path: Path, collection: str) -> None:
    with TemporaryDirectory(prefix=".deepweb-", dir=path.parent) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}
        workbook = Workbook(path, {**options, "use_zip64": True})
        sheets = _Sheets(workbook, table.columns, collection)
        for row in table.rows():
            sheets.add(row)
        sheets.finish_sheet()
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None


class _Sheets:
    """Nothing is cut: long text runs on in the next columns, and a long table in the next sheet."""

    def __init__(self, workbook: Workbook, columns: list[Column], name: str) -> None:
        self._workbook, self._columns, self._name = workbook, columns, name[:24]
        self._spans = [max(1, -(-column.longest // _SAFE_CELL_LENGTH)) for column in columns]
        *self._starts, self._width = accumulate(self._spans, initial=0)
        check_width(self._width)
        self._bold = workbook.add_format({"bold": True, "bottom": 1})
        formats = {
            "day": workbook.add_format({"num_format": "yyyy-mm-dd"}),
            "moment": workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        self._date_formats = [formats.get(column.kind) for column in columns]
        self._start_sheet()

    def _start_sheet(self) -> None:
        number = len(self._workbook.worksheets()) + 1
        self._sheet = self._workbook.add_worksheet(self._name + f" {number}" * (number > 1))
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        for column, start, span in zip(self._columns, self._starts, self._spans, strict=True):
            width = 20 if column.kind == "moment" else max(len(column.name) + 4, column.longest, 12)
            self._sheet.set_column(start, start + span - 1, min(width, 50))
            for part in range(span):
                name = f"{column.name} (part {part + 1})" if part else column.name
                self._sheet.write_string(0, start + part, name, self._bold)

    def finish_sheet(self) -> None:
        self._sheet.autofilter(0, 0, self._row, self._width - 1)

    def add(self, row: list[Any]) -> None:
        if self._row == ROWS_PER_SHEET:
            self.finish_sheet()
            self._start_sheet()
        self._row += 1
        sheet, number = self._sheet, self._row
        for value, at, date_format in zip(row, self._starts, self._date_formats, strict=True):
            if value is None:
                continue
            if date_format and value >= _FIRST_DAY:
                sheet.write_datetime(number, at, datetime.fromisoformat(value), date_format)
            elif type(value) is bool:
                sheet.write_boolean(number, at, value)
            elif type(value) is float or (type(value) is int and abs(value) < _EXACT_DIGITS):
                sheet.write_number(number, at, value)
            else:
                text = cell_text(value)
                for part, cut in enumerate(range(0, len(text), _SAFE_CELL_LENGTH)):
                    sheet.write_string(number, at + part, text[cut : cut + _SAFE_CELL_LENGTH])
