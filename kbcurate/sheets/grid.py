"""Reading workbooks, delimited text and database tables into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import sqlalchemy

from kbcurate.db.database import Database
from kbcurate.errors import DatabaseError, InputError, NotFoundError
from kbcurate.readers.decoding import decode
from kbcurate.sheets import workbooks
from kbcurate.sheets.cells import Cell, as_cell, looks_like_formula
from kbcurate.sheets.headers import HEADER_SEARCH_ROWS, count_known

MAX_FILE_BYTES = 256 * 2**20
SAMPLE_BYTES = 2**17
SUFFIXES = (".xlsx", ".xls", ".ods", ".csv", ".tsv", ".jsonl")
DELIMITERS = (",", ";", "\t", "|")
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
    if path.suffix.lower() in SUFFIXES:
        return True
    with path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
    if start.startswith(workbooks.SIGNATURES):
        return workbooks.opens_as_workbook(path)
    text = decode(start)
    return any(_fit(text, delimiter).is_table for delimiter in DELIMITERS)


def read_file(path: Path, worksheet: str | None = None) -> list[Grid]:
    """The named worksheet, or else every visible one."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"It is over {MAX_FILE_BYTES >> 20} MB. Split it.")
        if path.suffix.lower() == ".jsonl":
            raise InputError("JSON Lines is not imported. Use an export as xlsx or CSV.")
        content = path.read_bytes()
        if content.startswith(workbooks.SIGNATURES):
            worksheets = workbooks.read_worksheets(content, worksheet)
            return [Grid(path.name, title, rows) for title, rows in worksheets.items()]
        return [Grid(path.name, "", _delimited_rows(decode(content)))]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the name and try again.") from error
    except (InputError, NotFoundError) as error:
        raise type(error)(f"{path.name}: {error}") from error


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
        return Grid(name, "", [list(result.keys()), *([*map(as_cell, row)] for row in result)])


def _delimited_rows(text: str) -> list[list[Cell]]:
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
            f"In row {len(rows) + 1}, a quotation mark is not closed ({error}). "
            "Correct it, or save the sheet again."
        ) from error
    return rows


def _split(text: str, delimiter: str, *, strict: bool) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that an export puts before what looks like a formula."""
    return cell[1:] if cell[:1] == "'" and looks_like_formula(cell[1:]) else cell


class _Fit(NamedTuple):
    """How well a delimiter suits a text. The better fit compares as greater."""

    is_table: bool
    known_headers: int
    rows_of_one_width: int


def _fit(sample: str, delimiter: str) -> _Fit:
    rows = list(islice(filter(any, _split(sample, delimiter, strict=False)), HEADER_SEARCH_ROWS))
    known = max(map(count_known, rows), default=0)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    even = max(widths.values(), default=0)
    return _Fit(known > 1 or even >= max(2, 0.8 * len(rows)), known, even)
