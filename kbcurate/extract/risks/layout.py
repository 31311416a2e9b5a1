"""How a table is laid out: the headers above each column, and the labels of each row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kbcurate.article import Cell, Table
from kbcurate.extract.risks.roles import role_of

_NUMERIC = re.compile(r"[\s(\[<>≤≥~∼=+−–-]{0,3}\.?\d")
_NAME_WITH_DIGITS = re.compile(r"\d(?:[pq]\d|\s?(?:del|ins|dup|[ACGT]\s?[>/→]|years?|yr?s?\b))")
_BLANK = re.compile(r"\W{0,3}(?i:n\.?/?[acders]|ref\w{0,6}|inf)?\W{0,3}(?:\^\w)?")
_DECIMAL = re.compile(r"\d[.·]\d|\d,\d\d?(?!\d)")
_MOST_HEADER_ROWS = 5

Paths = list[list[str]]  # The headers above each column, outermost first.


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    index: int
    columns: range  # Only some of them, where two tables are printed side by side.
    headers: Paths
    labels: dict[int, str]  # By column; a blank one is carried down from the row above.
    indented: bool
    heading: str = ""  # The text of a row that has no values, and heads those below it.

    def header(self, column: int) -> str:
        return " ".join(self.headers[column])

    def role(self, column: int) -> str:
        return role_of(self.headers[column][-1]) if self.headers[column] else ""


def is_value(text: str) -> bool:
    return bool(_NUMERIC.match(text)) and not _NAME_WITH_DIGITS.search(text[:16])


def read_rows(table: Table) -> Iterator[Row]:
    """The rows below the header. A row of headers further down replaces the innermost ones."""
    if not table.cells:
        return
    height = _header_height(table)
    top = _header_paths(table.grid[:height], len(table.grid[0]))
    for columns in _panels(top):
        headers = top
        labels: dict[int, str] = {}
        for index, cells in enumerate(table.grid[height:], start=height):
            if not (own := _own_cells(table, index, columns)):
                continue
            if _is_header(own):
                inner = _header_paths([cells], len(cells))
                headers = [path[:-1] + new for path, new in zip(top, inner, strict=True)]
                continue
            heading = " ".join(cell.text for cell in own) if _is_heading(own) else ""
            labels = {} if heading else _labels(cells, columns, labels)
            yield Row(index, columns, headers, labels, own[0].indented, heading)


def _own_cells(table: Table, row: int, columns: range) -> list[Cell]:
    cells = ((column, table.grid[row][column]) for column in columns)
    return [c for column, c in cells if c and c.text and (c.row, c.column) == (row, column)]


def _panels(headers: Paths) -> list[range]:
    starts = [column for column, path in enumerate(headers) if path and path == headers[0]] or [0]
    return [range(start, end) for start, end in pairwise([*starts, len(headers)])]


def _header_height(table: Table) -> int:
    """Files often mark only the first of several header rows as such."""
    height = table.header_rows
    while height < min(len(table.grid), _MOST_HEADER_ROWS):
        own = _own_cells(table, height, range(len(table.grid[height])))
        under_stub = len(own) > 1 and own[0].column > 0 and not _has_values(own)
        if own and not under_stub and not _is_header(own):
            break
        height += 1
    return height


def _has_values(own: list[Cell]) -> bool:
    return any(_DECIMAL.search(c.text) or (is_value(c.text) and not role_of(c.text)) for c in own)


def _is_header(own: list[Cell]) -> bool:
    if _has_values(own):
        return False
    roles = [role_of(cell.text) for cell in own]
    return sum(map(bool, roles)) > 1


def _is_heading(own: list[Cell]) -> bool:
    first, *others = own
    if not others:
        return not is_value(first.text) or (first.column == 0 and not _DECIMAL.search(first.text))
    return first.column == 0 and not any(
        _NUMERIC.match(cell.text) or _DECIMAL.search(cell.text) or _BLANK.fullmatch(cell.text)
        for cell in others
    )


def _header_paths(rows: list[list[Cell | None]], width: int) -> Paths:
    paths: Paths = [[] for _ in range(width)]
    for depth, cells in enumerate(rows):
        # Many files leave a wide header in its first column, with blanks beside it.
        wide = ""
        for column, cell in enumerate(cells):
            has_inner = any((c := row[column]) and c.text for row in rows[depth + 1 :])
            if cell and cell.text:
                single = cell.column_span == cell.row_span == 1
                text, wide = cell.text, cell.text if single and column and has_inner else ""
            else:
                text = wide if has_inner else ""
            if text and text not in paths[column]:
                paths[column].append(text)
    return paths


def _labels(cells: list[Cell | None], columns: range, above: dict[int, str]) -> dict[int, str]:
    labels: dict[int, str] = {}
    renamed = False  # A new label ends those that were carried down to its right.
    for column in columns:
        cell = cells[column]
        if not (cell and cell.text):
            if column in above and not renamed:
                labels[column] = above[column]
        elif cell.column == column and (column == columns.start or _can_label(cell.text)):
            labels[column] = cell.text
            renamed = renamed or cell.text != above.get(column)
    return labels


def _can_label(text: str) -> bool:
    """Words, or a whole number such as an age or a count."""
    if is_value(text):
        return not _DECIMAL.search(text) and "(" not in text
    return not _BLANK.fullmatch(text)
