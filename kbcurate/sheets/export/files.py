"""Writing tables as xlsx, CSV or JSON Lines, row by row, with no cell that becomes a formula."""

import csv
import json
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from kbcurate.errors import InputError
from kbcurate.sheets.cells import Cell, Percent, cell_text, column_keys, looks_like_formula

EXCEL_ROWS, EXCEL_CELL_LENGTH, EXCEL_NAME_LENGTH = 1_048_576, 32_767, 31
NUMBER_FORMATS = {
    Percent: "0.0#%",
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


class Table(NamedTuple):
    name: str
    heading: Sequence[Sequence[Cell]]  # The rows down to the header, which is the last.
    rows: Iterable[Sequence[Any]]
    decimal_mark: str | None = None
    keys: Sequence[str] = ()  # For JSON, where they differ from the header.


class Listed(list[dict[str, object]]):
    """Objects for JSON, of which a spreadsheet shows the `text`, one a line."""

    def __str__(self) -> str:
        return "\n".join(str(item["text"]) for item in self)


def write_file(path: Path, tables: Sequence[Table]) -> int:
    """Write the file whole or not at all, and count its rows."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kbcurate-") as folder:
            draft = Path(folder) / path.name
            count = WRITERS[path.suffix.lower()](draft, tables)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. "
            "Check the folder and its free space, and close the file if it is open."
        ) from error
    return count


def _write_xlsx(path: Path, tables: Sequence[Table]) -> int:
    options = {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True}
    try:
        with Workbook(path, options | {"use_zip64": True}) as workbook:
            return sum(_fill_worksheet(workbook, table) for table in tables)
    except FileCreateError as error:
        raise error.args[0] from error


def _fill_worksheet(workbook: Any, table: Table) -> int:
    name = re.sub(r"[][:*?/\\']", " ", table.name)[:EXCEL_NAME_LENGTH].strip()
    is_taken = name.casefold() in [sheet.name.casefold() for sheet in workbook.worksheets()]
    sheet = workbook.add_worksheet(
        f"{name[:26]} ({len(workbook.worksheets())})" if is_taken else name
    )
    sheet.freeze_panes(len(table.heading), 0)
    formats = {kind: workbook.add_format({"num_format": f}) for kind, f in NUMBER_FORMATS.items()}
    number = 0
    for number, row in enumerate(chain(table.heading, table.rows)):
        if number >= EXCEL_ROWS:
            raise InputError(f"Excel holds {EXCEL_ROWS:,} rows. Export as CSV, or by --review.")
        for column, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, int | float) and abs(cell) < float("inf"):
                sheet.write_number(number, column, cell)
            elif isinstance(cell, Percent):
                sheet.write_number(number, column, cell.fraction, formats[Percent])
            elif type(cell) in formats:
                sheet.write_datetime(number, column, cell, formats[type(cell)])
            elif len(text := str(cell)) > EXCEL_CELL_LENGTH:
                raise InputError(f"Row {number + 1} has a cell too long for Excel. Export as CSV.")
            elif text:
                _write_text(sheet, number, column, text)
    return number + 1 - len(table.heading)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter takes such a string for its own markup, and would write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _write_delimited(path: Path, tables: Sequence[Table]) -> int:
    (table,) = tables
    mark = table.decimal_mark or "."
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ";" if mark == "," else ","
    count = -len(table.heading)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        for row in chain(table.heading, table.rows):
            writer.writerow(["" if cell is None else _as_text(cell, mark) for cell in row])
            count += 1
    return count


def _as_text(cell: Cell, mark: str) -> str:
    text = cell_text(cell)
    if isinstance(cell, float | Percent):
        return text.replace(".", mark)
    return f"'{text}" if looks_like_formula(text) else text


def _write_json_lines(path: Path, tables: Sequence[Table]) -> int:
    (table,) = tables
    header = [cell_text(cell) for cell in table.heading[-1]]
    keys = table.keys or (header if len(set(header)) == len(header) else column_keys(header))
    count = 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row in table.rows:
            file.write(json.dumps(dict(zip(keys, row, strict=True)), default=str) + "\n")
            count += 1
    return count


WRITERS: dict[str, Callable[[Path, Sequence[Table]], int]] = {
    ".xlsx": _write_xlsx,
    ".csv": _write_delimited,
    ".tsv": _write_delimited,
    ".jsonl": _write_json_lines,
}
