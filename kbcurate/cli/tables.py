"""A cell shown within its table, with as much of the table as fits the window."""

lazy from rich import box
lazy from rich.console import Console
lazy from rich.padding import Padding
lazy from rich.table import Table as Grid
lazy from rich.text import Text

from kbcurate.article import Table
from kbcurate.cli.common import printable
from kbcurate.cli.entries import print_indented, screen_width
from kbcurate.findings import Evidence

ROWS_AROUND = 3
WIDEST_UNBROKEN_CELL = 24
COLUMN_GAP = 2
FOOTNOTE_LINES = 4


def print_cells(table: Table, cells: list[Evidence]) -> None:
    marked = {(cell.row or 0, cell.column or 0) for cell in cells}
    rows = _rows_to_show(table, {row for row, _ in marked})
    marked_columns = {column for _, column in marked}
    columns = _columns_to_show(table, rows, marked_columns)
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in columns:
        grid.add_column(
            Text("\n".join(map(printable, table.header_path(column)))),
            header_style="bold yellow" if column in marked_columns else "",
            max_width=_width(table, rows, column, marked_columns),
            overflow="fold",
        )
    previous = table.header_rows - 1
    for row in rows:
        if row > previous + 1:
            grid.add_row("  ⋮", style="dim")
        grid.add_row(*(_cell(table, row, column, columns, marked) for column in columns))
        previous = row
    if previous + 1 < len(table.rows):
        grid.add_row("  ⋮", style="dim")

    print_indented(table.caption + (f" (page {table.page})" if table.page else ""), dim=True)
    Console(width=screen_width()).print(Padding(grid, (0, 0, 0, 2), expand=False))
    if hidden := len(table.rows[0]) - len(columns):
        print_indented(f"Columns left out to fit the window: {hidden}.", dim=True)
    print_indented(table.footnotes, most=FOOTNOTE_LINES, dim=True)


def _cell(
    table: Table, row: int, column: int, columns: list[int], marked: set[tuple[int, int]]
) -> Text:
    """A cell that spans rows is repeated in each, so that every row shown has its label."""
    cell = table.grid[row][column]
    if cell is None or any(cell.column <= other < column for other in columns):
        text = ""
    else:
        text = "  " * cell.indented + printable(cell.text)
    is_marked_row = any(row == at for at, _ in marked)
    if (row, column) in marked:
        return Text(f"[{text.strip()}]", "bold yellow")  # Brackets show it without colour too.
    if column == columns[0]:
        text = ("▶ " if is_marked_row else "  ") + text
    return Text(text, "bold" if is_marked_row else "")


def _rows_to_show(table: Table, marked: set[int]) -> list[int]:
    """The marked rows and their neighbours, below the rows that name their group."""
    shown = {row + step for row in marked for step in range(-ROWS_AROUND, ROWS_AROUND + 1)}
    above = range(min(marked) - 1, table.header_rows - 1, -1)
    headings = [row for row in above if sum(map(bool, table.rows[row])) == 1]
    labelled = [row for row in above if (cell := table.grid[row][0]) and not cell.indented]
    shown.update(headings[:1], labelled[:1])
    body = range(min(table.header_rows, *marked), len(table.rows))
    return [row for row in body if row in shown]


def _columns_to_show(table: Table, rows: list[int], marked: set[int]) -> list[int]:
    """The labels and the marked columns, and as many of their neighbours as fit."""
    shown = {0, *marked}
    room = screen_width() - sum(_width(table, rows, n, marked) + COLUMN_GAP for n in shown)
    others = set(range(len(table.rows[0]))) - shown
    # The second column often holds the rest of a row's label.
    for column in sorted(others, key=lambda n: (n > 1, min(abs(n - at - 0.25) for at in marked))):
        if (room := room - _width(table, rows, column, marked) - COLUMN_GAP) < 0:
            break
        shown.add(column)
    return sorted(shown)


def _width(table: Table, rows: list[int], column: int, marked: set[int]) -> int:
    """Enough for every word, and for an estimate with its interval on one line."""
    cells = [table.rows[row][column] for row in rows]
    words = " ".join([*table.header_path(column), *cells]).split()
    unbroken = min(max(map(len, cells), default=0), WIDEST_UNBROKEN_CELL)
    ornaments = len("▶   ") if column == 0 else len("[]") if column in marked else 0
    return max([1, unbroken, *map(len, words)]) + ornaments
