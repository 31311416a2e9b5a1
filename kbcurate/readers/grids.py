"""Places a table's cells, given row by row with their spans, on a grid."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kbcurate.article import Cell, Table
from kbcurate.errors import InputError
from kbcurate.readers.cleaning import clean
from kbcurate.readers.limits import MAX_TABLE_COLUMNS, MAX_TABLE_POSITIONS

_INDENT = re.compile(r"[ \t\r\n]*+[\xa0\u2000-\u200a\u202f\u3000]")
_VALUE = re.compile(r"[<>≤≥~(\[−–-]? ?\.?\d[^A-Za-z^]{0,60}(?:\^.{1,9})?")
_MAX_HEADER_ROWS = 4


class RawCell(NamedTuple):
    text: str  # With any leading spaces that indent it.
    row_span: int = 1
    column_span: int = 1
    indented: bool = False
    column: int | None = None  # Where the format states it; else the next free one.


def span(attribute: str | None) -> int:
    """The value of a span attribute. As in a browser, an empty or malformed one is 1."""
    if attribute is None or attribute == "1":
        return 1
    match = re.match(r"\s*([0-9]{1,9})", attribute)
    return max(int(match[1]), 1) if match else 1


def lay_out(
    rows: Sequence[Sequence[RawCell]],
    header_rows: int = 0,
    caption: str = "",
    footnotes: str = "",
    page: int | None = None,
) -> Table:
    """The table of these rows. With no `header_rows` stated, they are judged by their content."""
    cells: list[Cell] = []
    free_from: list[int] = []  # For each column, the first row that no cell above covers.
    for number, row in enumerate(rows):
        column = 0
        for text, height, width, indented, stated_column in row:
            if stated_column:
                column = max(column, stated_column)
            while column < len(free_from) and free_from[column] > number:
                column += 1
            if width > 1:
                width = _free_width(free_from, number, column, width)
            if column + width > len(free_from):
                check_size(len(rows), column + width)
                free_from += [0] * (column + width - len(free_from))
            if height > 1:
                height = min(height, len(rows) - number)
                free_from[column : column + width] = [number + height] * width
            if text and (content := clean(text)):
                indented = indented or (content != text and _INDENT.match(text) is not None)
                cells.append(Cell(number, column, content, height, width, indented))
            column += width
    cells, header_rows = _without_empty_rows(cells, header_rows)
    return Table(tuple(cells), header_rows or _count_header_rows(cells), caption, footnotes, page)


def widen_headers(table: Table) -> Table:
    """For formats without spans: a header covers the blanks to its right that have subheaders."""
    cells = list(table.cells)
    header_rows = max(table.header_rows, _count_header_rows(cells))
    rows = table.rows
    for index, cell in enumerate(cells):
        if cell.row >= header_rows - 1:
            break
        row, below = rows[cell.row], rows[cell.row + 1]
        end = cell.column + 1
        if cell.column and below[cell.column] and cell.row_span == cell.column_span == 1:
            while end < len(row) and table.grid[cell.row][end] is None and below[end]:
                end += 1
            cells[index] = cell._replace(column_span=end - cell.column)
    return replace(table, cells=tuple(cells), header_rows=header_rows)


def _free_width(free_from: list[int], row: int, column: int, wanted: int) -> int:
    """A span stops short of a cell that reaches down from above, so that none overlap."""
    for width in range(1, min(wanted, len(free_from) - column)):
        if free_from[column + width] > row:
            return width
    return wanted


def check_size(height: int, width: int) -> None:
    if width > MAX_TABLE_COLUMNS or height * width > MAX_TABLE_POSITIONS:
        raise InputError(
            f"A table of {height:,} rows and {width:,} columns is over the limit of "
            f"{MAX_TABLE_COLUMNS:,} columns or {MAX_TABLE_POSITIONS:,} cells. "
            "Correct its spans, or remove it."
        )


def _without_empty_rows(cells: list[Cell], header_rows: int) -> tuple[list[Cell], int]:
    """Drop the rows in which no text starts: publishers draw rules and gaps with them."""
    used = {cell.row for cell in cells}
    height = max((cell.row + cell.row_span for cell in cells), default=0)
    if len(used) == height:
        return cells, min(header_rows, height)
    kept_above = [0]
    for row in range(height):
        kept_above.append(kept_above[-1] + (row in used))
    return [
        cell._replace(
            row=kept_above[cell.row],
            row_span=kept_above[cell.row + cell.row_span] - kept_above[cell.row],
        )
        for cell in cells
    ], kept_above[min(header_rows, height)]


def _count_header_rows(cells: list[Cell]) -> int:
    """The first row, and those below it that hold only words and divide or complete it."""
    rows: list[list[Cell]] = [[] for _ in range(_MAX_HEADER_ROWS + 1)]
    for cell in cells:
        if cell.row > _MAX_HEADER_ROWS:
            break
        rows[cell.row].append(cell)
    count = 1
    while count < _MAX_HEADER_ROWS and rows[count + 1]:
        above, row = rows[count - 1], rows[count]
        beside_stub = [cell for cell in row if cell.column > 0]
        spanned = any(cell.row_span > 1 for cell in above)
        worded = not any(_VALUE.fullmatch(cell.text) for cell in beside_stub)
        divides = len(row) > len(above) or row[0].column > 0
        if not (beside_stub and (spanned or (worded and divides))):
            break
        count += 1
    return count
