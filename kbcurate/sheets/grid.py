"""Reading workbooks, delimited text and database tables into rows of cells."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import sqlalchemy
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from kbcurate.db.database import Database
from kbcurate.errors import DatabaseError, InputError, NotFoundError
from kbcurate.readers.decoding import decode, whole_characters
from kbcurate.sheets.archives import PERCENT_MARK, unpack_workbook
from kbcurate.sheets.cells import Cell, Percent, looks_like_formula
from kbcurate.sheets.headers import HEADER_SEARCH_ROWS, count_known

MAX_FILE_BYTES = 256 * 2**20
SAMPLE_BYTES = 2**17
ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DELIMITERS = (",", ";", "\t", "|")
# What calamine, lxml and zipfile raise for a broken or encrypted file.
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    SyntaxError,
    zlib.error,
    ValueError,
    EOFError,
    RuntimeError,
)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')


class Grid(NamedTuple):
    name: str
    worksheet: str
    rows: list[list[Cell]]

    def __str__(self) -> str:
        return source_name(self.name, self.worksheet)


def source_name(name: str, worksheet: str) -> str:
    return f"{name} [{worksheet}]" if worksheet else name


def is_sheet(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
    if start.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        return path.suffix.lower() in (".xlsx", ".xls", ".ods") or _opens_as_workbook(path)
    if path.suffix.lower() in (".csv", ".tsv"):
        return True
    try:
        text = decode(whole_characters(start))
    except InputError:
        return False
    return any(_fit(text, delimiter)[0] for delimiter in DELIMITERS)


def read_file(path: Path, worksheet: str | None = None) -> list[Grid]:
    """The named worksheet, or else every visible one."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is over {MAX_FILE_BYTES >> 20} MB. Split it.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the name and try again.") from error
    if not content.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        return [Grid(path.name, "", _delimited_rows(path.name, content))]
    try:
        return _worksheets(path.name, content, worksheet)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook ({error}). "
            "Save it again as xlsx, without a password."
        ) from error


def read_table(database: Database, name: str) -> Grid:
    """A table or view of the user's, named with or without its schema."""
    schema, _, table = name.rpartition(".")
    if table.lower().startswith("kb_"):
        raise InputError(f"{name} is one of kbcurate's own. Name a table or view of yours.")
    if database.is_sqlite and not Path(str(database)).exists():
        raise DatabaseError(f"There is no database {database}. Name yours with --db.")
    with database.unchecked(writing=False) as transaction:
        if not sqlalchemy.inspect(transaction.connection).has_table(table, schema or None):
            raise NotFoundError(f"There is no table or view {name!r}. Check its name, and --db.")
        source = sqlalchemy.table(table, schema=schema or None)
        result = transaction.connection.execute(sqlalchemy.select("*").select_from(source))
        return Grid(name, "", [list(result.keys()), *([*map(_as_cell, row)] for row in result)])


def _as_cell(value: object) -> Cell:
    if isinstance(value, str) and value.startswith(PERCENT_MARK):
        return Percent(float(value.removeprefix(PERCENT_MARK)))
    if isinstance(value, Cell):
        return value
    if isinstance(value, int | Decimal) and abs(float(value)) < 2**53:
        return float(value)
    if isinstance(value, CellError):
        return value.value
    return "" if value is None else str(value)


def _opens_as_workbook(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            CalamineWorkbook.from_filelike(file)
    except CalamineError:
        return False
    return True


def _worksheets(name: str, content: bytes, wanted: str | None) -> list[Grid]:
    if content.startswith(ZIP_SIGNATURE):
        content = unpack_workbook(name, content)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if wanted is None:
        shown = SheetVisibleEnum.Visible
        titles = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == shown]
    else:
        titles = [title for title in workbook.sheet_names if title.casefold() == wanted.casefold()]
    if not titles:
        choices = ", ".join(workbook.sheet_names)
        raise NotFoundError(f"{name} has no worksheet {wanted!r}. Choose one of: {choices}.")
    return [Grid(name, title, _worksheet_rows(workbook, title)) for title in titles]


def _worksheet_rows(workbook: CalamineWorkbook, title: str) -> list[list[Cell]]:
    try:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # As in ods.
        sheet, merged = workbook.get_sheet_by_name(title, load_merged_cells=False), []
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell if cell == "" else _as_cell(cell) for cell in row] for row in cells]
    # A cell that is merged downwards, such as a paper's PMID, speaks for each of its rows.
    for (top, column), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return rows


def _delimited_rows(name: str, content: bytes) -> list[list[Cell]]:
    try:
        text = decode(content)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    csv.field_size_limit(max(csv.field_size_limit(), 2**24))
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(text[:SAMPLE_BYTES], candidate))
    rows: list[list[Cell]] = []
    try:
        for row in _split(text, delimiter, strict=True):
            rows.append([_unguarded(cell) for cell in row])
    except csv.Error as error:
        if delimiter == "\t":  # Most programs write tab-separated quotation marks as they are.
            return [[*line.rstrip("\r\n").split("\t")] for line in io.StringIO(text, newline="")]
        raise InputError(
            f"{name}, row {len(rows) + 1}: a quotation mark is not closed ({error}). "
            "Correct it, or save the sheet again."
        ) from error
    return rows


def _split(text: str, delimiter: str, *, strict: bool) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that an export puts before what looks like a formula."""
    return cell[1:] if cell[:1] == "'" and looks_like_formula(cell[1:]) else cell


def _fit(sample: str, delimiter: str) -> tuple[bool, int, int]:
    """Whether a delimiter gives a table; its known headers; and its rows of equal width."""
    rows = list(islice(filter(any, _split(sample, delimiter, strict=False)), HEADER_SEARCH_ROWS))
    known = max(map(count_known, rows), default=0)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    even = max(widths.values(), default=0)
    return known > 1 or even >= max(2, 0.8 * len(rows)), known, even
