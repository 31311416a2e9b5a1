"""Importing and exporting spreadsheets."""

from pathlib import Path
from typing import TYPE_CHECKING

from kbcurate.sheets.options import SheetOptions
from kbcurate.sheets.report import SheetReport

if TYPE_CHECKING:
    from kbcurate.db.database import Database

# Each function imports its machinery, so that the command line can import `options` at no cost.


def is_sheet(path: Path) -> bool:
    """Whether a file is a workbook, or text in rows and columns."""
    from kbcurate.sheets import grid

    return grid.is_sheet(path)


def import_sheet(database: "Database", path: Path, options: SheetOptions) -> SheetReport:
    """Import a workbook, CSV or TSV file in one transaction."""
    from kbcurate.sheets import importing

    return importing.import_file(database, path, options)


def import_table(database: "Database", name: str, options: SheetOptions) -> SheetReport:
    """Import a table or view that lives beside kbcurate's own. It is only read."""
    from kbcurate.sheets import grid, importing

    return importing.import_grids(database, [grid.read_table(database, name)], options)
